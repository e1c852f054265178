//go:build e2e

package solidity

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func newProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	harness.WriteFiles(t, dir, files)
	return dir
}

// newCorpus copies pinned packages into a project that has every rule on.
func newCorpus(t *testing.T, packages ...string) string {
	t.Helper()
	dir := newProject(t, map[string]string{".solhint.json": `{"extends": "solhint:all"}`})
	must(t, harness.CopySolidity(dir, packages...))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

// runScript runs one of this folder's Node scripts with input as JSON, and decodes what it prints.
func runScript(t *testing.T, script string, input, output any) {
	t.Helper()
	encoded, err := json.Marshal(input)
	must(t, err)
	ran := harness.RunWithInput(t, ".", string(encoded), "node", script)
	if err := json.Unmarshal([]byte(ran.Stdout), output); err != nil || ran.Code != 0 {
		t.Fatalf("%s: %v\n%s", script, err, ran.Stderr)
	}
}
