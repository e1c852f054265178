package imports

import (
	"slices"
	"sync"
)

// cycles finds the cycles of imports, with Tarjan's search, as far as questions reach.
type cycles struct {
	mu    sync.Mutex
	nodes map[string]*cycleNode
	stack []*cycleNode
	// declarers names up to two of the files met so far that declare each name, at their top or in a contract.
	declarers map[string][]string
	// complete says of a contract whether all its ancestors are known.
	complete map[nameID]bool
}

type cycleNode struct {
	file       string
	order, low int
	// head is the first file met of those that import each other. It is nil until they are all known.
	head *cycleNode
	// isTangled is true if the file leads to a cycle that a contract inherits across.
	isTangled bool
	// isOpen is true if the file leads to one that nothing is known of.
	isOpen bool
}

// OrderMatters reports whether the imports of file lead to a cycle that a contract inherits across.
// The compiler needs a base before its heir, and within a cycle the order of imports decides which comes first.
func (g *Graph) OrderMatters(file string) bool {
	reach, _ := g.explore(g.identity(file), "")
	return reach.isTangled
}

// explore follows the imports of file. If mayDeclare is false, no other file that they lead to declares name.
func (g *Graph) explore(file, name string) (reach cycleNode, mayDeclare bool) {
	g.cycles.mu.Lock()
	defer g.cycles.mu.Unlock()
	if g.cycles.nodes == nil {
		g.cycles.nodes, g.cycles.declarers, g.cycles.complete = map[string]*cycleNode{}, map[string][]string{}, map[nameID]bool{}
	}
	reach = *g.visit(file)
	return reach, slices.ContainsFunc(g.cycles.declarers[name], func(declarer string) bool { return declarer != file })
}

func (c *cycles) noteDeclarer(file string, names map[string]bool) {
	for name := range names {
		if known := c.declarers[name]; len(known) < 2 && !slices.Contains(known, file) {
			c.declarers[name] = append(known, file)
		}
	}
}

func (g *Graph) visit(file string) *cycleNode {
	c := &g.cycles
	if n := c.nodes[file]; n != nil {
		return n
	}
	n, bottom := &cycleNode{file: file, order: len(c.nodes), low: len(c.nodes)}, len(c.stack)
	c.nodes[file], c.stack = n, append(c.stack, n)
	if o := g.outline(file); o == nil {
		n.isOpen = true
	} else {
		c.noteDeclarer(file, o.declares)
		for _, declared := range o.contracts {
			c.noteDeclarer(file, declared.members)
		}
		for _, e := range o.imports {
			next := g.visit(e.file)
			n.isTangled, n.isOpen = n.isTangled || next.isTangled, n.isOpen || next.isOpen
			if next.head == nil {
				n.low = min(n.low, next.low)
			}
		}
	}
	if n.low < n.order {
		return n
	}
	members := c.stack[bottom:]
	c.stack = c.stack[:bottom]
	for _, member := range members {
		member.head = n
	}
	for _, member := range members {
		n.isTangled = n.isTangled || len(members) > 1 && g.inheritsWithinCycle(member)
	}
	for _, member := range members {
		member.isTangled, member.isOpen = n.isTangled, n.isOpen
	}
	return n
}

func (g *Graph) inheritsWithinCycle(n *cycleNode) bool {
	for _, c := range g.outline(n.file).contracts {
		for _, name := range c.bases {
			if base, ok := g.find(nameID{n.file, name}, map[nameID]bool{}); ok && base.file != n.file && g.cycles.nodes[base.file].head == n.head {
				return true
			}
		}
	}
	return false
}
