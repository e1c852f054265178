package setup

import (
	"strings"
	"testing"
)

func (m Machine) hookOf(t *testing.T, client string) Hook {
	t.Helper()
	h, ok := m.HookOf(m.client(client))
	if !ok {
		t.Fatal(client, "has no hook")
	}
	return h
}

func TestEachHostGetsItsOwnFormOfHook(t *testing.T) {
	m := newMachine(t)
	const run = `"hooks":[{"type":"command","command":"/bin/solhint-mcphook","timeout":`
	for client, want := range map[string]string{
		"claude-code": `{"hooks":{"PostToolUse":[{"matcher":"Edit|Write",` + run + `10}]}]}}`,
		"codex":       `{"hooks":{"PostToolUse":[{"matcher":"apply_patch",` + run + `10}]}]}}`,
		"gemini":      `{"hooks":{"AfterTool":[{"matcher":"write_file|replace",` + run + `10000}]}]}}`,
		"cursor":      `{"version":1,"hooks":{"postToolUse":[{"command":"/bin/solhint-mcphook","matcher":"Write","timeout":10}]}}`,
	} {
		if got := strings.Join(strings.Fields(m.HookSnippet(m.hookOf(t, client))), ""); got != want {
			t.Errorf("%s: %s", client, got)
		}
	}
}

func TestInstallingAHookKeepsTheOthersAndHappensOnce(t *testing.T) {
	install := func(text string) (Change, error) {
		m := newMachine(t)
		h := m.hookOf(t, "claude-code")
		write(t, h.File, text)
		return m.Install(h)
	}
	const theirs = `{"matcher": "Edit", "hooks": [{"type": "command", "command": "solhint-mcp lint é"}]}`
	for _, before := range []string{
		`{"hooks": {"PostToolUse": [` + theirs + `]}}`,
		`{"hooks": {"PostToolUse": [ /* none yet */ // mine` + "\n" + `], "Stop": [` + theirs + `]}}`,
		`{"hooks": {"PostToolUse": [], "Stop": [` + theirs + `]}}`,
		"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"PostToolUse\": [\r\n\t\t\t" + theirs + ", // mine\r\n\t\t],\r\n\t},\r\n}\r\n",
	} {
		change, err := install(before)
		if err != nil || !strings.Contains(change.After, theirs) || strings.Count(change.After, "solhint-mcp hook") != 1 || !holdsInOrder(change.After, before) {
			t.Fatalf("%v: %q", err, change.After)
		}
		if again, err := install(change.After); err != nil || again.After != change.After {
			t.Errorf("again, %v: %q", err, again.After)
		}
	}
	for _, before := range []string{`[]`, `{"hooks": `, `{"hooks": []}`, `{"hooks": {"PostToolUse": {}}}`} {
		if change, err := install(before); err == nil {
			t.Errorf("%s became %s", before, change.After)
		}
	}
}

// holdsInOrder reports whether text is part with only additions.
func holdsInOrder(text, part string) bool {
	for _, r := range part {
		var found bool
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return true
}

func TestTheProgramsPathStaysOneWordForTheShell(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", "/é/solhint-mcp", "/é/solhint-mcp hook"},
		{"linux", "/it's $HOME/solhint-mcp", `'/it'\''s $HOME/solhint-mcp' hook`},
		{"windows", `C:\bin\solhint-mcp.exe`, "C:/bin/solhint-mcp.exe hook"},
		{"windows", `C:\My Tools\solhint-mcp.exe`, `"C:/My Tools/solhint-mcp.exe" hook`},
	} {
		m := newMachine(t)
		if m.OS, m.Program = c[0], c[1]; m.hookCommand() != c[2] {
			t.Errorf("%s: %s", c[1], m.hookCommand())
		}
	}
}

func TestOnlyThisProgramsHookCountsAsInstalled(t *testing.T) {
	for line, want := range map[string]bool{
		"npx -y solhint-mcp@1.2.3 hook":                true,
		"cd app && /opt/solhint-mcp/solhint-mcp hook;": true,
		`"C:\My Tools\solhint-mcp.exe" hook`:           true,
		"solhint-mcp lint x; echo hook done":           false,
		"solhint-mcp lint hook":                        false,
		"/opt/solhint-mcp/other hook":                  false,
		"solhint-mcp\nhook":                            false,
	} {
		if got := newMachine(t).runsHook([]any{map[string]any{"command": line}}); got != want {
			t.Errorf("%q: %v", line, got)
		}
	}
}
