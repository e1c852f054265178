package sema

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// CallKind says what calling a function does.
type CallKind uint8

// The kinds of call.
const (
	Internal CallKind = iota
	External
	// Delegated is a public or external function of a library.
	Delegated
	// Declaration is a function named through its contract, as for its selector. It cannot be called.
	Declaration
	Event
	Error
	// Creation is new C.
	Creation
	// Construction makes a struct.
	Construction
	// Builtin is the rest, which Name tells apart.
	Builtin
)

// Mutability is what a function may do, least first.
type Mutability uint8

// The mutabilities.
const (
	Pure Mutability = iota
	View
	NonPayable
	Payable
)

func (m Mutability) String() string { return [...]string{"pure", "view", "nonpayable", "payable"}[m] }

// MutabilityOf reads the keywords of a function or a function type.
func MutabilityOf(n *syntax.Node) Mutability {
	switch {
	case n.Has(syntax.Pure):
		return Pure
	case n.Has(syntax.View | syntax.Constant):
		return View
	case n.Has(syntax.Payable):
		return Payable
	}
	return NonPayable
}

// Signature describes something that can be called.
type Signature struct {
	Kind       CallKind
	Mutability Mutability
	// Name is that of a built-in: "require", "abi.encode", "address.call", "array.push", "new", "wrap", and so on.
	Name string
	// Params starts with the value before the dot if Bound is true.
	Params, Results []*Type
	Bound           bool
	// Variadic is true for a built-in that takes any arguments.
	Variadic bool
	// Options lists those of value, gas and salt that are set.
	Options []string
	// Decl is the function, variable, event, error or struct that is called, or the constructor. It may be nil.
	Decl *syntax.Node
}

// Arguments lists the types of what a caller puts between the parentheses.
func (s *Signature) Arguments() []*Type {
	if s.Bound {
		return s.Params[1:]
	}
	return s.Params
}

// Labels lists the declarations that named arguments refer to, in the order of Arguments. It may be shorter.
func (s *Signature) Labels() []*syntax.Node {
	var labels []*syntax.Node
	switch {
	case s.Kind == Construction:
		labels = slices.Collect(s.Decl.Children(syntax.Field))
	case s.Decl.Is(syntax.Variable):
		for t := s.Decl.Child(syntax.Type); t.Is(syntax.Mapping); t = t.Child(syntax.Right).Child(syntax.Type) {
			labels = append(labels, t.Child(syntax.Left))
		}
	default:
		labels = slices.Collect(s.Decl.Children(syntax.Parameter))
	}
	if s.Bound && len(labels) > 0 {
		return labels[1:]
	}
	return labels
}

// IsLowLevelCall reports whether s is call, callcode, delegatecall or staticcall of an address.
func (s *Signature) IsLowLevelCall() bool {
	switch s.Name {
	case "address.call", "address.callcode", "address.delegatecall", "address.staticcall":
		return true
	}
	return false
}

func (s *Signature) sameShape(other *Signature) bool {
	return s.Kind == other.Kind && s.Name == other.Name && s.Bound == other.Bound && slices.Equal(s.Options, other.Options) &&
		equalTypes(s.Params, other.Params) && equalTypes(s.Results, other.Results)
}

func functionType(s Signature) *Type { return &Type{Kind: Function, Func: &s} }

// calledAs is the function as it is seen from outside its contract.
func (s Signature) calledAs(kind CallKind) *Type {
	if s.Kind, s.Mutability = kind, MutabilityOf(s.Decl); kind != Declaration {
		s.Params, s.Results = allInMemory(s.Params), allInMemory(s.Results)
	}
	return functionType(s)
}

func allInMemory(types []*Type) []*Type {
	if !slices.ContainsFunc(types, func(t *Type) bool { return t.Location == syntax.Calldata }) {
		return types
	}
	moved := make([]*Type, len(types))
	for i, t := range types {
		moved[i] = t.inMemory()
	}
	return moved
}

// IsCallableOutside reports whether a member of a contract is public or external.
func IsCallableOutside(member *syntax.Node) bool {
	if member.Kind == syntax.Variable {
		return member.Has(syntax.Public)
	}
	// Before Solidity 0.5, a function with no visibility was public.
	return member.Kind == syntax.Function && member.Parent.Kind == syntax.Contract &&
		!member.Has(syntax.Internal|syntax.Private|syntax.Constructor)
}

// Getter is the function that a public state variable has.
func (p *Program) Getter(variable *syntax.Node) *Type {
	s := Signature{Kind: External, Mutability: View, Decl: variable}
	t := p.DeclaredType(variable)
	for ; t.Kind == Mapping || t.Kind == Array; t = t.Elem {
		if t.Kind == Mapping {
			s.Params = append(s.Params, t.Key)
		} else {
			s.Params = append(s.Params, Uint256)
		}
	}
	switch t.Kind {
	case UnknownKind:
		// It may be a mapping, so not even the number of parameters is known.
		s.Variadic, s.Results = true, []*Type{Unknown}
	case Struct:
		for _, field := range p.GetterFields(t.Decl) {
			s.Results = append(s.Results, p.DeclaredType(field).At(syntax.Memory, true))
		}
		s.Variadic = !AllKnown(s.Results)
	default:
		s.Results = []*Type{t.At(syntax.Memory, true)}
	}
	return functionType(s)
}

// GetterFields lists the fields of a struct that a getter returns.
func (p *Program) GetterFields(decl *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Collect(decl.Children(syntax.Field)), func(field *syntax.Node) bool {
		kind := field.Child(syntax.Type).Kind
		return kind == syntax.Mapping || kind == syntax.ArrayType
	})
}

// ExternalType is the type of a public or external member of a contract, as another contract sees it.
func (p *Program) ExternalType(member *syntax.Node) *Type {
	if member.Kind == syntax.Variable {
		return p.Getter(member)
	}
	if t := p.DeclaredType(member); t.Kind == Function {
		return t.Func.calledAs(External)
	}
	return Unknown
}

// throughName is the type of a member that is named through its contract or library.
func (p *Program) throughName(member *syntax.Node) *Type {
	t := p.DeclaredType(member)
	switch {
	case member.Kind != syntax.Function || t.Kind != Function || member.Parent.Kind != syntax.Contract:
		return t
	case !member.Parent.Has(syntax.Library):
		return t.Func.calledAs(Declaration)
	case IsCallableOutside(member):
		return t.Func.calledAs(Delegated)
	}
	return t
}
