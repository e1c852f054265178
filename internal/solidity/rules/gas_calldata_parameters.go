package rules

import "github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"

var gasCalldataParameters = &Rule{
	ID:          "gas-calldata-parameters",
	Category:    gas,
	Recommended: true,
	Summary:     "Take the read-only parameters of external functions as `calldata`, which saves a copy.",
	Notes:       "A parameter that is written to, or that assembly reads as a memory pointer, has to stay in `memory`.",
	Bad: `contract Batch {
    function size(uint256[] memory ids) external pure returns (uint256) { return ids.length; }
}`,
	Good: `contract Batch {
    function size(uint256[] calldata ids) external pure returns (uint256) { return ids.length; }
}`,
	Run: func(p *Pass) {
		for _, function := range p.All(syntax.Function) {
			if !function.Has(syntax.External) || function.Child(syntax.Body) == nil {
				continue
			}
			var needsMemory map[*syntax.Node]bool
			for parameter := range function.Children(syntax.Parameter) {
				if !parameter.Has(syntax.Memory) {
					continue
				}
				if needsMemory == nil {
					needsMemory = writtenOrPointedTo(function)
				}
				if !needsMemory[parameter] {
					p.Report(function, "Take "+describe(parameter)+" as calldata; it is only read")
				}
			}
		}
	},
}

func writtenOrPointedTo(function *syntax.Node) map[*syntax.Node]bool {
	variables := map[*syntax.Node]bool{}
	for n := range function.Walk() {
		if n.Kind == syntax.YulName {
			variables[n.Decl] = true
		}
		for _, root := range roots(changedBy(n)) {
			variables[root.Decl] = true
		}
	}
	return variables
}
