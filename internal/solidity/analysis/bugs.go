package analysis

import (
	"maps"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/bugs"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// findBugs runs the bug rules on a file, unless it is one that is never deployed or not the project's to mend.
func (r *run) findBugs(w *worker, unit *sema.Unit) bugs.Result {
	levels := bugs.Levels{}
	if layout := r.code.Layout; layout != nil && unit.Path != "" {
		excluded, isIgnored := layout.LintExclusions(unit.Path)
		if isIgnored || layout.Role(unit.Path) != project.Source {
			return bugs.Result{}
		}
		for _, id := range excluded {
			levels[id] = lint.Off
		}
	}
	maps.Copy(levels, r.request.Levels)
	for _, rule := range bugs.All {
		if r.request.Rule != "" && r.request.Rule != rule.ID {
			levels[rule.ID] = lint.Off
		}
	}
	result := w.bugs.Check(unit, levels)
	lint.Locate(result.Findings)
	return result
}

// hasHeirs reports whether a contract in another of the project's sources derives from this one.
func (r *run) hasHeirs(program *sema.Program, contract *syntax.Node) bool {
	return slices.ContainsFunc(r.code.Importers([]string{program.UnitOf(contract).Path}), func(importer string) bool {
		unit := program.Unit(importer)
		return unit != nil && r.code.Layout.Role(importer) == project.Source &&
			slices.ContainsFunc(unit.All(syntax.Contract), func(heir *syntax.Node) bool { return program.Derives(heir, contract) })
	})
}
