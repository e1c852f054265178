package codebase

import (
	"path"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// IsSolidity reports whether a path is that of a Solidity file.
func IsSolidity(name string) bool { return strings.EqualFold(path.Ext(name), ".sol") }

// listing is the project's own Solidity: no dependency, and nothing that Git ignores.
type listing struct {
	files []string
	// links lists, for a file, the other paths in the project that lead to it.
	links map[string][]string
	// mentions lists, for the last element of an import path, the files that have such an import.
	mentions map[string][]string
}

// otherName stands in mentions for the import paths that only a remapping can turn into a Solidity file.
const otherName = ""

// Files lists the project's own Solidity files, tests and scripts included, sorted. Do not change the list.
func (c *Codebase) Files() []string { return c.listing().files }

func (c *Codebase) list() *listing {
	l := &listing{links: map[string][]string{}, mentions: map[string][]string{}}
	if c.root == nil {
		return l
	}
	// What cannot be listed is told to those who ask to check it.
	chosen, _ := c.root.Select(c.ctx, []string{"."}, workspace.Filter{Wanted: IsSolidity, Own: true, Skip: c.Layout.LeadsToDependencies})
	names := slices.Concat(chosen.Files, chosen.Aliases)
	identities, imports := make([]string, len(names)), make([][]string, len(names))
	parallel.Each(c.ctx, len(names), func(i int) error {
		identities[i] = c.Identity(names[i])
		if !c.isReachable(identities[i]) {
			identities[i] = ""
		} else if f := c.file(identities[i]); f.err == nil && i < len(chosen.Files) {
			imports[i] = f.header().imports
		}
		return nil
	})
	for i, identity := range identities {
		if identity == "" {
			continue
		}
		if l.files = append(l.files, identity); identity != names[i] {
			l.links[identity] = append(l.links[identity], names[i])
		}
		for _, importPath := range imports[i] {
			key := path.Base(importPath)
			if !IsSolidity(key) {
				key = otherName
			}
			l.mentions[key] = append(l.mentions[key], identity)
		}
	}
	slices.Sort(l.files)
	l.files = slices.Compact(l.files)
	return l
}

// isReachable is false for a file that a link leads to, outside a root that is not trusted.
func (c *Codebase) isReachable(identity string) bool {
	_, err := c.root.Rel(identity)
	return err == nil || c.root.Exists(identity)
}

// Dependencies lists the files that the project's own import, however indirectly, and that are not its own.
func (c *Codebase) Dependencies() []string {
	return c.spread(c.Files(), c.imported)[len(c.Files()):]
}

// Mentions reports whether word appears in the text of a file.
func (c *Codebase) Mentions(name, word string) bool {
	text, err := c.Text(name)
	return err == nil && strings.Contains(text, word)
}
