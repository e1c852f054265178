package syntax

// index makes the one walk over a file: it lists the nodes by kind, and sets their owners.
func (f *File) index() {
	for n := range f.Root.Walk() {
		f.byKind[n.Kind] = append(f.byKind[n.Kind], n)
		if n.Owner = n.Parent; n.Parent != nil && n.Parent.Kind.IsExpression() {
			n.Owner = n.Parent.Owner
		}
	}
}
