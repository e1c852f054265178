package codebase

import (
	"maps"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/report"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
)

// Gaps says which imports of files stay unknown, once for each cure.
func (c *Codebase) Gaps(files []string) []string {
	names := map[project.Missing][]string{}
	var unplaced []string
	for _, file := range files {
		for _, found := range c.Imports(file) {
			if found.Unplaced {
				unplaced = append(unplaced, found.Written)
			} else if found.Missing != nil {
				cure := project.Missing{Install: found.Missing.Install, Dir: found.Missing.Dir}
				names[cure] = append(names[cure], found.Missing.Name)
			}
		}
	}
	advice := map[string]bool{}
	for cure, missing := range names {
		missing = slices.Compact(slices.Sorted(slices.Values(missing)))
		if cure.Name = missing[0]; len(missing) > 1 {
			cure.Name += " (like " + report.Some(missing[1:]) + ")"
		}
		advice[cure.Advice()] = true
	}
	gaps := slices.Sorted(maps.Keys(advice))
	if len(gaps) > 0 {
		gaps = append(gaps, "until then, what the code takes from there is unknown")
	}
	if len(unplaced) > 0 {
		gaps = append(gaps, "inline code has no folder, so what it takes from "+report.Some(unplaced)+" is unknown")
	}
	if c.Layout != nil {
		gaps = append(gaps, c.Layout.Problems()...)
	}
	return gaps
}
