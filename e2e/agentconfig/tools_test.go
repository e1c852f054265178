//go:build e2e

package agentconfig_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestPinAServerThatWeDidNotWrite(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"CLAUDE.md": "mcp__files__write_file mcp__files__write_files"})
	server := words("--timeout 5m -- node", filesystemServer, ".")
	run(t, dir, 0, words("tools list --json files.json", server...), "14 tools of secure-filesystem-server", "write_file                 destructive")
	run(t, dir, 0, words("tools pin", server...), "Pinned 14 tools")
	run(t, dir, 0, words("tools verify-pin", server...), "matches")
	run(t, dir, 0, words("tools pin files.json"), "already pins")
	for _, flag := range []string{"--snapshot files=files.json", "--pin files=tools.lock.json"} {
		run(t, dir, 1, words("lint-config "+flag), `no tool "write_files"`, "1 error and 0 warnings")
	}

	harness.WriteFiles(t, dir, map[string]string{"next.json": strings.NewReplacer(
		`"name": "move_file"`, `"name": "rename_file"`, `"dryRun"`, `"preview"`, `"size"`, `"size", "date"`, "Create a new directory", "Make a folder",
	).Replace(read(t, dir, "files.json"))})
	run(t, dir, 1, words("tools verify-pin next.json"),
		"Breaking:\n  edit_file: argument \"dryRun\" was renamed to \"preview\"\n  move_file: renamed to rename_file\n\n",
		"Additive:\n  list_directory_with_sizes: argument \"sortBy\" can now be \"date\"\n\n",
		"Wording:\n  create_directory: the description changed\n    - Create a new directory", "\n    + Make a folder")
}

func TestPinFollowsPages(t *testing.T) {
	dir := t.TempDir()
	server := words("--timeout 5m -- node", oddServer, "page")
	run(t, dir, 0, words("tools pin", server...), "Pinned 3 tools")
	t.Setenv("TOOLS", "a,b,c,d")
	run(t, dir, 1, words("tools verify-pin", server...), "d: added")
	run(t, dir, 0, words("tools verify-pin --fail-on breaking --json -", server...), `"ok": true`, `"impact": "additive"`)
	t.Setenv("TOOLS", "a,b")
	run(t, dir, 1, words("tools verify-pin --fail-on breaking", server...), "c: removed")
	run(t, dir, 0, words("tools pin", server...), "c: removed", "Pinned 2 tools")
}

func TestPinAURL(t *testing.T) {
	t.Parallel()
	dir, url := t.TempDir(), serveHTTP(t)
	run(t, dir, 2, words("tools pin", url), "401 Unauthorized")
	run(t, dir, 0, words("tools pin --header", "Authorization: Bearer "+token, url), "Pinned 3 tools of remote")
}

func TestAFailedPinLosesNothing(t *testing.T) {
	t.Parallel()
	dir := project(t, map[string]string{"list.json": `[{"name":"a"}]`})
	run(t, dir, 2, words("tools verify-pin list.json"), "there is no tools.lock.json")
	run(t, dir, 2, words("tools pin --timeout 5m -- node", oddServer, "exit"), "exited with status 3", "the database is missing")
	if _, err := os.Stat(filepath.Join(dir, "tools.lock.json")); err == nil {
		t.Error("a failed pin left a lock")
	}
	run(t, dir, 0, words("tools pin list.json"))
	lock := read(t, dir, "tools.lock.json")
	run(t, dir, 2, words("tools pin --timeout 200ms -- node", oddServer, "hang"), "no answer within 200ms")
	run(t, dir, 2, words("tools pin --lock list.json tools.lock.json"), "exists and is not a lock")
	run(t, dir, 2, words("tools pin node", oddServer), "its command after --")
	if read(t, dir, "tools.lock.json") != lock || read(t, dir, "list.json") != `[{"name":"a"}]` {
		t.Error("a failed pin changed a file")
	}
}
