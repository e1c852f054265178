//go:build e2e

// Package model compares the semantic model, and the compile errors built on it, with the real solc.
package model

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// corpus leaves out the packages' tests, which import what is not published.
func corpus(t testing.TB, packages ...string) map[string]string {
	files, err := harness.ReadSolidity(packages...)
	must(t, err)
	maps.DeleteFunc(files, func(path, _ string) bool { return strings.Contains(path, "/test/") })
	return files
}

// askSolc runs a script on input. solc is slow and pinned, so its answers are kept beside it until the next install.
func askSolc(t *testing.T, script string, input, answer any) {
	t.Helper()
	question, err := json.Marshal(input)
	must(t, err)
	code, err := os.ReadFile(script)
	must(t, err)
	kept := harness.Peer(".cache", fmt.Sprintf("solc-%x.json", sha256.Sum256(append(code, question...))))
	if data, err := os.ReadFile(kept); err == nil && json.Unmarshal(data, answer) == nil {
		return
	}
	output := harness.RunWithInput(t, ".", string(question), "node", script)
	if output.Code != 0 {
		t.Fatalf("%s: %.2000s", script, output.Stderr[max(0, len(output.Stderr)-2000):])
	}
	must(t, errors.Join(
		json.Unmarshal([]byte(output.Stdout), answer),
		os.MkdirAll(filepath.Dir(kept), 0o755),
		os.WriteFile(kept, []byte(output.Stdout), 0o644)))
}
