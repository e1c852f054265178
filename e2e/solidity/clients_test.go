//go:build e2e

package solidity

import (
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestTypeScriptClientsCallEveryTool(t *testing.T) {
	t.Parallel()
	dir := newCorpus(t, harness.OpenZeppelin)
	harness.WriteFiles(t, dir, map[string]string{"Own.sol": "contract Own { uint public a; }\n"})
	// The tools also report bugs, which the lint command leaves out.
	total := strings.Count(harness.Run(t, dir, harness.Binary(), "check", "--format", "sarif").Stdout, `"ruleId": "unchecked-call"`)
	for _, count := range decodeFindings(t, harness.Run(t, dir, harness.Binary(), "lint", "--bundled-solhint", "-f", "json", "@openzeppelin").Stdout) {
		total += count
	}
	for _, client := range []struct {
		Binary, Project, Package, protocol string
		Negotiates                         bool
	}{
		{Package: "@modelcontextprotocol/sdk"},
		{Package: "@modelcontextprotocol/client", protocol: "2025-11-25"},
		{Package: "@modelcontextprotocol/client", protocol: "2026-07-28", Negotiates: true},
	} {
		client.Binary, client.Project = harness.Binary(), dir
		var saw struct {
			First, Protocol string
			Findings        int
		}
		runScript(t, "clients.mjs", client, &saw)
		harness.Contains(t, saw.First, "in 248 files", "rule | severity | count | files | fixable", "use-natspec | warning | ")
		if saw.Findings != total || total < 1000 || saw.Protocol != client.protocol {
			t.Errorf("%+v paged to %d of %d findings in protocol %q", client, saw.Findings, total, saw.Protocol)
		}
	}
}
