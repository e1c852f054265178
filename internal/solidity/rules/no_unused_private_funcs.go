package rules

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var noUnusedPrivateFuncs = &Rule{
	ID:       "no-unused-private-funcs",
	Category: bestPractices,
	Summary:  "Remove private functions that their contract never uses.",
	Notes:    "Overloads are told apart by the number of arguments and the kind of any literals.",
	Bad: `contract Vault {
    function _fee() private pure returns (uint256) { return 30; }
}`,
	Good: `contract Vault {
    function fee() external pure returns (uint256) { return _fee(); }
    function _fee() private pure returns (uint256) { return 30; }
}`,
	Run: func(p *Pass) {
		isPrivateFunction := func(n *syntax.Node) bool {
			return n.Kind == syntax.Function && n.Has(syntax.Private) && !n.Has(syntax.Constructor)
		}
		for _, contract := range p.All(syntax.Contract) {
			if !slices.ContainsFunc(p.Within(contract, syntax.Function), isPrivateFunction) {
				continue
			}
			used, tried := map[*syntax.Node]bool{}, map[string]bool{}
			for _, use := range slices.Concat(p.Within(contract, syntax.Ident), p.Within(contract, syntax.Member)) {
				decl := p.Member(contract, use.Name)
				if !decl.Is(syntax.Function) || !mayMean(p.Target(use), decl, use) {
					continue
				}
				if shape := shapeOf(use); !tried[shape] {
					tried[shape] = true
					markCandidates(used, decl, use)
				}
			}
			for member := range contract.Children(syntax.Item) {
				if isPrivateFunction(member) && !used[member] {
					p.Report(member, "Remove the unused private function "+member.Name)
				}
			}
		}
	},
}

// mayMean allows for an unknown target: "using for" can attach a private function to any type.
func mayMean(target, decl, use *syntax.Node) bool {
	return target == decl || target == nil && use.Kind == syntax.Member && decl.Parent.Has(syntax.Library)
}

func isPlainCall(use *syntax.Node) bool {
	return use.Kind == syntax.Ident && use.Role == syntax.Callee && use.Parent.Kind == syntax.Call
}

// shapeOf is the same for uses that fit the same overloads.
func shapeOf(use *syntax.Node) string {
	if !isPlainCall(use) {
		return use.Name
	}
	shape := []byte(use.Name + "(")
	for argument := range use.Parent.Children(syntax.Argument) {
		shape = append(shape, byte(literalSortOf(argument)))
	}
	return string(shape)
}

type literalSort uint8

const (
	noLiteral literalSort = iota
	boolLiteral
	textLiteral
	decimalLiteral
	// hexLiteral also stands for 0, which likewise converts to bytes.
	hexLiteral
)

func literalSortOf(n *syntax.Node) literalSort {
	switch {
	case n.Kind == syntax.Bool:
		return boolLiteral
	case n.Kind == syntax.String || n.Kind == syntax.HexString:
		return textLiteral
	case n.Kind != syntax.Number:
		return noLiteral
	case n.Name == "0" || strings.HasPrefix(n.Name, "0x"):
		return hexLiteral
	}
	return decimalLiteral
}

func (s literalSort) fits(typeName string) bool {
	isBytes := strings.HasPrefix(typeName, "byte")
	isNumber := strings.Contains(typeName, "int") || strings.Contains(typeName, "fixed")
	return [...]bool{
		noLiteral:      true,
		boolLiteral:    typeName == "bool",
		textLiteral:    typeName == "string" || isBytes,
		decimalLiteral: isNumber,
		hexLiteral:     isNumber || isBytes || typeName == "address",
	}[s]
}

// markCandidates marks the overloads that use may refer to.
func markCandidates(used map[*syntax.Node]bool, decl, use *syntax.Node) {
	for overload := range decl.Overloads() {
		if !isPlainCall(use) || decl.Decl == nil || accepts(overload, use.Parent) {
			used[overload] = true
		}
	}
}

func accepts(function, call *syntax.Node) bool {
	if function.Count(syntax.Parameter) != call.Count(syntax.Argument) {
		return false
	}
	argument := call.Child(syntax.Argument)
	for parameter := range function.Children(syntax.Parameter) {
		if !literalSortOf(argument).fits(parameter.Child(syntax.Type).Name) {
			return false
		}
		argument = argument.Next()
	}
	return true
}
