//go:build e2e

package model

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema/sematest"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/version"
)

type solcFile struct {
	Nodes []struct {
		Start, End int
		Ref, Type  string
	}
	Contracts map[string]struct {
		Lineage            []string
		ABI                []any
		Selectors          map[string]string
		Storage, Transient sema.LayoutJSON
	}
}

// pinnedSolc is the version in e2e/package.json.
var pinnedSolc = version.Only(version.Of(0, 8, 37))

func TestModelAgreesWithSolc(t *testing.T) {
	language, err := os.ReadFile("testdata/language.sol")
	must(t, err)
	for name, files := range map[string]map[string]string{
		"OpenZeppelin": corpus(t, harness.OpenZeppelin, harness.Upgradeable),
		"Solady":       corpus(t, harness.Solady),
		"others":       corpus(t, harness.PRBMath, harness.SolidState, harness.Solmate),
		"language":     {"language.sol": string(language)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var described map[string]solcFile
			askSolc(t, "describe.mjs", files, &described)
			c := comparison{T: t, Program: sema.New(&sematest.Sources{Files: files, Compilers: pinnedSolc})}
			for _, path := range slices.Sorted(maps.Keys(files)) {
				c.compareNodes(c.Unit(path), described[path])
				c.compareContracts(c.Unit(path), described[path])
			}
			t.Logf("%d references, %d expression types and %d contracts", c.references, c.types, c.contracts)
			if c.references == 0 || c.types == 0 || c.contracts == 0 {
				t.Error("nothing was compared")
			}
		})
	}
}

type comparison struct {
	*testing.T
	*sema.Program
	references, types, contracts int
}

func (c *comparison) place(decl *syntax.Node) string {
	if decl == nil {
		return ""
	}
	if decl.Kind == syntax.ImportedName {
		decl = decl.Parent
	}
	return fmt.Sprintf("%s:%d", c.UnitOf(decl).Path, decl.Start())
}

func (c *comparison) compareNodes(u *sema.Unit, want solcFile) {
	bySpan := map[[2]int]*syntax.Node{}
	for n := range u.Root.Walk() {
		if n.Kind.IsExpression() && n.Kind != syntax.StringPart && n.Kind != syntax.MappingSide {
			bySpan[[2]int{n.Start(), n.End()}] = n
		}
	}
	for _, node := range want.Nodes {
		text := u.Source[node.Start:node.End]
		where := fmt.Sprintf("%s:%d: %.60q", u.Path, strings.Count(u.Source[:node.Start], "\n")+1, text)
		if text == "payable(" { // solc takes in the parenthesis.
			node.End--
		}
		n := bySpan[[2]int{node.Start, node.End}]
		if n == nil {
			c.Errorf("%s is no node of ours", where)
			continue
		}
		if node.Ref != "" {
			c.references++
		}
		if ref := c.Ref(n); c.place(ref) != node.Ref {
			c.Errorf("%s refers to %q, want %q", where, c.place(ref), node.Ref)
		}
		if node.Type != "" {
			if c.types++; c.TypeOf(n).String() != node.Type {
				c.Errorf("%s has the type %s, want %s", where, c.TypeOf(n), node.Type)
			}
		}
	}
}

func (c *comparison) compareContracts(u *sema.Unit, file solcFile) {
	for _, contract := range u.All(syntax.Contract) {
		c.contracts++
		want := file.Contracts[contract.Name]
		same := func(what string, got, want any) {
			if got, want := asJSON(c.T, got), asJSON(c.T, want); got != want {
				c.Errorf("%s of %s in %s:\n got %s\nwant %s", what, contract.Name, u.Path, got, want)
			}
		}
		var lineage []string
		for _, base := range c.Lineage(contract).Contracts {
			lineage = append(lineage, c.place(base))
		}
		abi, whole := c.ABI(contract)
		same("wholeness", whole, true)
		same("linearization", lineage, want.Lineage)
		same("ABI", sortedItems(c.T, abi), sortedItems(c.T, want.ABI))
		same("selectors", c.MethodIdentifiers(contract), want.Selectors)
		same("storage", withoutIDs(c.T, c.LayoutJSON(contract, c.StorageLayout(contract))), withoutIDs(c.T, want.Storage))
		same("transient storage", withoutIDs(c.T, c.LayoutJSON(contract, c.TransientLayout(contract))), withoutIDs(c.T, want.Transient))
	}
}

func asJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	must(t, err)
	return string(data)
}

// sortedItems leaves out the order of overloads, which means nothing.
func sortedItems[T any](t *testing.T, items []T) []string {
	texts := []string{}
	for _, item := range items {
		texts = append(texts, strings.ReplaceAll(asJSON(t, item), `"`, ""))
	}
	slices.Sort(texts)
	return texts
}

var nodeIDs = regexp.MustCompile(`(astId:|t_(?:struct|enum|contract|userDefinedValueType)\([\w$]+\))\d+`)

// withoutIDs drops the numbers of nodes, which differ between any two compilations.
func withoutIDs(t *testing.T, layout sema.LayoutJSON) []string {
	texts := []string{asJSON(t, layout.Storage)}
	for key, described := range layout.Types {
		texts = append(texts, key+asJSON(t, described))
	}
	for i, text := range texts {
		texts[i] = nodeIDs.ReplaceAllString(strings.ReplaceAll(text, `"`, ""), "$1")
	}
	slices.Sort(texts)
	return texts
}
