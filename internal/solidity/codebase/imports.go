package codebase

import (
	"path"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
)

// Import is an import path of some file, and what it leads to.
type Import struct {
	Written string
	project.Import
	// Unplaced is true if there is no telling where the import starts from: inline code has
	// no folder, and a file outside the project's build, such as a prover's, has a setup of its own.
	Unplaced bool
}

// Imports lists the import paths of a file, sorted. Do not change the list.
func (c *Codebase) Imports(name string) []Import { return c.file(name).imports() }

// Import follows one import path.
func (c *Codebase) Import(from, importPath string) Import {
	imports := c.Imports(from)
	if i, listed := slices.BinarySearchFunc(imports, importPath, func(known Import, wanted string) int { return strings.Compare(known.Written, wanted) }); listed {
		return imports[i]
	}
	return c.resolve(from, importPath)
}

// Resolve implements sema.Sources.
func (c *Codebase) Resolve(from, importPath string) string { return c.Import(from, importPath).File }

func (c *Codebase) follow(name string) []Import {
	f := c.file(name)
	if f.err != nil {
		return nil
	}
	imports := make([]Import, len(f.header().imports))
	for i, written := range f.header().imports {
		imports[i] = c.resolve(name, written)
	}
	return imports
}

func (c *Codebase) resolve(from, importPath string) Import {
	found := Import{Written: importPath}
	switch beside := path.Join(path.Dir(from), importPath); {
	case c.root == nil || from == "" && project.IsRelative(importPath):
		found.Unplaced = true
	case from == "":
		found.Import = c.inline.Resolve(from, importPath)
	case project.IsRelative(importPath) && c.isListed(beside):
		found.File, found.Path = beside, beside
	default:
		found.Import = c.Layout.Resolve(from, importPath)
		if found.File != "" || found.Missing != nil {
			break
		}
		// The compiler starts from the link by which it reached the file.
		for _, link := range c.listing().links[from] {
			if other := c.Layout.Resolve(link, importPath); other.File != "" || other.Missing != nil {
				return Import{Written: importPath, Import: other}
			}
		}
		found.Unplaced = c.Layout.LeavesOut(from) && (!project.IsRelative(importPath) || !c.trusted.Exists(path.Dir(beside)))
	}
	return found
}

// imported lists the files that a file imports.
func (c *Codebase) imported(name string) []string {
	var files []string
	for _, found := range c.Imports(name) {
		if found.File != "" {
			files = append(files, found.File)
		}
	}
	return files
}

// Importers lists the project's own files that import any of files, however indirectly, nearest first.
func (c *Codebase) Importers(files []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(files)))
	return c.spread(distinct, c.directImporters)[len(distinct):]
}

// directImporters follows only the import paths that end in one of the file's names.
func (c *Codebase) directImporters(name string) []string {
	if name == "" {
		return nil
	}
	return c.importers.get(name, func() []string {
		l := c.listing()
		candidates := slices.Concat(l.mentions[path.Base(name)], l.mentions[otherName])
		for _, link := range l.links[name] {
			candidates = append(candidates, l.mentions[path.Base(link)]...)
		}
		slices.Sort(candidates)
		return slices.DeleteFunc(slices.Compact(candidates), func(candidate string) bool {
			return !slices.ContainsFunc(c.Imports(candidate), func(found Import) bool { return found.File == name })
		})
	})
}
