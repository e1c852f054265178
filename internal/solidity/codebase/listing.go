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
	chosen, _ := c.trusted.Select(c.ctx, []string{"."}, workspace.Filter{Wanted: IsSolidity, Own: true, Skip: c.Layout.IsForeign})
	for _, name := range slices.Concat(chosen.Files, chosen.Aliases) {
		if identity, isLinked := chosen.Linked[name]; !isLinked {
			l.files = append(l.files, name)
		} else if c.root.Exists(name) { // A root that is not trusted refuses a link that leads out of it.
			l.files, l.links[identity] = append(l.files, identity), append(l.links[identity], name)
		}
	}
	slices.Sort(l.files)
	l.files = slices.Compact(l.files)
	imports := make([][]string, len(l.files))
	parallel.Each(c.ctx, len(l.files), func(i int) error {
		f := c.file(l.files[i])
		if f.err == nil {
			imports[i] = f.header().imports
		}
		return f.err
	})
	readable := make(map[string]bool, len(l.files))
	for i, identity := range l.files {
		readable[identity] = c.ctx.Err() == nil && c.file(identity).err == nil
		for _, importPath := range imports[i] {
			key := path.Base(importPath)
			if !IsSolidity(key) {
				key = otherName
			}
			l.mentions[key] = append(l.mentions[key], identity)
		}
	}
	c.listed.Store(&readable)
	return l
}

// isListed saves asking the disk about a path, if a listing has shown that it is a file and its own identity.
func (c *Codebase) isListed(name string) bool {
	listed := c.listed.Load()
	return listed != nil && (*listed)[name]
}

// Dependencies lists the files that the project's own import, however indirectly, and that are not its own.
func (c *Codebase) Dependencies() []string {
	return c.WithImports(c.Files())[len(c.Files()):]
}

// Mentions reports whether word appears in the text of a file.
func (c *Codebase) Mentions(name, word string) bool {
	text, err := c.Text(name)
	return err == nil && strings.Contains(text, word)
}
