package sema

import (
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// Reached lists the code that is compiled into a contract: its entry points, constructors, initial
// values and arguments to bases, and every function, modifier and constant that those lead to.
func (p *Program) Reached(contract *syntax.Node) []*syntax.Node {
	var reached []*syntax.Node
	seen := map[*syntax.Node]bool{nil: true}
	add := func(n *syntax.Node) {
		if !seen[n] {
			seen[n], reached = true, append(reached, n)
		}
	}
	for _, entry := range p.Entries(contract) {
		add(entry.Decl)
	}
	add(p.InheritedSpecial(contract, syntax.Fallback))
	add(p.InheritedSpecial(contract, syntax.Receive))
	for _, base := range p.Lineage(contract).Contracts {
		for member := base.First(); member != nil; member = member.Next() {
			if member.Role == syntax.Base || member.Has(syntax.Constructor) || member.Kind == syntax.Variable && !member.Has(syntax.Constant) {
				add(member)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		for n := range reached[i].Walk() {
			switch decl := p.refIfName(n); {
			case decl == nil:
			case decl.Has(syntax.Constant):
				add(decl)
			case decl.Kind == syntax.Modifier || decl.Kind == syntax.Function && (!isName(n) || p.isInternalFunction(n)):
				add(p.Target(contract, n))
			}
		}
	}
	return reached
}

func isName(n *syntax.Node) bool { return n.Kind == syntax.Ident || n.Kind == syntax.Member }

func (p *Program) refIfName(n *syntax.Node) *syntax.Node {
	if isName(n) || n.Kind == syntax.Unary || n.Kind == syntax.Binary {
		return p.Ref(n)
	}
	return nil
}

func (p *Program) isInternalFunction(name *syntax.Node) bool {
	return !IsPath(name) && p.TypeOf(name).Kind == Function && p.TypeOf(name).Func.Kind == Internal
}
