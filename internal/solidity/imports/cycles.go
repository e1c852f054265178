package imports

import "sync"

// cycles finds the cycles of imports, with Tarjan's search, as far as questions reach.
type cycles struct {
	mu    sync.Mutex
	nodes map[string]*cycleNode
	stack []*cycleNode
}

type cycleNode struct {
	file       string
	order, low int
	// head is the first file met of those that import each other. It is nil until they are all known.
	head *cycleNode
	// isTangled is true if the file leads to a cycle that a contract inherits across.
	isTangled bool
}

// OrderMatters reports whether the imports of file lead to a cycle that a contract inherits across.
// The compiler needs a base before its heir, and within a cycle the order of imports decides which comes first.
func (g *Graph) OrderMatters(file string) bool {
	g.cycles.mu.Lock()
	defer g.cycles.mu.Unlock()
	if g.cycles.nodes == nil {
		g.cycles.nodes = map[string]*cycleNode{}
	}
	return g.visit(g.identity(file)).isTangled
}

func (g *Graph) visit(file string) *cycleNode {
	c := &g.cycles
	if n := c.nodes[file]; n != nil {
		return n
	}
	n, bottom := &cycleNode{file: file, order: len(c.nodes), low: len(c.nodes)}, len(c.stack)
	c.nodes[file], c.stack = n, append(c.stack, n)
	if o := g.outline(file); o != nil {
		for _, e := range o.imports {
			next := g.visit(e.file)
			if n.isTangled = n.isTangled || next.isTangled; next.head == nil {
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
		member.isTangled = n.isTangled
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
