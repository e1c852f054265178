package sema

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// Parameters lists what a function, modifier, event, error or the getter of a variable takes.
func (p *Program) Parameters(decl *syntax.Node) []*Type {
	if decl.Kind == syntax.Variable {
		return p.Getter(decl).Func.Params
	}
	if t := p.DeclaredType(decl); t.Func != nil {
		return t.Func.Params
	}
	return nil
}

// SameParameters reports whether two declarations take the same types, memory and calldata counting as one.
// Types that are unknown are the same if they are spelt the same.
func (p *Program) SameParameters(a, b *syntax.Node) bool {
	if a.Kind != b.Kind && (a.Kind != syntax.Variable && a.Kind != syntax.Function || b.Kind != syntax.Variable && b.Kind != syntax.Function) {
		return false
	}
	first, second := p.Parameters(a), p.Parameters(b)
	if len(first) != len(second) {
		return false
	}
	x, y := a.Child(syntax.Parameter), b.Child(syntax.Parameter)
	for i := range first {
		if !first[i].inMemory().Equal(second[i].inMemory()) &&
			(first[i].Known() && second[i].Known() || x == nil || y == nil || x.Child(syntax.Type).Text() != y.Child(syntax.Type).Text()) {
			return false
		}
		if x != nil && y != nil {
			x, y = x.Next(), y.Next()
		}
	}
	return true
}

const unnamed = syntax.Fallback | syntax.Receive

// Counterpart returns the member of contract itself that decl would override, or that would override decl. It may be nil.
func (p *Program) Counterpart(contract, decl *syntax.Node) *syntax.Node {
	if decl.Has(unnamed) {
		return Special(contract, decl.Flags&unnamed)
	}
	for _, member := range p.Declared(contract, decl.Name) {
		if decl.Kind == syntax.Modifier && member.Kind == syntax.Modifier || CanOverride(member) && member.Kind != syntax.Modifier && p.SameParameters(member, decl) {
			return member
		}
	}
	return nil
}

// CanOverride reports whether a member of a contract takes part in overriding.
func CanOverride(member *syntax.Node) bool {
	return member.Kind == syntax.Modifier || member.Kind == syntax.Function && !member.Has(syntax.Constructor) ||
		member.Kind == syntax.Variable && member.Has(syntax.Public)
}

// Inherited lists the counterparts of decl that contract gets from its bases: the nearest on each path.
// For a member of contract, these are what it overrides.
func (p *Program) Inherited(contract, decl *syntax.Node) []*syntax.Node {
	lineage := p.Lineage(contract).Contracts
	if !slices.ContainsFunc(lineage[1:], func(base *syntax.Node) bool { return p.Counterpart(base, decl) != nil }) {
		return nil
	}
	var nearest []*syntax.Node
	seen := map[*syntax.Node]bool{nil: true, contract: true}
	for queue := p.Bases(contract); len(queue) > 0; queue = queue[1:] {
		if base := queue[0]; !seen[base] {
			seen[base] = true
			if member := p.Counterpart(base, decl); member != nil {
				nearest = append(nearest, member)
			} else {
				queue = append(queue, p.Bases(base)...)
			}
		}
	}
	return nearest
}

// Implementation returns what runs when code of a deployed contract calls a function or a modifier by its plain name.
func (p *Program) Implementation(contract, decl *syntax.Node) *syntax.Node {
	if decl.Has(syntax.Private|syntax.Constructor) || !p.Derives(contract, decl.Parent) {
		return decl
	}
	for _, base := range p.Lineage(contract).Contracts {
		if base == decl.Parent {
			break
		}
		if member := p.Counterpart(base, decl); member != nil {
			return member
		}
	}
	return decl
}

// Target returns the function or modifier that name runs in a deployed contract: it follows overrides
// for a plain name, and the linearization for super. Contract may be nil, as for a library's own code.
func (p *Program) Target(contract, name *syntax.Node) *syntax.Node {
	decl := p.Ref(name)
	if !decl.Is(syntax.Function) && !decl.Is(syntax.Modifier) {
		return nil
	}
	switch {
	case contract == nil || decl.Parent.Kind != syntax.Contract:
	case name.Kind == syntax.Ident:
		return p.Implementation(contract, decl)
	case name.Kind == syntax.Member && !IsPath(name) && p.TypeOf(name.Child(syntax.Operand)).IsSuper():
		lineage := p.Lineage(contract).Contracts
		if at := slices.Index(lineage, name.Enclosing(syntax.Contract)); at >= 0 {
			for _, base := range lineage[at+1:] {
				if member := p.Counterpart(base, decl); member.Child(syntax.Body) != nil {
					return member
				}
			}
		}
	}
	return decl
}
