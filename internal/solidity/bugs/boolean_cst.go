package bugs

import (
	"fmt"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var booleanCst = &Rule{
	ID: "boolean-cst", Severity: medium,
	Summary: "true or false stands as a condition or beside && or ||, as is often left over from debugging.",
	Notes:   "`while (true)`, `require(false)` and comparisons with a boolean are left alone.",
	Bad: `
function isAllowed(uint256 age) external pure returns (bool) { return age >= 18 || true; }`,
	Good: `
function isAllowed(uint256 age) external pure returns (bool) { return age >= 18; }`,
	File: func(p *Pass) {
		for _, literal := range p.unit.All(syntax.Bool) {
			n := literal
			for n.Parent.Kind == syntax.Tuple && n.Parent.Unparen() == literal {
				n = n.Parent
			}
			if user := n.Parent; n.Role == syntax.Condition && (user.Kind == syntax.If || user.Kind == syntax.Conditional) || user.Named(syntax.Binary, "&&") || user.Named(syntax.Binary, "||") {
				p.report(literal, fmt.Sprintf("`%s` fixes this condition or adds nothing to it, so a check or a branch may be switched off. Restore the real condition, or remove the literal", literal.Name))
			}
		}
	},
}
