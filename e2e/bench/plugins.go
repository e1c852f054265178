package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

const housePlugin = `module.exports = [class {
  ruleId = "no-virtual";
  constructor(reporter) { this.reporter = reporter; }
  FunctionDefinition(node) { if (node.isVirtual) this.reporter.error(node, this.ruleId, "Virtual function"); }
}];`

// benchPlugins times the native engine with one plugin rule, beside the project's Solhint on the same config.
func benchPlugins(scratch string) error {
	const pattern, runs = "@openzeppelin/**/*.sol", 3
	err := errors.Join(newCorpus(scratch, []string{harness.OpenZeppelin}, "."), harness.Link(scratch, "solhint", "solhint"), harness.Lay(scratch, map[string]string{
		".solhint.json":                              `{"extends": "solhint:recommended", "plugins": ["house"], "rules": {"house/no-virtual": "warn"}}`,
		"solhint-mcp.config.json":                    `{"solhint": {"engine": "native"}}`,
		"node_modules/solhint-plugin-house/index.js": housePlugin,
	}))
	if err != nil {
		return err
	}
	probe := exec.Command(harness.Binary(), "lint", erc20)
	probe.Dir, probe.Stderr = scratch, os.Stderr
	if said, _ := probe.Output(); !strings.Contains(string(said), "house/no-virtual") {
		return fmt.Errorf("the plugin did not run on %s", filepath.Base(erc20))
	}
	ours, theirs, err := measureByTurns(runs, scratch,
		[]string{harness.Binary(), "lint", pattern}, []string{"node", harness.Peer("solhint", "solhint.js"), "--disc", "--noPoster", pattern})
	if err != nil {
		return err
	}
	fmt.Println("| Input | `native` with one plugin rule | The project's Solhint | Times faster |\n|---|---|---|---|")
	fmt.Printf("| OpenZeppelin | %d ms | %d ms | %.1f |\n", ours.wall.Milliseconds(), theirs.wall.Milliseconds(), theirs.wall.Seconds()/ours.wall.Seconds())
	return nil
}
