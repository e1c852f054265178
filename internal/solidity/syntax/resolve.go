package syntax

import (
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/version"
)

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
	// Solidity 0.4 scopes a variable to its whole function. If the file allows
	// that version, hoisted holds the variables of the current one.
	hoisted         map[string]*Node
	mayBeOld, isOld bool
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
	// A contract's bases and layout are outside its scope.
	if r.lineage == nil && n.Role == Item && n.Parent.Is(Contract) {
		r.lineage = r.file.Lineage(n.Parent)
	}
	if opensScope(n) {
		r.marks = append(r.marks, len(r.shadowed))
	}
	switch n.Kind {
	case Ident:
		r.bind(n, r.lookup(n))
	case YulName:
		r.bindYul(n)
	case Function, Modifier, Clause, YulFunction:
		// Results too are in scope from the start: a modifier's arguments may name them.
		r.declare(n, Parameter)
		r.declare(n, Result)
		if r.mayBeOld && n.Parent.Kind == Contract {
			r.hoist(n)
		}
	case Pragma:
		if allowed, _ := version.Parse(n.first.Name); n.Name == "solidity" && len(allowed) > 0 {
			blockScopes := version.Of(0, 5, 0)
			r.mayBeOld, r.isOld = allowed.Min() < blockScopes, !allowed.Reaches(blockScopes)
		}
	}
}

func (r *resolver) hoist(function *Node) {
	r.hoisted = map[string]*Node{}
	for n := range function.Walk() {
		if n.Kind == Variable && n.Role == Local {
			r.hoisted[n.Name] = n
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
		r.hoisted = nil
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
	}
}

func (r *resolver) lookup(n *Node) *Node {
	// In "Order memory Order", the type is not the variable.
	if decl := r.locals[n.Name]; decl != nil && n.Role != Type {
		return decl
	}
	if decl := r.hoisted[n.Name]; decl != nil && r.isOld && n.Role != Type {
		return decl
	}
	if decl := r.file.inherited(r.lineage, n.Name, byPlainName); decl != nil {
		return decl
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
