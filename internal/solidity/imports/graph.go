package imports

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// Graph links the files of a project by their imports. It reads only as many
// as the questions need, and is safe for concurrent use.
type Graph struct {
	resolver *Resolver
	// edited holds text that replaces what is on disk.
	edited   lint.Sources
	outlines sync.Map // path → func() *outline
	// closures and tangled remember what reachedFrom and isTangled have found for a file.
	closures, tangled sync.Map
	project           func() projectIndex
}

// projectIndex answers the questions that run against the direction of imports.
type projectIndex struct {
	importers map[string][]importer
	// heirs lists the contracts that derive from each, however indirectly.
	heirs map[contractID][]contractID
}

type importer struct {
	file string
	edge edge
}

type contractID struct{ file, name string }

// NewGraph describes the project with edited in place of the files on disk.
func NewGraph(ctx context.Context, resolver *Resolver, edited lint.Sources) *Graph {
	g := &Graph{resolver: resolver, edited: edited}
	g.project = sync.OnceValue(func() projectIndex { return g.index(ctx) })
	return g
}

// nowhere is the file of an import that cannot be found.
const nowhere = "\x00"

// outline is nil for a file that cannot be read or parsed.
func (g *Graph) outline(file string) *outline {
	if file == nowhere {
		return nil
	}
	return once(&g.outlines, file, func() *outline {
		source, isEdited := g.edited[file]
		if !isEdited {
			if g.resolver == nil {
				return nil
			}
			var err error
			if source, err = g.resolver.root.ReadFile(file); err != nil {
				return nil
			}
		}
		return newOutline(source, func(target string) string {
			if file == "" && IsRelative(target) { // Inline code has no folder.
				return nowhere
			}
			return cmp.Or(g.resolver.Resolve(file, target, nil), nowhere)
		})
	})
}

// once computes the value of key the first time that any goroutine asks for it.
func once[T any](values *sync.Map, key string, compute func() T) T {
	load, known := values.Load(key)
	if !known {
		load, _ = values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return load.(func() T)()
}

func (g *Graph) index(ctx context.Context) projectIndex {
	// A folder that cannot be read holds nothing that the compiler could read either.
	files, _ := g.resolver.root.Walk(ctx, ".",
		func(dir string) bool { return path.Base(dir) != ".git" },
		func(file string) bool { return strings.EqualFold(path.Ext(file), ".sol") })
	parallel.Each(ctx, len(files), func(i int) error {
		g.outline(files[i])
		return nil
	})
	index := projectIndex{importers: map[string][]importer{}, heirs: map[contractID][]contractID{}}
	for _, file := range files {
		o := g.outline(file)
		if o == nil {
			continue
		}
		for _, e := range o.imports {
			index.importers[e.file] = append(index.importers[e.file], importer{file, e})
		}
		for name, c := range o.contracts {
			ancestors, _ := g.ancestors(file, c.bases)
			for _, ancestor := range ancestors {
				index.heirs[ancestor] = append(index.heirs[ancestor], contractID{file, name})
			}
		}
	}
	return index
}

// PassesOn reports whether another file of the project gets name by importing file.
func (g *Graph) PassesOn(file, name string) bool {
	seen := map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		for _, by := range g.project().importers[queue[0]] {
			if by.edge.names != nil {
				if slices.Contains(slices.Collect(maps.Values(by.edge.names)), name) {
					return true
				}
			} else if !seen[by.file] {
				if g.outline(by.file).mentions[name] {
					return true
				}
				seen[by.file], queue = true, append(queue, by.file)
			}
		}
	}
	return false
}

// Imports says whether the global imports of file bring in name.
func (g *Graph) Imports(file, name string) (yes, known bool) {
	known = true
	seen := map[string]bool{file: true}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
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
