package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// benchESLint times the check command beside ESLint's own. ESLint is never cached, so every run is cold.
func benchESLint(scratch string) error {
	const fileCount, runs = 200, 11
	if err := os.Setenv("SOLHINT_MCP_CACHE_DIR", filepath.Join(scratch, "cache")); err != nil {
		return err
	}
	defer os.Unsetenv("SOLHINT_MCP_CACHE_DIR")
	const rules = `{"eqeqeq": "error", "no-debugger": "error", "no-unused-vars": "error", "prefer-const": "warn"}`
	flat := "export default [{ rules: " + rules + " }];"
	fmt.Println("| ESLint | `check` | `eslint .` | Ratio |\n|---|---|---|---|")
	for _, c := range []struct{ name, tool, configFile, config string }{
		{"8, with .eslintrc", harness.ESLint8, ".eslintrc.json", `{"root": true, "parserOptions": {"ecmaVersion": 2022, "sourceType": "module"}, "rules": ` + rules + "}"},
		{"9", harness.ESLint9, "eslint.config.mjs", flat},
		{"10", harness.ESLint10, "eslint.config.mjs", flat},
	} {
		project := checkProject{dir: filepath.Join(scratch, c.tool)}
		err := errors.Join(harness.LinkTools(project.dir, c.tool), os.Mkdir(filepath.Join(project.dir, "src"), 0o755), project.write(c.configFile, c.config))
		untyped := strings.NewReplacer(": readonly number[]", "", ": number", "", ": string", "")
		for i := range fileCount {
			err = errors.Join(err, project.write(fmt.Sprintf("src/m%d.js", i), untyped.Replace(checkModule(i))))
		}
		if err != nil {
			return err
		}
		ours, theirs, err := measureByTurns(runs, project.dir, []string{harness.Binary(), "check"}, []string{"node", harness.Peer(c.tool, "bin", "eslint.js"), "."})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d ms | %d ms | %.2f |\n", c.name, ours.wall.Milliseconds(), theirs.wall.Milliseconds(), ours.wall.Seconds()/theirs.wall.Seconds())
	}
	return nil
}
