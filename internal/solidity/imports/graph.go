package imports

import (
	"cmp"
	"context"
	"maps"
	"slices"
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
	project  func() projectIndex
}

// projectIndex answers the questions that run against the direction of imports.
type projectIndex struct {
	importers map[string][]importer
	// declaring lists the contracts that have a member of some name.
	declaring map[string][]contractID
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
	load, known := g.outlines.Load(file)
	if !known {
		load, _ = g.outlines.LoadOrStore(file, sync.OnceValue(func() *outline {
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
		}))
	}
	return load.(func() *outline)()
}

func (g *Graph) index(ctx context.Context) projectIndex {
	// A folder that cannot be read holds nothing that the compiler could read either.
	files, _ := g.resolver.root.Find(ctx, ".", ".sol")
	parallel.Each(ctx, len(files), func(i int) error {
		g.outline(files[i])
		return nil
	})
	index := projectIndex{importers: map[string][]importer{}, declaring: map[string][]contractID{}}
	for _, file := range files {
		o := g.outline(file)
		if o == nil {
			continue
		}
		for _, e := range o.imports {
			index.importers[e.file] = append(index.importers[e.file], importer{file, e})
		}
		for name, c := range o.contracts {
			for member := range c.members {
				index.declaring[member] = append(index.declaring[member], contractID{file, name})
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

// Inherits says whether bases, as file names them, or their ancestors have a member called name.
func (g *Graph) Inherits(file string, bases []string, name string) (yes, known bool) {
	ancestors, known := g.ancestors(file, bases)
	return slices.ContainsFunc(ancestors, func(id contractID) bool { return g.outline(id.file).contracts[id.name].members[name] }), known
}

// HeirDeclares reports whether a contract in another file derives from file's contract and has a member called name.
func (g *Graph) HeirDeclares(file, contract, name string) bool {
	return slices.ContainsFunc(g.project().declaring[name], func(heir contractID) bool {
		ancestors, _ := g.ancestors(heir.file, []string{heir.name})
		return heir.file != file && slices.Contains(ancestors, contractID{file, contract})
	})
}

// maxAncestors keeps the work linear in a project that is one long chain of contracts.
const maxAncestors = 128

// ancestors lists the contracts that file means by names, and all that they derive from.
func (g *Graph) ancestors(file string, names []string) (found []contractID, complete bool) {
	complete = true
	seen := map[contractID]bool{}
	add := func(file string, names []string) {
		for _, name := range names {
			if id, ok := g.find(contractID{file, name}, map[contractID]bool{}); !ok {
				complete = false
			} else if !seen[id] {
				seen[id], found = true, append(found, id)
			}
		}
	}
	add(file, names)
	for i := 0; i < len(found); i++ {
		if len(found) > maxAncestors {
			return found, false
		}
		add(found[i].file, g.outline(found[i].file).contracts[found[i].name].bases)
	}
	return found, complete
}

// find follows imports from a name in a file to the contract that it stands for.
func (g *Graph) find(id contractID, tried map[contractID]bool) (contractID, bool) {
	o := g.outline(id.file)
	if o == nil || tried[id] {
		return contractID{}, false
	}
	tried[id] = true
	if _, declared := o.contracts[id.name]; declared {
		return id, true
	}
	for _, e := range o.imports {
		if original, listed := e.names[id.name]; listed {
			return g.find(contractID{e.file, original}, tried)
		}
	}
	for _, e := range o.imports {
		if e.names == nil {
			if found, ok := g.find(contractID{e.file, id.name}, tried); ok {
				return found, true
			}
		}
	}
	return contractID{}, false
}
