package syntax

import "strings"

// resolver makes the one walk over a file: it indexes the nodes by kind, sets
// their owners, and binds each name to its declaration.
type resolver struct {
	file    *File
	members *scope
	lineage []*Node

	locals map[string]*Node
	// shadowed undoes declarations, and marks says where each open scope starts in it.
	shadowed []shadowing
	marks    []int
	// hoisted holds all of a function's variables so far. Solidity 0.4 scopes them
	// to the function, so it is nil for a file that asks for a later version.
	hoisted map[string]*Node
}

type shadowing struct {
	name     string
	previous *Node
}

func (f *File) resolve() {
	f.scopes = map[*Node]*scope{}
	r := resolver{file: f, members: f.scopeOf(f.Root), locals: map[string]*Node{}}
	for n := f.Root; n != nil; {
		if r.enter(n); n.first != nil {
			n = n.first
			continue
		}
		for ; n != nil; n = n.Parent {
			if r.exit(n); n.next != nil {
				n = n.next
				break
			}
		}
	}
}

func opensScope(n *Node) bool {
	switch n.Kind {
	case Function, Modifier, Block, For, Clause, YulFor, YulFunction:
		return true
	case YulBlock:
		return n.Role != Init // What a loop declares first lasts through the loop.
	}
	return false
}

func (r *resolver) enter(n *Node) {
	r.file.byKind[n.Kind] = append(r.file.byKind[n.Kind], n)
	if n.Owner = n.Parent; n.Parent != nil && n.Parent.Kind.IsExpression() {
		n.Owner = n.Parent.Owner
	}
	if opensScope(n) {
		r.marks = append(r.marks, len(r.shadowed))
	}
	switch n.Kind {
	case Ident:
		r.bind(n, r.lookup(n))
	case YulName:
		r.bindYul(n)
	case Contract:
		r.lineage = r.file.Lineage(n)
	case Function, Modifier, Clause, YulFunction:
		// Results too are in scope from the start: a modifier's arguments may name them.
		r.declare(n, Parameter)
		r.declare(n, Result)
	case Pragma:
		if n.Name == "solidity" && strings.HasPrefix(strings.TrimLeft(n.first.Name, "^~>=< "), "0.4") {
			r.hoisted = map[string]*Node{}
		}
	}
}

func (r *resolver) exit(n *Node) {
	switch n.Kind {
	case Declaration, YulLet:
		r.declare(n, Local)
	case Contract:
		r.lineage = nil
	case Function, Modifier:
		if len(r.hoisted) > 0 {
			r.hoisted = map[string]*Node{}
		}
	}
	if !opensScope(n) {
		return
	}
	mark := r.marks[len(r.marks)-1]
	for i := len(r.shadowed) - 1; i >= mark; i-- {
		r.locals[r.shadowed[i].name] = r.shadowed[i].previous
	}
	r.shadowed, r.marks = r.shadowed[:mark], r.marks[:len(r.marks)-1]
}

func (r *resolver) declare(owner *Node, role Role) {
	for variable := range owner.Children(role) {
		if variable.Name == "" {
			continue
		}
		r.shadowed = append(r.shadowed, shadowing{variable.Name, r.locals[variable.Name]})
		r.locals[variable.Name] = variable
		if r.hoisted != nil && variable.Kind == Variable {
			r.hoisted[variable.Name] = variable
		}
	}
}

func (r *resolver) lookup(n *Node) *Node {
	// In "Order memory Order", the type is not the variable.
	if decl := r.locals[n.Name]; decl != nil && n.Role != Type {
		return decl
	}
	// A contract's bases are named before its members exist.
	if n.Parent.Role != Base || n.Role != Callee {
		if decl := r.file.inherited(r.lineage, n.Name); decl != nil {
			return decl
		}
	}
	if decl := r.members.members[n.Name]; decl != nil {
		return decl
	}
	return r.hoisted[n.Name]
}

func (r *resolver) bind(n, decl *Node) {
	if n.Decl = decl; !decl.Has(Used) {
		for overload := range decl.Overloads() {
			overload.Flags |= Used
		}
	}
}

// bindYul also reads x_slot and x_offset, which is how x.slot was written before Solidity 0.7.
func (r *resolver) bindYul(n *Node) {
	whole := n.Name
	for _, suffix := range [...]string{"", "_slot", "_offset"} {
		if name, ok := strings.CutSuffix(whole, suffix); ok {
			n.Name = name
			if decl := r.lookup(n); decl != nil {
				r.bind(n, decl)
				return
			}
		}
	}
	n.Name = whole
}
