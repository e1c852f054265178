package rules

import "github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"

var checkSendResult = &Rule{
	ID:          "check-send-result",
	Category:    security,
	Recommended: true,
	Summary:     "Check what `send` returns: it reports failure with `false` and does not revert.",
	Notes:       "A result that is returned, passed on, or stored and then read counts as checked. A `send` with three or more arguments is taken for ERC-777's.",
	Bad: `function pay(address payable to) {
    to.send(1);
}`,
	Good: `function pay(address payable to) {
    if (!to.send(1)) revert PaymentFailed();
}`,
	Run: func(p *Pass) {
		for _, method := range p.All(syntax.Member) {
			if method.Name != "send" {
				continue
			}
			if call := callOf(method); call != nil && call.Count(syntax.Argument) < 3 && p.mayReturnValue(method) &&
				(isDropped(call) || isStoredUnread(call)) {
				p.Report(method, "Check the result of send; it returns false on failure")
			}
		}
	},
}

func (p *Pass) mayReturnValue(method *syntax.Node) bool {
	target := p.Target(method)
	return target == nil || target.Child(syntax.Result) != nil
}

func isStoredUnread(value *syntax.Node) bool {
	return value.Parent.Kind == syntax.Declaration && !value.Parent.Child(syntax.Local).Has(syntax.Used)
}
