// Package imports answers what a rule or a fix has to know about the files around its own.
//
// A rule works on a tree of its own, which it releases. The graph keeps a twin of
// that tree in the semantic model, in which each node has the same ID.
package imports

import (
	"context"
	"path"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/version"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Reader keeps what the graphs of one run have in common.
type Reader struct {
	// root and model are nil if there is no project.
	root  *workspace.Snapshot
	model *project.Model
	files func() ([]string, error)
	trees sync.Map // text → func() *syntax.File
}

// text is a source, with the path that its relative imports start from.
type text struct {
	path, source string
	isEdited     bool
}

// NewReader reads the files of model from root.
func NewReader(ctx context.Context, root *workspace.Snapshot, model *project.Model) *Reader {
	return &Reader{root: root, model: model, files: sync.OnceValues(func() ([]string, error) {
		if model == nil {
			return nil, nil
		}
		return model.RepositoryFiles(ctx)
	})}
}

func (r *Reader) identity(file string) string {
	if file == "" || r.model == nil {
		return file
	}
	return r.model.Identity(file)
}

func (r *Reader) parse(t text) *syntax.File {
	if !t.isEdited {
		var err error
		if t.source, err = r.root.ReadFile(t.path); err != nil {
			return nil
		}
	}
	tree, _ := syntax.Parse(lint.WithoutLoneCR(t.source)) // The tree lists its errors.
	return tree
}

// Graph is the project during one round of linting. It reads only as many files as
// the questions need, and is safe for concurrent use. Inside it, a file goes by its identity.
type Graph struct {
	*Reader
	ctx context.Context
	// edited holds text that replaces what is on disk.
	edited map[string]text

	// mu guards the rest.
	mu      sync.Mutex
	program *sema.Program
	index   func() *index
	family  func() *family
	cycles  cycles
}

// Graph describes the project with edited in place of the files on disk.
func (r *Reader) Graph(ctx context.Context, edited lint.Sources) *Graph {
	g := &Graph{Reader: r, ctx: ctx, edited: make(map[string]text, len(edited))}
	for file, source := range edited {
		g.edited[r.identity(file)] = text{file, source, true}
	}
	g.program = sema.New(g)
	g.index, g.family = sync.OnceValue(g.newIndex), sync.OnceValue(g.newFamily)
	return g
}

func (g *Graph) text(file string) text {
	if t, isEdited := g.edited[file]; isEdited {
		return t
	}
	return text{path: file}
}

// Tree implements sema.Sources.
func (g *Graph) Tree(file string) *syntax.File {
	t := g.text(file)
	if !t.isEdited && g.model == nil {
		return nil
	}
	load, known := g.trees.Load(t)
	if !known {
		load, _ = g.trees.LoadOrStore(t, sync.OnceValue(func() *syntax.File { return g.parse(t) }))
	}
	return load.(func() *syntax.File)()
}

// Resolve implements sema.Sources.
func (g *Graph) Resolve(from, importPath string) string {
	if g.model == nil || from == "" && project.IsRelative(importPath) { // Inline code has no folder.
		return ""
	}
	return g.model.Resolve(g.text(from).path, importPath).File
}

// Versions implements sema.Sources. Like Solhint's rules, it goes by each file's own pragmas.
func (g *Graph) Versions(file string) version.Range { return sema.OwnVersions(g.Tree(file)) }

// Ask gives question the model and the twin of n, a node of file. It does not
// if the file has changed since n was parsed. The model may be used only within the call.
func (g *Graph) Ask(file string, n *syntax.Node, question func(model *sema.Program, twin *syntax.Node)) {
	file = g.identity(file)
	g.Tree(file) // Parsing needs no lock.
	g.mu.Lock()
	defer g.mu.Unlock()
	if u := g.program.Unit(file); u != nil && u.Source == n.File.Source {
		question(g.program, u.Node(n.ID()))
	}
}

// unresolved starts the name that stands for whichever file an import that cannot be found may mean.
const unresolved = "\x00"

// namesake is the stand-in that an unresolved import of file would have: a remapping changes all but the last name.
func namesake(file string) string { return unresolved + path.Base(file) }

// target is the file that an Import names, or its stand-in.
func (g *Graph) target(directive *syntax.Node) string {
	if u := g.program.Imported(directive); u != nil {
		return u.Path
	}
	return namesake(directive.ImportPath())
}

// parses is false for a file that cannot be read.
func (g *Graph) parses(file string) bool {
	u := g.program.Unit(file)
	return u != nil && len(u.Errors) == 0
}

// Imports says whether the global imports of file bring in name.
func (g *Graph) Imports(file, name string) (yes, known bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	u := g.program.Unit(g.identity(file))
	for _, provider := range u.Providers(name) {
		yes = yes || provider != u
	}
	return yes, yes || !u.MayLack(name)
}
