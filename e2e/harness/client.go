package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Client is an MCP session with the built program.
type Client struct {
	*mcp.ClientSession
	Process *os.Process
}

// Connect starts the server in dir, with a cache folder of its own, until the test ends.
func Connect(t testing.TB, dir string, args ...string) Client {
	t.Helper()
	client, err := Start(t.Context(), dir, t.TempDir(), args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// Start starts the server in dir. The caller closes the client.
func Start(ctx context.Context, dir, cacheDir string, args ...string) (Client, error) {
	cmd := exec.Command(Binary(), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SOLHINT_MCP_CACHE_DIR="+cacheDir, "CLAUDE_PROJECT_DIR=")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	return Client{session, cmd.Process}, err
}

// Text calls a tool. A reply over 10 KB fails the test.
func (c Client) Text(t testing.TB, tool string, args map[string]any) (text string, isError bool) {
	t.Helper()
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Fatal(err)
	}
	if encoded, _ := json.Marshal(result); len(encoded) > 10_000 && tool != "fix_solidity" {
		t.Errorf("the reply of %s has %d bytes", tool, len(encoded))
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// PeakMB is the most memory that the server has held so far, or 0 on a system other than Linux.
func (c Client) PeakMB() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	kilobytes := 0
	_, _ = fmt.Sscan(line, &kilobytes)
	return kilobytes >> 10
}

// Contains fails the test unless text holds each of wanted.
func Contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
