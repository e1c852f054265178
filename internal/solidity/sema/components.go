package sema

// Components finds the cycles among files, with Tarjan's search, as far as it is asked to go. The zero value is ready.
type Components struct {
	// depths holds the place on the stack of each file that is open, and -1 for one that is done.
	depths map[*Unit]int
	stack  []*Unit
}

// Visit gives done each group of files that lead to each other and that start leads to, unless it
// has done so before. A file in no cycle is a group by itself. A group comes after those that it leads to.
func (c *Components) Visit(start *Unit, next func(*Unit) []*Unit, done func(cycle []*Unit)) {
	if c.depths == nil {
		c.depths = map[*Unit]int{}
	}
	if _, seen := c.depths[start]; !seen {
		c.visit(start, next, done)
	}
}

func (c *Components) visit(u *Unit, next func(*Unit) []*Unit, done func([]*Unit)) (lowest int) {
	depth := len(c.stack)
	c.depths[u], c.stack, lowest = depth, append(c.stack, u), depth
	for _, other := range next(u) {
		at, seen := c.depths[other]
		if !seen {
			at = c.visit(other, next, done)
		}
		if at >= 0 {
			lowest = min(lowest, at)
		}
	}
	if lowest < depth {
		return lowest
	}
	cycle := c.stack[depth:]
	for _, member := range cycle {
		c.depths[member] = -1
	}
	done(cycle)
	c.stack = c.stack[:depth]
	return -1
}
