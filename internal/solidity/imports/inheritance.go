package imports

import "slices"

// Inherits says whether bases, as file names them, or their ancestors have a member called name.
func (g *Graph) Inherits(file string, bases []string, name string) (yes, known bool) {
	ancestors, known := g.ancestors(file, bases)
	return slices.ContainsFunc(ancestors, func(id contractID) bool { return g.outline(id.file).contracts[id.name].members[name] }), known
}

// HeirHas reports whether some contract derives from file's contract and has, or inherits, a member called name.
func (g *Graph) HeirHas(file, contract, name string) bool {
	return slices.ContainsFunc(g.project().heirs[contractID{file, contract}], func(heir contractID) bool {
		has, _ := g.Inherits(heir.file, []string{heir.name}, name)
		return has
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

// OrderMatters reports whether the imports of file lead to a cycle that a contract inherits across.
// The compiler needs a base before its heir, and within a cycle the order of imports decides which comes first.
func (g *Graph) OrderMatters(file string) bool {
	for reached := range g.reachedFrom(file) {
		if g.isTangled(reached) {
			return true
		}
	}
	return false
}

// isTangled reports whether a contract of file derives from one in a file that imports it back.
func (g *Graph) isTangled(file string) bool {
	return once(&g.tangled, file, func() bool {
		for _, c := range g.outline(file).contracts {
			for _, name := range c.bases {
				if base, ok := g.find(contractID{file, name}, map[contractID]bool{}); ok && base.file != file && g.reachedFrom(base.file)[file] {
					return true
				}
			}
		}
		return false
	})
}

// reachedFrom holds file and all that it imports, however indirectly, as far as they can be read.
func (g *Graph) reachedFrom(file string) map[string]bool {
	return once(&g.closures, file, func() map[string]bool {
		reached := map[string]bool{}
		for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
			if o := g.outline(queue[0]); o != nil && !reached[queue[0]] {
				reached[queue[0]] = true
				for _, e := range o.imports {
					queue = append(queue, e.file)
				}
			}
		}
		return reached
	})
}
