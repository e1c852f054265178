//go:build e2e && unix

package solidity

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}

func TestALoopingWorkerEndsWithItsCallOrItsServer(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(harness.Client, context.CancelFunc){
		"cancel":  func(_ harness.Client, cancel context.CancelFunc) { cancel() },
		"SIGTERM": func(client harness.Client, _ context.CancelFunc) { _ = client.Process.Signal(syscall.SIGTERM) },
		"SIGKILL": func(client harness.Client, _ context.CancelFunc) { _ = client.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			dir := withPlugin(t)
			harness.WriteFiles(t, dir, map[string]string{"Bad.sol": "contract B {} // for (;;);"})
			client := harness.Connect(t, dir, "--lint-timeout", "10m")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_, _ = client.CallTool(ctx, &mcp.CallToolParams{Name: "lint_file", Arguments: args{"filePath": "Bad.sol"}})
			}()
			var pid string
			eventually(t, "the plugin ran", func() bool {
				noted, _ := os.ReadFile(filepath.Join(dir, "pids"))
				pid = strings.TrimSpace(string(noted))
				return pid != ""
			})
			end(client, cancel)
			eventually(t, "the worker was gone", func() bool {
				state := strings.TrimSpace(harness.Run(t, dir, "ps", "-o", "stat=", "-p", pid).Stdout)
				return state == "" || state[0] == 'Z'
			})
		})
	}
}
