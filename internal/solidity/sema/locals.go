package sema

import (
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// Local returns the parameter, local variable or assembly declaration that an Ident,
// YulName or YulCall means, or that a YulVariable hides. It may be nil, and never reads another file.
func (p *Program) Local(n *syntax.Node) *syntax.Node {
	if n.Owner == nil || n.Owner.Kind == syntax.Variable && IsMember(n.Owner) {
		return nil
	}
	u := p.tables(n)
	if !u.localsBound {
		u.localsBound = true
		u.bindLocals()
	}
	if decl := u.refs[n.ID()]; decl != nil && IsLocal(decl) {
		return decl
	}
	return nil
}

// IsMember reports whether a file or a contract declares n.
func IsMember(n *syntax.Node) bool {
	return n.Parent.Is(syntax.Contract) || n.Parent.Is(syntax.SourceUnit)
}

// IsLocal reports whether a function or a modifier declares n, as a parameter, a result or in its body.
func IsLocal(n *syntax.Node) bool {
	return n.Kind == syntax.YulVariable || n.Kind == syntax.YulFunction ||
		n.Kind == syntax.Variable && n.Role != syntax.Item && n.Role != syntax.Field
}

// binder ties names to the local declarations around them.
type binder struct {
	unit   *Unit
	locals map[string]*syntax.Node
	// shadowed undoes declarations, and marks says where each open scope starts in it.
	shadowed []shadowing
	marks    []int
	// Solidity 0.4 scopes a variable to its whole function. If the file allows
	// that version, hoisted holds the variables of the current one.
	hoisted map[string]*syntax.Node
}

type shadowing struct {
	name     string
	previous *syntax.Node
}

func (u *Unit) bindLocals() {
	b := binder{unit: u, locals: map[string]*syntax.Node{}}
	for _, routines := range [...][]*syntax.Node{u.All(syntax.Function), u.All(syntax.Modifier)} {
		for _, routine := range routines {
			b.bind(routine)
		}
	}
}

func (b *binder) bind(routine *syntax.Node) {
	if b.unit.MayPredate(v050) {
		b.hoisted = map[string]*syntax.Node{}
		for _, variable := range b.unit.Within(routine, syntax.Variable) {
			if variable.Role == syntax.Local {
				b.hoisted[variable.Name] = variable
			}
		}
	}
	for n := routine; ; {
		if b.enter(n); n.First() != nil {
			n = n.First()
			continue
		}
		for b.exit(n); n != routine && n.Next() == nil; b.exit(n) {
			n = n.Parent
		}
		if n == routine {
			return
		}
		n = n.Next()
	}
}

func opensScope(n *syntax.Node) bool {
	switch n.Kind {
	case syntax.Function, syntax.Modifier, syntax.Block, syntax.For, syntax.Clause, syntax.YulFor, syntax.YulFunction:
		return true
	case syntax.YulBlock:
		return n.Role != syntax.Init // What a loop declares first lasts through the loop.
	}
	return false
}

func (b *binder) enter(n *syntax.Node) {
	if opensScope(n) {
		b.marks = append(b.marks, len(b.shadowed))
	}
	switch n.Kind {
	case syntax.Ident:
		// In "Order memory Order", the type is not the variable.
		if !IsPath(n) {
			b.use(n, n.Name)
		}
	case syntax.YulName:
		if !b.use(n, n.Name) && b.unit.MayPredate(v070) {
			b.use(n, withoutOldSuffix(n.Name))
		}
	case syntax.YulCall:
		if len(b.unit.All(syntax.YulFunction)) > 0 && b.locals[n.Name].Is(syntax.YulFunction) {
			b.use(n, n.Name)
		}
	case syntax.Function, syntax.Modifier, syntax.Clause, syntax.YulFunction:
		// Results too are in scope from the start: a modifier's arguments may name them.
		b.declareAll(n, syntax.Parameter)
		b.declareAll(n, syntax.Result)
	case syntax.YulBlock:
		for item := n.First(); item != nil; item = item.Next() {
			if item.Kind == syntax.YulFunction {
				b.declare(item)
			}
		}
	}
}

// withoutOldSuffix reads x_slot and x_offset, which is how x.slot was written before Solidity 0.7.
func withoutOldSuffix(name string) string {
	if variable, ok := strings.CutSuffix(name, "_slot"); ok {
		return variable
	}
	return strings.TrimSuffix(name, "_offset")
}

func (b *binder) use(n *syntax.Node, name string) bool {
	decl := b.locals[name]
	if later := b.hoisted[name]; decl == nil && later != nil {
		if !b.unit.Predates(v050) {
			if b.unit.hoisted == nil {
				b.unit.hoisted = map[*syntax.Node]*syntax.Node{}
			}
			b.unit.hoisted[n] = later
			return true
		}
		decl = later
	}
	if decl != nil {
		b.unit.refs[n.ID()] = decl
	}
	return decl != nil
}

func (b *binder) exit(n *syntax.Node) {
	if n.Kind == syntax.Declaration || n.Kind == syntax.YulLet {
		b.declareAll(n, syntax.Local)
	}
	if !opensScope(n) {
		return
	}
	mark := b.marks[len(b.marks)-1]
	for i := len(b.shadowed) - 1; i >= mark; i-- {
		b.locals[b.shadowed[i].name] = b.shadowed[i].previous
	}
	b.shadowed, b.marks = b.shadowed[:mark], b.marks[:len(b.marks)-1]
}

func (b *binder) declareAll(owner *syntax.Node, role syntax.Role) {
	for variable := range owner.Children(role) {
		b.declare(variable)
	}
}

func (b *binder) declare(decl *syntax.Node) {
	if decl.Name != "" {
		if decl.Kind == syntax.YulVariable {
			b.unit.refs[decl.ID()] = b.locals[decl.Name]
		}
		b.shadowed = append(b.shadowed, shadowing{decl.Name, b.locals[decl.Name]})
		b.locals[decl.Name] = decl
	}
}
