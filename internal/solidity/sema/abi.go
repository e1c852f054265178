package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// ABIItem is one entry of a contract's ABI, in the compiler's JSON shape.
type ABIItem struct {
	Anonymous       *bool          `json:"anonymous,omitzero"`
	Inputs          []ABIParameter `json:"inputs,omitzero"`
	Name            string         `json:"name,omitzero"`
	Outputs         []ABIParameter `json:"outputs,omitzero"`
	StateMutability string         `json:"stateMutability,omitzero"`
	Type            string         `json:"type"`

	Decl *syntax.Node `json:"-"`
}

// ABIParameter is an input or an output of an ABIItem.
type ABIParameter struct {
	Components   []ABIParameter `json:"components,omitzero"`
	Indexed      *bool          `json:"indexed,omitzero"`
	InternalType string         `json:"internalType"`
	Name         string         `json:"name"`
	Type         string         `json:"type"`
}

// ABI describes a contract to its callers, sorted by type and name. It is
// not whole if an item had to be left out, or a base is unknown.
func (p *Program) ABI(contract *syntax.Node) (items []ABIItem, whole bool) {
	items, whole = []ABIItem{}, p.IsWhole(contract)
	add := func(decl *syntax.Node) {
		if decl == nil {
			return
		}
		if item, ok := p.abiItem(decl); ok {
			items = append(items, item)
		} else {
			whole = false
		}
	}
	for _, entry := range p.Entries(contract) {
		if !contract.Has(syntax.Library) || callableWithoutDelegation(p.ExternalType(entry.Decl)) {
			add(entry.Decl)
		}
	}
	if !contract.Has(syntax.Abstract) {
		add(Special(contract, syntax.Constructor))
	}
	add(p.InheritedSpecial(contract, syntax.Fallback))
	add(p.InheritedSpecial(contract, syntax.Receive))
	for _, decl := range p.EventsAndErrors(contract) {
		add(decl)
	}
	slices.SortStableFunc(items, func(a, b ABIItem) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name)) })
	return items, whole
}

func callableWithoutDelegation(function *Type) bool {
	return function.Kind != Function || function.Func.Mutability <= View &&
		!slices.ContainsFunc(slices.Concat(function.Func.Params, function.Func.Results), func(t *Type) bool { return t.In(syntax.Storage) })
}

// EventsAndErrors lists those that a contract declares or inherits, and those that its code raises.
func (p *Program) EventsAndErrors(contract *syntax.Node) []*syntax.Node {
	var all []*syntax.Node
	seen := map[*syntax.Node]bool{}
	add := func(decl *syntax.Node) {
		if (decl.Is(syntax.Event) || decl.Is(syntax.Error)) && !seen[decl] {
			seen[decl], all = true, append(all, decl)
		}
	}
	for _, base := range p.Lineage(contract).Contracts {
		for member := range base.Children(syntax.Item) {
			add(member)
		}
	}
	for _, code := range p.Reached(contract) {
		for _, call := range code.File.Within(code, syntax.Call) {
			if s := p.Callee(call); s != nil {
				add(s.Decl)
			}
		}
	}
	return all
}

func (p *Program) abiItem(decl *syntax.Node) (item ABIItem, ok bool) {
	t := p.DeclaredType(decl)
	if decl.Kind == syntax.Variable || decl.Kind == syntax.Function {
		t = p.ExternalType(decl)
	}
	if t.Kind != Function || t.Func.Variadic {
		return item, false
	}
	item = ABIItem{Decl: decl, StateMutability: t.Func.Mutability.String()}
	switch {
	case decl.Has(syntax.Fallback):
		item.Type = "fallback"
		return item, true
	case decl.Has(syntax.Receive):
		item.Type = "receive"
		return item, true
	case decl.Has(syntax.Constructor):
		item.Type = "constructor"
	case decl.Kind == syntax.Event:
		item = ABIItem{Decl: decl, Type: "event", Name: decl.Name, Anonymous: new(decl.Has(syntax.Anonymous))}
	case decl.Kind == syntax.Error:
		item = ABIItem{Decl: decl, Type: "error", Name: decl.Name}
	default:
		item.Type, item.Name = "function", decl.Name
	}
	inputs, outputs := p.abiNames(decl)
	if item.Inputs, ok = p.abiParameters(t.Func.Params, inputs, isLibraryFunction(decl)); ok && item.Type == "function" {
		item.Outputs, ok = p.abiParameters(t.Func.Results, outputs, isLibraryFunction(decl))
	}
	for i := 0; decl.Kind == syntax.Event && i < len(item.Inputs); i++ {
		item.Inputs[i].Indexed = new(inputs[i].Has(syntax.Indexed))
	}
	return item, ok
}

// abiNames lists the nodes that name the inputs and the outputs. A getter has nil for those with no name.
func (p *Program) abiNames(decl *syntax.Node) (inputs, outputs []*syntax.Node) {
	if decl.Kind != syntax.Variable {
		return slices.Collect(decl.Children(syntax.Parameter)), slices.Collect(decl.Children(syntax.Result))
	}
	var value *syntax.Node
	name := decl.Child(syntax.Type)
	for name.Kind == syntax.Mapping || name.Kind == syntax.ArrayType {
		if inputs = append(inputs, name.Child(syntax.Left)); name.Kind == syntax.Mapping {
			value = name.Child(syntax.Right)
			name = value
		}
		name = name.Child(syntax.Type)
	}
	if t := p.Denoted(name); t.Kind == Struct {
		return inputs, p.GetterFields(t.Decl)
	}
	return inputs, []*syntax.Node{value}
}

func (p *Program) abiParameters(types []*Type, names []*syntax.Node, inLibrary bool) ([]ABIParameter, bool) {
	parameters := make([]ABIParameter, len(types))
	for i, t := range types {
		parameter := ABIParameter{InternalType: t.Label(), Type: p.canonical(t, false, nil)}
		if parameter.Type == "" {
			return nil, false
		}
		if names[i] != nil {
			parameter.Name = names[i].Name
		}
		for t.Kind == Array {
			t = t.Elem
		}
		if t.Kind == Struct {
			parameter.Type = "tuple" + parameter.Type[strings.LastIndex(parameter.Type, ")")+1:]
			parameter.Components, _ = p.abiParameters(p.typesOf(t.Decl, syntax.Field), slices.Collect(t.Decl.Children(syntax.Field)), inLibrary)
		} else if inLibrary {
			parameter.Type = p.canonical(types[i], true, nil)
		}
		parameters[i] = parameter
	}
	return parameters, true
}

// MethodIdentifiers maps the signature of each entry point to its selector.
func (p *Program) MethodIdentifiers(contract *syntax.Node) map[string]string {
	identifiers := map[string]string{}
	for _, entry := range p.Entries(contract) {
		if entry.Signature != "" {
			identifiers[entry.Signature] = Selector(entry.Signature)
		}
	}
	return identifiers
}
