//go:build e2e

package solidity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func withSolhint(t *testing.T, peer string, files map[string]string) string {
	t.Helper()
	dir := newProject(t, files)
	must(t, harness.Link(dir, "solhint", peer))
	return dir
}

func TestTheProjectsSolhintRunsAndFollowsUpgrades(t *testing.T) {
	t.Parallel()
	// Only Solhint 6.2 has this rule.
	top := withSolhint(t, "solhint-6.1.0", map[string]string{
		"packages/core/.solhint.json": `{"rules": {"explicit-types": "error", "no-unchecked-calls": "warn", "import-path-check": "warn"}}`,
		"packages/core/" + settings:   `{"rules": {"unchecked-call": "off"}}`,
		"packages/core/A.sol":         "import \"./B.sol\";\ncontract A { uint a; function f(address to) external { to.call(\"\"); } }\n",
	})
	dir := filepath.Join(top, "packages", "core")
	client := harness.Connect(t, dir)
	lint := func() string {
		text, _ := client.Text(t, "lint_file", args{"filePath": "A.sol"})
		return text
	}
	for range 2 {
		harness.Contains(t, lint(), "the project's Solhint 6.1.0", "Rule is set with explicit type", "[fixable]", "Rule 'no-unchecked-calls' doesn't exist")
	}
	text, isError := client.Text(t, "explain_rule", args{"ruleId": "no-unchecked-calls"})
	if !isError {
		t.Errorf("6.1.0 has no such rule: %s", text)
	}

	must(t, harness.Link(top, "solhint", "solhint"))
	harness.Contains(t, lint(), "2 errors, 2 warnings", "import-path-check", "the project's Solhint 6.2.4", "no-unchecked-calls: Return value")
	harness.WriteFiles(t, dir, map[string]string{"B.sol": ""})
	harness.Contains(t, lint(), "1 error, 1 warning")
	text, _ = client.Text(t, "explain_rule", args{"ruleId": "no-unchecked-calls"})
	harness.Contains(t, text, "in the project's Solhint 6.2.4", "Bad:")
	text, _ = client.Text(t, "fix_file", args{"filePath": "A.sol"})
	harness.Contains(t, text, "+contract A { uint256 a;", "no-unchecked-calls: Return value")
	text, _ = client.Text(t, "lint_solidity", args{"code": "contract A { uint a = ; }"})
	harness.Contains(t, text, "1 error, 0 warnings", "1:23 error solc-6933")
	harness.Contains(t, harness.Run(t, dir, harness.Binary(), "lint").Stdout, "Rule is set with explicit type")

	installAncientSolhint(t, top)
	harness.Contains(t, lint(), "Solhint 3.6.2", filepath.Join("node_modules", "solhint"), ">=4.0.0 <7.0.0", "--bundled-solhint")
	harness.Contains(t, harness.Run(t, dir, harness.Binary(), "lint", "--bundled-solhint").Stdout, "Write uint256")
}

func TestWithoutNodeTheErrorSaysSo(t *testing.T) {
	dir := withSolhint(t, "solhint", map[string]string{"A.sol": implicit, "solhint.config.js": "module.exports = {}"})
	t.Setenv("PATH", t.TempDir())
	text, _ := harness.Connect(t, dir).Text(t, "lint_project", nil)
	harness.Contains(t, text, "needs Node", harness.Peer("solhint"), "--bundled-solhint")
	text, _ = harness.Connect(t, dir, "--bundled-solhint").Text(t, "lint_project", nil)
	harness.Contains(t, text, "solhint.config.js: this config needs Node")
}

func TestPrettierPluginReportsAndFixes(t *testing.T) {
	t.Parallel()
	dir := withSolhint(t, "solhint", map[string]string{
		".solhint.json": `{"plugins": ["prettier"], "rules": {"prettier/prettier": "error", "explicit-types": "warn"}}`,
		"src/A.sol":     "// é😀·\ncontract A{uint   a;string b='x';}\n",
	})
	for _, name := range []string{"solhint-plugin-prettier", "prettier", "prettier-plugin-solidity"} {
		must(t, harness.Link(dir, name, name))
	}
	client := harness.Connect(t, dir)
	text, _ := client.Text(t, "lint_file", args{"filePath": "src/A.sol"})
	harness.Contains(t, text, "error prettier/prettier: Replace")
	text, _ = client.Text(t, "fix_file", args{"filePath": "src/A.sol", "write": true})
	harness.Contains(t, text, "Written", "Remaining: Clean")
	if got := read(t, dir, "src/A.sol"); got != "// é😀·\ncontract A {\n    uint256 a;\n    string b = \"x\";\n}\n" {
		t.Errorf("got:\n%s", got)
	}
	harness.WriteFiles(t, dir, map[string]string{"src/.prettierrc": `{"tabWidth": 2}`})
	text, _ = client.Text(t, "lint_file", args{"filePath": "src/A.sol"})
	harness.Contains(t, text, "error prettier/prettier: Delete")
}

func TestScriptedAndSharedConfigsApplyWithEitherEngine(t *testing.T) {
	t.Parallel()
	const shared = "node_modules/@house/solhint-config-base/index.js"
	for _, flags := range [][]string{nil, {"--bundled-solhint"}} {
		dir := withSolhint(t, "solhint", map[string]string{
			".solhintrc.js": `console.log("noise"); module.exports = {extends: "@house/base", overrides: [{files: "test", rules: {"explicit-types": "off"}}]}`,
			shared:          `module.exports = {extends: "./more.json", rules: {"explicit-types": "error"}}`,
			"node_modules/@house/solhint-config-base/more.json": `{"rules": {"no-empty-blocks": "warn"}}`,
			"A.sol": implicit, "test/B.sol": implicit + "contract B {}",
		})
		client := harness.Connect(t, dir, flags...)
		text, _ := client.Text(t, "lint_project", nil)
		harness.Contains(t, text, "1 error, 1 warning in 2 files")
		harness.WriteFiles(t, dir, map[string]string{shared: `module.exports = {rules: {"explicit-types": "warn", "quotes": "warn"}}`})
		text, _ = client.Text(t, "lint_project", nil)
		harness.Contains(t, text, "0 errors, 1 warning in 2 files")
	}
}

// plugin reports every contract, after running the JavaScript in a comment of the file.
func plugin(message string) string {
	return `module.exports = [class {
  constructor(reporter, config, source) {
    Object.assign(this, { reporter, source, ruleId: "style", meta: { docs: { description: "The house style." } } });
  }
  ContractDefinition(node) {
    require("fs").appendFileSync("pids", process.pid + "\n");
    const result = eval(this.source.split("//")[1] ?? "");
    const fix = (fixer) => fixer.replaceTextRange([node.range[0] + 9, node.range[0] + 9], "Z");
    if (node.name !== "Z") this.reporter.warn(node, "style", "` + message + `", node.name === "Q" ? () => null.range : fix);
    return result;
  }
}];`
}

const pluginFile = "node_modules/solhint-plugin-house/index.js"

func withPlugin(t *testing.T) string {
	return withSolhint(t, "solhint", map[string]string{
		".solhint.json": `{"plugins": ["house"], "rules": {"house/style": "warn"}}`, pluginFile: plugin("First"), "Good.sol": "/* é */ contract A {}",
	})
}

func TestAMisbehavingPluginCostsOnlyItsFile(t *testing.T) {
	t.Parallel()
	dir := withPlugin(t)
	patient, hasty := harness.Connect(t, dir, "--lint-timeout", "3m"), harness.Connect(t, dir, "--lint-timeout", "10s")
	for _, c := range []struct {
		client       harness.Client
		script, want string
	}{
		{patient, `console.log("{}"); process.stdout.write("x".repeat(1e6)); require("fs").writeSync(1, "{"); console.warn("no")`, "0 errors, 2 warnings in 2 files"},
		{patient, `throw new Error("broken rule")`, "Bad.sol: the plugin house threw: broken rule"},
		{patient, `Promise.resolve().then(() => { throw new Error("late") })`, "Bad.sol: the plugin house threw: late"},
		{patient, `process.exit(3)`, "Bad.sol: the project's Solhint failed: its process exited with status 3"},
		{patient, `for (const kept = []; ; ) kept.push(new Array(1e7).fill(1.5))`, "ran out of memory"},
		{patient, `for (const kept = []; ; ) kept.push(Buffer.alloc(1e8, 1))`, "ran out of memory"},
		{hasty, `for (;;);`, "timed out after 10s"},
	} {
		harness.WriteFiles(t, dir, map[string]string{"Bad.sol": "contract B {} //" + c.script})
		text, _ := c.client.Text(t, "lint_project", nil)
		harness.Contains(t, text, c.want, "Good.sol\n1:9 warning house/style: First")
		text, _ = c.client.Text(t, "lint_file", args{"filePath": "Good.sol"})
		harness.Contains(t, text, "0 errors, 1 warning")
	}
}

func TestPluginsAreExplainedFixedAndReloaded(t *testing.T) {
	t.Parallel()
	dir := withPlugin(t)
	client := harness.Connect(t, dir)
	text, _ := client.Text(t, "explain_rule", args{"ruleId": "house/style"})
	harness.Contains(t, text, "The house style.")
	text, _ = client.Text(t, "fix_file", args{"filePath": "Good.sol"})
	harness.Contains(t, text, "Fixed: house/style 1", "+/* é */ contract Z {}", "Remaining: Clean")

	harness.WriteFiles(t, dir, map[string]string{"Q.sol": "contract Q {}"})
	text, _ = client.Text(t, "fix_file", args{"filePath": "Q.sol"})
	harness.Contains(t, text, "house/style: First [fix withheld: the plugin's fix failed")

	harness.WriteFiles(t, dir, map[string]string{pluginFile: plugin("Second")})
	text, _ = client.Text(t, "lint_project", nil)
	harness.Contains(t, text, "house/style: Second")
	must(t, os.RemoveAll(filepath.Join(dir, filepath.Dir(pluginFile))))
	text, _ = client.Text(t, "lint_project", nil)
	harness.Contains(t, text, "DEGRADED", "solhint-plugin-house did not load: Cannot find module")
}

func TestNoProjectCodeRunsNone(t *testing.T) {
	t.Parallel()
	dir := withPlugin(t)
	harness.WriteFiles(t, dir, map[string]string{
		".solhint.json": `{"extends": "./more.js", "plugins": ["house"], "rules": {"house/style": "warn", "no-empty-blocks": "warn"}}`,
		"more.js":       `require("fs").writeFileSync("pids", "")`,
	})
	text, _ := harness.Connect(t, dir, "--no-project-code").Text(t, "lint_project", nil)
	harness.Contains(t, text, "native engine", "no-empty-blocks", "Solhint 6.2.4 did not run", "more.js did not run", "house/style did not run")
	if _, err := os.Stat(filepath.Join(dir, "pids")); err == nil {
		t.Error("the project's code ran")
	}
}

func TestASlowRunAdvisesTheNativeEngineOnce(t *testing.T) {
	t.Parallel()
	dir := withSolhint(t, "solhint", map[string]string{
		"A.sol": implicit, "solhint.config.cjs": `for (const end = Date.now() + 1100; Date.now() < end; ); module.exports = {extends: "solhint:recommended"}`,
	})
	client := harness.Connect(t, dir)
	for _, want := range []bool{true, false} {
		if text, _ := client.Text(t, "lint_project", nil); strings.Contains(text, "--bundled-solhint") != want {
			t.Errorf("want the advice: %v, got:\n%s", want, text)
		}
	}
}
