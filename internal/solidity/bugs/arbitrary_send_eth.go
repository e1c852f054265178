package bugs

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
)

var arbitrarySendEth = &Rule{
	ID: "arbitrary-send-eth", Severity: high,
	Summary: "Anyone can have the contract's ether sent to an account of their choosing.",
	Notes:   "It is silent when the amount comes from `msg.value` or from the caller's own account, and when the function keeps any book of who gets what.",
	Bad: `
function sweep(address payable to) external {
    to.transfer(address(this).balance);
}`,
	Good: `
address immutable owner = msg.sender;
function sweep(address payable to) external {
    require(msg.sender == owner);
    to.transfer(address(this).balance);
}`,
	Entry: func(p *Pass, t *flow.Trace) {
		const earned = flow.FromEther | flow.PickedBySender | flow.PickedByOrigin | flow.PickedByInput | flow.FromCall | flow.FromUnknown
		for s := range t.All(flow.Calls) {
			c := s.Call
			if c.Ether == nil || c.Kind == flow.Create || !c.Target.IsCallers() || c.Ether.Has(earned) || !p.affords(t) || !isOpen(t, s) {
				continue
			}
			if keepsBooks(t, s) || c.Target.Argument() != nil && isVetted(t, s, c.Target, false) {
				continue
			}
			p.reportStep(s, fmt.Sprintf("Anyone can call %s and have the contract's ether sent to an account that they pick. "+
				"Restrict who may call it, or pay only what the caller is owed", routineName(t.Routine)))
		}
	},
}

// keepsBooks reports whether a function does anything that may be the price of a payment, or the proof that it is owed.
func keepsBooks(t *flow.Trace, payment *flow.Step) bool {
	const personal = flow.PickedBySender | flow.PickedByOrigin | flow.PickedByInput
	return slices.ContainsFunc(t.Steps, func(s *flow.Step) bool {
		switch s.Kind {
		case flow.Write:
			return s.Place.Has(personal)
		case flow.Assume:
			return slices.ContainsFunc(flow.Tests(s.Value, s.Truth), func(test flow.Test) bool {
				isReceipt := anyWithin(test.A, func(v *flow.Value) bool { return v.Op == flow.Result && v.Step == payment })
				return !isReceipt && (test.Has(flow.FromEther) || test.Has(flow.FromState|flow.FromCall) && test.Has(personal) ||
					test.Op == "==" && test.Has(flow.FromInput) && test.Has(flow.FromState|flow.FromBlock))
			})
		case flow.Calls:
			return s != payment && !s.Call.Static && s.Call.Selector != 0 && s.Call.Selector != flow.TransferSelector && !s.Call.Target.IsCallers()
		}
		return false
	})
}
