//go:build e2e

package solidity

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// lint CODE ARGS... runs the command, and checks its exit code.
			"lint": func(script *testscript.TestScript, _ bool, args []string) {
				code := 0
				if exit, ok := errors.AsType[*exec.ExitError](script.Exec(harness.Binary(), append([]string{"lint", "--bundled-solhint"}, args[1:]...)...)); ok {
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					script.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
		},
	})
}
