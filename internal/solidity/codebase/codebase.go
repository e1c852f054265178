// Package codebase gives the semantic model the files of a project: their trees, where their
// imports lead, which files import them, and which compilers may build them.
//
// A file goes by its identity, the one path that it has however many links lead to it.
// Inline code that stands for no file has the path "".
package codebase

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/project"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Codebase is a snapshot during one run, and implements sema.Sources. It reads each file once,
// when a question first needs it, so a new run needs a new Codebase. It is safe for concurrent use.
type Codebase struct {
	// Layout is nil if there is no project.
	Layout *project.Model

	// ctx ends the search of the project, which any of sema's questions may start.
	ctx   context.Context
	root  *workspace.Snapshot
	store *Store
	// trusted follows the project's own imports, which may leave the root. Those of inline code may not.
	trusted *workspace.Snapshot
	inline  *project.Model
	edited  lint.Sources

	files     memo[*file]
	importers memo[[]string]
	listing   func() *listing
	listed    atomic.Pointer[map[string]bool]
	libraries memo[[]string]
	versions  versions
}

// Open describes root, with edited in place of what it holds. Root is nil if there is only inline code.
func Open(ctx context.Context, root *workspace.Snapshot, store *Store, edited lint.Sources) *Codebase {
	c := &Codebase{ctx: ctx, root: root, store: store, edited: lint.Sources{}}
	if root != nil {
		c.trusted = root.Trusted()
		c.Layout, c.inline = project.Open(c.trusted), project.Open(root)
	}
	for name, text := range edited {
		c.edited[c.Identity(name)] = text
	}
	c.listing = sync.OnceValue(c.list)
	return c
}

// Identity is the path under which the codebase knows a file.
func (c *Codebase) Identity(name string) string {
	if name == "" || c.root == nil || c.isListed(name) {
		return name
	}
	return c.Layout.Identity(name)
}

// file is a source, or the reason why there is none.
type file struct {
	*source
	err     error
	imports func() []Import
}

var errNoProject = errors.New("there is no project")

func (c *Codebase) file(name string) *file {
	return c.files.get(name, func() *file {
		f := &file{}
		text, isEdited := c.edited[name]
		switch {
		case isEdited:
		case c.root == nil:
			f.err = errNoProject
		default:
			text, f.err = c.trusted.ReadFile(name)
		}
		if f.err == nil {
			f.source = c.store.source(name, text)
		}
		f.imports = sync.OnceValue(func() []Import { return c.follow(name) })
		return f
	})
}

// Text is what a file holds, unchanged.
func (c *Codebase) Text(name string) (string, error) {
	f := c.file(name)
	if f.err != nil {
		return "", f.err
	}
	return f.text, nil
}

// Tree implements sema.Sources. The tree is shared: never change or release it.
func (c *Codebase) Tree(name string) *syntax.File {
	if f := c.file(name); f.err == nil {
		return f.tree()
	}
	return nil
}

// Parse makes the trees of files on every core. It changes no answer: without it, each is made when it is first needed.
func (c *Codebase) Parse(files []string) {
	parallel.Each(c.ctx, len(files), func(i int) error {
		c.Tree(files[i])
		return nil
	})
}

// WithImports lists files, and then all that they import.
func (c *Codebase) WithImports(files []string) []string { return c.spread(files, c.imported) }

// Load parses files and all that they import, and lists them, the given ones first.
func (c *Codebase) Load(files []string) []string {
	reached := c.WithImports(files)
	c.Parse(reached)
	return reached
}

// spread lists files and all that next leads to from them, nearest first.
func (c *Codebase) spread(files []string, next func(string) []string) []string {
	var reached []string
	seen := map[string]bool{}
	add := func(names []string) {
		for _, name := range names {
			if !seen[name] {
				seen[name], reached = true, append(reached, name)
			}
		}
	}
	add(files)
	for done := 0; done < len(reached); {
		level := reached[done:]
		found := make([][]string, len(level))
		// A failure comes again, to whoever asks about that file.
		parallel.Each(c.ctx, len(level), func(i int) error {
			found[i] = next(level[i])
			return nil
		})
		done = len(reached)
		add(slices.Concat(found...))
	}
	return reached
}

// memo computes the value of a key the first time that any goroutine asks for it.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	load, known := m.values.Load(key)
	if !known {
		load, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return load.(func() T)()
}
