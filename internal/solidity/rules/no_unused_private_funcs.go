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
			used := map[*syntax.Node]bool{}
			for _, use := range slices.Concat(p.Within(contract, syntax.Ident), p.Within(contract, syntax.Member)) {
				if decl := p.Member(contract, use.Name); decl.Is(syntax.Function) && (use.Kind == syntax.Member && mayMean(p.Target(use), decl) || use.Decl == decl) {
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
func mayMean(target, decl *syntax.Node) bool {
	return target == decl || target == nil && decl.Parent.Has(syntax.Library)
}

// markCandidates marks the overloads that use may refer to.
func markCandidates(used map[*syntax.Node]bool, decl, use *syntax.Node) {
	isCall := use.Kind == syntax.Ident && use.Role == syntax.Callee && use.Parent.Kind == syntax.Call
	for overload := range decl.Overloads() {
		if !used[overload] && (!isCall || decl.Decl == nil || accepts(overload, use.Parent)) {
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
		kind := parameter.Child(syntax.Type).Name
		isBytes := strings.HasPrefix(kind, "byte")
		fits := true
		switch argument.Kind {
		case syntax.Bool:
			fits = kind == "bool"
		case syntax.String, syntax.HexString:
			fits = kind == "string" || isBytes
		case syntax.Number:
			isHex := strings.HasPrefix(argument.Name, "0x")
			fits = strings.Contains(kind, "int") || strings.Contains(kind, "fixed") || (isHex || argument.Name == "0") && isBytes || isHex && kind == "address"
		}
		if argument = argument.Next(); !fits {
			return false
		}
	}
	return true
}
