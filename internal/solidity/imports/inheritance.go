package imports

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Inherits says whether bases, as file names them, or their ancestors have a member called name.
func (g *Graph) Inherits(file string, bases []string, name string) (yes, known bool) {
	file = g.identity(file)
	// Most names are declared nowhere else, and need no walk through the ancestors.
	if _, mayDeclare := g.explore(file, name); !mayDeclare {
		g.cycles.mu.Lock()
		defer g.cycles.mu.Unlock()
		if g.allKnown(file, bases) {
			return false, true
		}
	}
	ancestors, known := g.ancestors(file, bases)
	return slices.ContainsFunc(ancestors, func(id nameID) bool { return g.contract(id).members[name] }), known
}

// allKnown reports whether the bases, and all that they derive from, can be found, and lead away from file.
func (g *Graph) allKnown(file string, bases []string) bool {
	return !slices.ContainsFunc(bases, func(name string) bool {
		id, found := g.find(nameID{file, name}, map[nameID]bool{})
		return !found || g.cycles.nodes[id.file].head == g.cycles.nodes[file].head || !g.isComplete(id)
	})
}

func (g *Graph) isComplete(id nameID) bool {
	complete, asked := g.cycles.complete[id]
	if !asked {
		g.cycles.complete[id] = false // A contract that derives from itself is never complete.
		complete = !slices.ContainsFunc(g.contract(id).bases, func(name string) bool {
			base, found := g.find(nameID{id.file, name}, map[nameID]bool{})
			return !found || !g.isComplete(base)
		})
		g.cycles.complete[id] = complete
	}
	return complete
}

func (g *Graph) contract(id nameID) contract { return g.outline(id.file).contracts[id.name] }

// HeirHas reports whether some contract derives from file's contract and has, or inherits, a member called name.
// If none is known to, doubt says why that cannot be ruled out.
func (g *Graph) HeirHas(file, contract, name string) (yes bool, doubt string) {
	id, f := nameID{g.identity(file), contract}, g.index().family()
	clashing := once(&f.clashing, name, func() map[nameID]string { return f.basesOfHeirs(f.declarers[name]) })
	if _, yes = clashing[id]; yes {
		return true, ""
	}
	return false, cmp.Or(f.doubts[id], g.index().unread)
}

// family is who derives from whom, among the repository's contracts and their ancestors.
type family struct {
	bases, heirs map[nameID][]nameID
	// declarers is keyed by the name of a member.
	declarers map[string]map[nameID]string
	// doubts says why a contract may have an heir with members that are not known.
	doubts   map[nameID]string
	clashing sync.Map // name → func() map[nameID]string
}

func newFamily(g *Graph, files []string) *family {
	f := &family{bases: map[nameID][]nameID{}, heirs: map[nameID][]nameID{}, declarers: map[string]map[nameID]string{}}
	var all []nameID
	// strays holds the names that may be those of bases, where they cannot be followed.
	seen, strays, orphans := map[nameID]bool{}, map[string]string{}, map[nameID]string{}
	for _, file := range files {
		switch o := g.sketch(file); {
		case o == nil:
		case o.isBroken:
			for name := range o.mentions {
				strays[name] = file + " does not parse, and may derive from this contract"
			}
		default:
			for name := range o.contracts {
				seen[nameID{file, name}], all = true, append(all, nameID{file, name})
			}
		}
	}
	for i := 0; i < len(all); i++ {
		id := all[i]
		for name := range g.contract(id).members {
			if f.declarers[name] == nil {
				f.declarers[name] = map[nameID]string{}
			}
			f.declarers[name][id] = ""
		}
		for _, name := range g.contract(id).bases {
			base, ok := g.find(nameID{id.file, name}, map[nameID]bool{})
			if !ok {
				orphans[id] = id.file + " has a base contract that cannot be found, and may derive from this one"
				strays[base.name] = orphans[id]
				continue
			}
			f.bases[id], f.heirs[base] = append(f.bases[id], base), append(f.heirs[base], id)
			if !seen[base] {
				seen[base], all = true, append(all, base)
			}
		}
	}
	f.doubts = f.basesOfHeirs(orphans)
	for _, id := range all {
		if doubt := strays[id.name]; doubt != "" {
			f.doubts[id] = doubt
		}
	}
	f.doubts = spread(f.doubts, f.bases)
	return f
}

// basesOfHeirs holds the contracts that have an heir which is, or derives from, one of contracts.
func (f *family) basesOfHeirs(contracts map[nameID]string) map[nameID]string {
	direct := map[nameID]string{}
	for heir, note := range spread(contracts, f.heirs) {
		for _, base := range f.bases[heir] {
			direct[base] = max(direct[base], note)
		}
	}
	return spread(direct, f.bases)
}

// spread adds to notes all that their keys lead to, in an order that is the same each time.
func spread(notes map[nameID]string, links map[nameID][]nameID) map[nameID]string {
	notes = maps.Clone(notes)
	queue := slices.SortedFunc(maps.Keys(notes), func(a, b nameID) int { return cmp.Compare(notes[a], notes[b]) })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range links[queue[0]] {
			if _, has := notes[next]; !has {
				notes[next], queue = notes[queue[0]], append(queue, next)
			}
		}
	}
	return notes
}

// maxAncestors keeps the work linear in a project that is one long chain of contracts.
const maxAncestors = 128

// ancestors lists the contracts that file means by names, and all that they derive from.
func (g *Graph) ancestors(file string, names []string) (found []nameID, complete bool) {
	complete = true
	seen := map[nameID]bool{}
	add := func(file string, names []string) {
		for _, name := range names {
			if id, ok := g.find(nameID{file, name}, map[nameID]bool{}); !ok {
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
		add(found[i].file, g.contract(found[i]).bases)
	}
	return found, complete
}

// find follows imports from a name in a file to the contract that it stands for, or else as far as they lead.
func (g *Graph) find(id nameID, tried map[nameID]bool) (nameID, bool) {
	o := g.outline(id.file)
	if o == nil || tried[id] {
		return id, false
	}
	tried[id] = true
	if _, declared := o.contracts[id.name]; declared {
		return id, true
	}
	if original, listed := o.listed[id.name]; listed {
		return g.find(original, tried)
	}
	for _, e := range o.imports {
		if e.names == nil {
			if found, ok := g.find(nameID{e.file, id.name}, tried); ok {
				return found, true
			}
		}
	}
	return id, false
}
