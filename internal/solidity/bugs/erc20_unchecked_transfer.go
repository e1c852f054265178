package bugs

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var erc20UncheckedTransfer = &Rule{
	ID: "erc20-unchecked-transfer", Severity: high, Slither: []string{"unchecked-transfer"},
	Summary: "Nothing looks at the boolean that a token's transfer returns.",
	Notes:   "It is silent when the token's own code is known, cannot be overridden, and returns only `true`.",
	Bad: `
function deposit(IERC20 token, uint256 amount) external {
    token.transferFrom(msg.sender, address(this), amount);
}`,
	Good: `
function deposit(IERC20 token, uint256 amount) external {
    require(token.transferFrom(msg.sender, address(this), amount));
}`,
	Trace: func(p *Pass, t *flow.Trace) {
		for s := range t.All(flow.Calls) {
			if c := s.Call; isTokenTransfer(c) && !t.Needs(c.Results[0]) && !p.cannotRefuse(c) {
				p.reportDropped(s, fmt.Sprintf("Some tokens return false from `%s` instead of reverting, and that failure goes unnoticed here. "+
					"Check the result, best with a safe-transfer library, which also copes with tokens that return nothing", c.Decl.Name))
			}
		}
	},
}

func isTokenTransfer(c *flow.Call) bool {
	return c.Kind == flow.Typed && (c.Selector == flow.TransferSelector || c.Selector == flow.TransferFromSelector) &&
		len(c.Results) == 1 && c.Results[0].Type.Kind == sema.Bool
}

// cannotRefuse reports whether a call goes to a particular token whose function returns nothing but true.
func (p *Pass) cannotRefuse(c *flow.Call) bool {
	token := c.Target.Type
	if c.Target.IsThis() {
		token = p.DeclaredType(p.contract.Decl).Elem
	}
	if c.Decl.Child(syntax.Body) == nil || c.Target.IsCallers() || token == nil || token.Kind != sema.Contract || token.Decl.Has(syntax.Abstract) ||
		token.Decl == c.Decl.Parent && (c.Decl.Has(syntax.Virtual) || !c.Target.IsThis() && len(c.Decl.File.Within(c.Decl, syntax.Return)) == 0) {
		return false
	}
	return !slices.ContainsFunc(c.Decl.File.Within(c.Decl, syntax.Return), func(n *syntax.Node) bool { return !n.First().Named(syntax.Bool, "true") })
}
