package codebase

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

// IsUninstalled reports whether an import that leads to no tree may be right all the same.
func (c *Codebase) IsUninstalled(from, importPath string) bool {
	found := c.Import(from, importPath)
	return found.Unplaced || found.Missing != nil && c.corrected(from, found) == "" || found.File != ""
}

// corrected is the path that an import of an unheard-of dependency must have meant, or "". It is
// asked only where a config says how imports resolve, since another tool may know that dependency.
func (c *Codebase) corrected(from string, found Import) string {
	if absent := found.Missing; absent == nil || absent.Install != "" || absent.IsGenerated || from == "" || !c.Layout.Package(from).IsConfigured() {
		return ""
	}
	first, rest, _ := strings.Cut(found.Written, "/")
	if absent := found.Missing.Name; absent != first && !strings.HasPrefix(absent, first+"/") {
		return "" // A remapping knows it.
	}
	for _, file := range c.Files() {
		if strings.HasSuffix(file, "/"+found.Written) || (first == "contracts" || first == "src") && strings.HasSuffix(file, "/"+rest) {
			return spell(from, file)
		}
	}
	for _, written := range c.libraryPaths(from) {
		if other, ok := strings.CutSuffix(written, "/"+rest); ok && other != first && len(other) <= len(first)+1 && suggest.Closest(first, []string{other}) != "" {
			return written
		}
	}
	return ""
}

// ImportPaths lists the paths by which from could import a declaration called name, best first:
// the project's sources, then what it imports elsewhere, then its libraries, and for a test its fellows.
func (c *Codebase) ImportPaths(from, name string) []string {
	if c.root == nil || name == "" {
		return nil
	}
	var sources, others []string
	for _, file := range c.Files() {
		if file == from || !c.declares(file, name) {
			continue
		}
		if c.Layout.Role(file) == project.Source {
			sources = append(sources, spell(from, file))
		} else if c.Layout.Role(from) != project.Source { // Tests and scripts are not deployed.
			others = append(others, spell(from, file))
		}
	}
	slices.SortStableFunc(sources, shortestFirst)
	var installed []string
	if name[0] >= 'A' && name[0] <= 'Z' { // Files are named after contracts, and listing the libraries takes time.
		installed = c.inLibraries(from, name+".sol")
	}
	var paths []string
	seen := map[string]bool{from: true}
	for _, written := range slices.Concat(sources, c.importedElsewhere(name), installed, others) {
		if file := c.Resolve(from, written); !seen[file] && c.declares(file, name) {
			seen[file], paths = true, append(paths, written)
		}
	}
	return paths
}

// importedElsewhere lists the paths by which the project's files import a library's declaration.
func (c *Codebase) importedElsewhere(name string) []string {
	var paths []string
	for _, file := range c.Files() {
		if !c.Mentions(file, name) {
			continue
		}
		for _, found := range c.Imports(file) {
			if !project.IsRelative(found.Written) && c.Layout.IsDependency(path.Dir(found.Path)) && c.declares(found.File, name) {
				paths = append(paths, found.Written)
			}
		}
	}
	return paths
}

func (c *Codebase) declares(file, name string) bool {
	if file == "" || !c.Mentions(file, name) {
		return false
	}
	for item := range c.Tree(file).Root.Children(syntax.Item) {
		if item.Name == name && item.Kind != syntax.Pragma {
			return true
		}
	}
	return false
}

// NearImport is the import path that a wrong one probably meant, or "".
func (c *Codebase) NearImport(from, importPath string) string {
	if c.root == nil {
		return ""
	}
	if meant := c.corrected(from, c.Import(from, importPath)); meant != "" {
		return meant
	}
	dir, base := path.Split(importPath)
	var moved, siblings []string
	for _, file := range c.Files() {
		if written := spell(from, file); file != from && path.Base(file) == base {
			moved = append(moved, written)
		}
	}
	slices.SortStableFunc(moved, shortestFirst)
	if project.IsRelative(importPath) {
		siblings = slices.DeleteFunc(c.trusted.Names(path.Join(path.Dir(from), dir)), func(name string) bool { return !IsSolidity(name) })
	} else {
		first, _, _ := strings.Cut(importPath, "/")
		moved = append(slices.DeleteFunc(c.inLibraries(from, base), func(written string) bool { return !strings.HasPrefix(written, first+"/") }), moved...)
		for _, written := range c.libraryPaths(from) {
			if name, ok := strings.CutPrefix(written, dir); ok && !strings.Contains(name, "/") {
				siblings = append(siblings, name)
			}
		}
	}
	for i, name := range siblings { // With their endings, all names would be near.
		siblings[i] = strings.TrimSuffix(name, ".sol")
	}
	if near := suggest.Closest(strings.TrimSuffix(base, ".sol"), siblings); near != "" {
		moved = append(moved, dir+near+".sol")
	}
	for _, written := range moved {
		if file := c.Resolve(from, written); file != "" && file != from {
			return written
		}
	}
	return ""
}

// spell writes the import of one of the project's files.
func spell(from, file string) string {
	rel, err := filepath.Rel(path.Dir(from), file)
	if rel = filepath.ToSlash(rel); from == "" || err != nil {
		return file
	} else if project.IsRelative(rel) {
		return rel
	}
	return "./" + rel
}

func shortestFirst(a, b string) int {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
}

// Installed lists the files of the root's libraries that are named after a contract, whether or not anything imports them.
func (c *Codebase) Installed(contract string) []string {
	var files []string
	for _, written := range c.inLibraries("", contract+".sol") {
		files = append(files, c.Resolve("", written))
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// inLibraries lists the import paths of the installed files that have that name.
func (c *Codebase) inLibraries(from, base string) []string {
	return slices.DeleteFunc(slices.Clone(c.libraryPaths(from)), func(written string) bool { return path.Base(written) != base })
}

// libraryPaths lists the import paths of the files in the libraries of from's package.
func (c *Codebase) libraryPaths(from string) []string {
	pkg := c.Layout.Package(from)
	return c.libraries.get(pkg.Dir, func() (paths []string) {
		for prefix, dir := range pkg.Libraries() {
			files, _ := c.trusted.Walk(c.ctx, dir, isShipped, IsSolidity) // A folder that cannot be read only costs a suggestion.
			for _, file := range files {
				paths = append(paths, prefix+strings.TrimPrefix(file, dir+"/"))
			}
		}
		slices.SortFunc(paths, shortestFirst)
		return paths
	})
}

// isShipped is false for the folders of a library that its users do not import from.
func isShipped(dir string) bool {
	name := path.Base(dir)
	return name[0] != '.' && !slices.Contains([]string{"lib", "test", "mocks", "build", "dist", "artifacts", "out"}, name)
}
