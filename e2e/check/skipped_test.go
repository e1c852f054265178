//go:build e2e

package check_test

import (
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestNoCheckHidesNoTypeErrors(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, compiler string) {
		p := newProject(t, files{"tsconfig.json": tsconfig(`"noCheck": true`, ""), "a.ts": `export const a: number = "";`}, compiler)
		p.expect(only("a.ts"), "a.ts TS2322")
	})
}

func TestAFileThatOxlintSkipsByNameIsNotClean(t *testing.T) {
	t.Parallel()
	ran := newProject(t, files{"find_min.js": "debugger;", "vendor.min.js": "debugger;"}, harness.Oxlint).run("check")
	if ran.Code != 2 || !strings.Contains(ran.Stdout, "find_min.js: its name makes Oxlint") || strings.Contains(ran.Stdout, "vendor") {
		t.Errorf("%+v", ran)
	}
}
