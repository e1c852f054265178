package syntax

import "slices"

// index makes the one walk over a file: it lists the nodes by kind, and sets their owners.
func (f *File) index() {
	var counts [kindCount]int // These include the nodes that the parser dropped.
	for id := range f.used {
		counts[f.Node(id).Kind]++
	}
	room := slices.Grow(f.indexed, f.used)[:f.used]
	f.indexed = room
	for kind, count := range counts {
		f.byKind[kind], room = room[:0:count], room[count:]
	}
	for n := range f.Root.Walk() {
		f.byKind[n.Kind] = append(f.byKind[n.Kind], n)
		if n.Owner = n.Parent; n.Parent != nil && n.Parent.Kind.IsExpression() {
			n.Owner = n.Parent.Owner
		}
	}
}
