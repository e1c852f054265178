package rules

import "github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"

var noUnusedVars = &Rule{
	ID:          "no-unused-vars",
	Category:    bestPractices,
	Recommended: true,
	Summary:     "Remove local variables and parameters that are never used.",
	Option: &Option{
		Default: `{"validateParameters": true}`,
		Help:    "With `validateParameters` false, only local variables are checked.",
		parse:   parseKey("validateParameters", parseBool),
	},
	Notes: "To keep a parameter that an interface requires, leave out its name. Functions with an empty body are not checked.",
	Bad:   `function fee(uint256 amount) pure returns (uint256) { return 30; }`,
	Good:  `function fee(uint256) pure returns (uint256) { return 30; }`,
	Run: func(p *Pass) {
		for _, variables := range [...][]*syntax.Node{p.All(syntax.Variable), p.All(syntax.YulVariable)} {
			for _, variable := range variables {
				switch owner := variable.Parent; {
				case variable.Has(syntax.Used) || variable.Name == "":
				case variable.Role == syntax.Local:
					p.Report(variable, "Remove the unused variable "+variable.Name)
				case variable.Role == syntax.Parameter && (owner.Kind == syntax.Function || owner.Kind == syntax.Modifier) &&
					owner.Child(syntax.Body).Child(syntax.Item) != nil && p.option.(bool):
					p.Report(variable, "Remove the unused parameter "+variable.Name+", or just its name")
				}
			}
		}
	},
}
