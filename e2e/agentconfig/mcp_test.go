//go:build e2e

package agentconfig_test

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func connect(t *testing.T, root string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.CommandTransport{Command: exec.Command(harness.Binary(), "--root", root, "--tools", "config")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func call(t *testing.T, session *mcp.ClientSession, args entry) (text string, failed bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "lint_agent_config", Arguments: args})
	if err != nil {
		t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestTheToolAnswersAsTheDocsShow(t *testing.T) {
	session := connect(t, example)
	text, _ := call(t, session, entry{"paths": []string{"CLAUDE.md"}})
	if !strings.Contains(read(t, harness.Repo("docs", "agent-config.md")), "```text\n"+text+"\n```") {
		t.Errorf("the docs do not show this reply:\n%s", text)
	}
	if text, _ := call(t, session, entry{"snapshots": []string{"chat=tools.lock.json"}}); !strings.Contains(text, `"chat" has no tool "post_message"`) {
		t.Errorf("got %s", text)
	}
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if encoded, _ := json.Marshal(list.Tools); len(encoded) > 800 || !list.Tools[0].Annotations.ReadOnlyHint {
		t.Errorf("the group takes %d bytes: %s", len(encoded), encoded)
	}
}

func TestTheToolStartsNothingAndStaysInTheRoot(t *testing.T) {
	dir, started := tripwire(t)
	session := connect(t, dir)
	for want, args := range map[string]entry{
		`unknown argument "connect"`: {"connect": true},
		`unknown argument "user"`:    {"user": true},
		"outside the project root":   {"paths": []string{example}},
		"missing.md: ":               {"paths": []string{"missing.md"}},
	} {
		if text, failed := call(t, session, args); !failed || !strings.Contains(text, want) {
			t.Errorf("%v: got %s", args, text)
		}
	}
	if text, failed := call(t, session, nil); failed || started() || !strings.Contains(text, "Skipped config-unknown-tool") {
		t.Errorf("started: %v; got %s", started(), text)
	}
}

func TestALongReplyComesInPages(t *testing.T) {
	session := connect(t, project(t, map[string]string{"CLAUDE.md": strings.Repeat("mcp__gone__x\n", 500)}))
	cursor := regexp.MustCompile(`cursor: "(.*)"$`)
	findings := 0
	for args := (entry{}); ; {
		text, _ := call(t, session, args)
		if findings += strings.Count(text, "config-unknown-server"); len(text) > 10_000 || !strings.HasPrefix(text, "0 errors and 500 warnings") {
			t.Fatalf("a page has %d bytes: %.200s", len(text), text)
		}
		next := cursor.FindStringSubmatch(text)
		if next == nil {
			break
		}
		args["cursor"] = next[1]
	}
	if findings != 500 {
		t.Errorf("the pages hold %d findings", findings)
	}
}
