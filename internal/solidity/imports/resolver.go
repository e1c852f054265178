// Package imports finds the files that Solidity imports name, and answers what
// a fix has to know about the files around its own.
package imports

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Resolver finds imported files during one run. It is safe for concurrent use.
type Resolver struct {
	root *workspace.Snapshot
	// above lists the root's ancestors, which Node's packages may be installed in.
	above []string

	files     sync.Map // path → bool
	foundries sync.Map // folder → func() *foundry
}

// NewResolver looks wherever root may: give it a trusted root to let imports leave the project.
func NewResolver(root *workspace.Snapshot) *Resolver {
	return &Resolver{root: root, above: root.Ancestors()[1:]}
}

// IsRelative reports whether an import path starts from the importing file.
func IsRelative(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// Resolve returns the path of the file that from means by target, or "".
// A nil Resolver, which stands for no project, finds nothing.
func (r *Resolver) Resolve(from, target string, folders []string) string {
	if r == nil {
		return ""
	}
	for candidate := range r.candidates(from, target, folders) {
		isFile, known := r.files.Load(candidate)
		if !known {
			info, err := r.root.Stat(candidate)
			isFile = err == nil && !info.IsDir()
			r.files.Store(candidate, isFile)
		}
		if isFile.(bool) {
			return candidate
		}
	}
	return ""
}

func (r *Resolver) candidates(from, target string, folders []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(from)
		if IsRelative(target) || filepath.IsAbs(target) {
			yield(r.root.Locate(dir, target))
			return
		}
		// The file may belong to a package of a monorepo, or to a library, with a layout of its own.
		for _, project := range r.upFrom(dir) {
			for _, candidate := range r.foundry(project).candidates(from, target) {
				if !yield(candidate) {
					return
				}
			}
			if !yield(path.Join(project, "node_modules", target)) {
				return
			}
		}
		for _, folder := range slices.Concat(folders, []string{dir, ".", "contracts", "src", "lib", "artifacts", "cache", "out"}) {
			if !yield(path.Join(r.root.Locate(".", folder), target)) {
				return
			}
		}
	}
}

func (r *Resolver) upFrom(dir string) []string {
	dirs := []string{dir}
	for ; path.Base(dir) != "." && path.Base(dir) != ".." && path.Dir(dir) != dir; dir = path.Dir(dir) {
		dirs = append(dirs, path.Dir(dir))
	}
	return append(dirs, r.above...)
}

func (r *Resolver) foundry(dir string) *foundry {
	return once(&r.foundries, dir, func() *foundry { return loadFoundry(r.root, dir) })
}

// Problems says which of the Foundry settings that were needed could not be read.
func (r *Resolver) Problems() []string {
	var problems []string
	for _, load := range r.foundries.Range {
		if f := load.(func() *foundry)(); f != nil {
			problems = append(problems, f.problems...)
		}
	}
	slices.Sort(problems)
	return problems
}
