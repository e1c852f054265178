// Package imports answers what a fix has to know about the files around its own.
package imports

import (
	"context"
	"path"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Graph links the files of a project by their imports. It reads only as many
// as the questions need, and is safe for concurrent use. Inside it, a file goes by its identity.
type Graph struct {
	*Reader
	// edited holds text that replaces what is on disk.
	edited   map[string]text
	outlines sync.Map // file → func() *outline
	index    func() *index
	cycles   cycles
}

// text is a source, with the path that its relative imports start from.
type text struct {
	path, source string
	isEdited     bool
}

// Reader keeps what the graphs of one run have in common.
type Reader struct {
	// root and model are nil if there is no project.
	root   *workspace.Snapshot
	model  *project.Model
	files  func() ([]string, error)
	parsed sync.Map // text → func() *outline
}

// NewReader reads the files of model from root.
func NewReader(ctx context.Context, root *workspace.Snapshot, model *project.Model) *Reader {
	return &Reader{root: root, model: model, files: sync.OnceValues(func() ([]string, error) { return model.RepositoryFiles(ctx) })}
}

// Graph describes the project with edited in place of the files on disk.
func (r *Reader) Graph(ctx context.Context, edited lint.Sources) *Graph {
	g := &Graph{Reader: r, edited: make(map[string]text, len(edited))}
	for file, source := range edited {
		g.edited[r.identity(file)] = text{file, source, true}
	}
	g.index = sync.OnceValue(func() *index { return newIndex(ctx, g) })
	return g
}

func (r *Reader) identity(file string) string {
	if file == "" || r.model == nil {
		return file
	}
	return r.model.Identity(file)
}

// unresolved starts the name that stands for whichever file an import that cannot be found may mean.
const unresolved = "\x00"

// namesake is the stand-in that an unresolved import of file would have: a remapping changes all but the last name.
func namesake(file string) string { return unresolved + path.Base(file) }

// outline is nil for a file that cannot be found, read or parsed.
func (g *Graph) outline(file string) *outline {
	if o := g.sketch(file); o != nil && !o.isBroken {
		return o
	}
	return nil
}

// sketch is outline, but also describes a file that does not parse.
func (g *Graph) sketch(file string) *outline {
	return once(&g.outlines, file, func() *outline {
		t, isEdited := g.edited[file]
		if !isEdited {
			if g.model == nil || file[:1] == unresolved {
				return nil
			}
			t.path = file
		}
		return once(&g.parsed, t, func() *outline { return g.parse(t) })
	})
}

func (r *Reader) parse(t text) *outline {
	if !t.isEdited {
		var err error
		if t.source, err = r.root.ReadFile(t.path); err != nil {
			return nil
		}
	}
	return newOutline(t.source, func(target string) string {
		if r.model != nil && (t.path != "" || !project.IsRelative(target)) { // Inline code has no folder.
			if found := r.model.Resolve(t.path, target); found.File != "" {
				return found.File
			}
		}
		return namesake(target)
	})
}

// once computes the value of key the first time that any goroutine asks for it.
func once[T any](values *sync.Map, key any, compute func() T) T {
	load, known := values.Load(key)
	if !known {
		load, _ = values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return load.(func() T)()
}

// Imports says whether the global imports of file bring in name.
func (g *Graph) Imports(file, name string) (yes, known bool) {
	file, known = g.identity(file), true
	reach, mayDeclare := g.explore(file, name)
	seen := map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0 && (mayDeclare || reach.isOpen && known); queue = queue[1:] {
		o := g.outline(queue[0])
		if o == nil {
			known = false
			continue
		}
		if queue[0] != file && o.declares[name] {
			return true, true
		}
		for _, e := range o.imports {
			if e.isGlobal && !seen[e.file] {
				seen[e.file], queue = true, append(queue, e.file)
			}
		}
	}
	return false, known
}
