package bugs

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
)

var arbitrarySendEth = &Rule{
	ID: "arbitrary-send-eth", Severity: high,
	Summary: "Anyone can have the contract's ether sent to an account of their choosing.",
	Notes:   "It is silent when the amount comes from `msg.value` or from the caller's own account, when the function keeps any book of who gets what, and for a loan that must come back.",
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
			if c.Ether == nil || c.Kind == flow.Create || !p.affords(t) {
				continue
			}
			if choice := p.chooser(c.Target); choice != nil && !p.facts().isGate[c.Target.Bare().Var] && t.Lasting().Has(s) {
				p.reportStep(s, fmt.Sprintf("Anyone can call %s and change `%s`, where this ether goes. Restrict who may set it", routineName(choice.Trace.Routine), c.Target.Bare().Var),
					note{choice.Node, "anyone can choose it here"})
			}
			if !c.Target.IsCallers() || !p.isOpen(t, s) || !paysAnothersDue(t, s) && (c.Ether.Has(earned) || keepsBooks(t, s)) {
				continue
			}
			if !isLoan(t, s) && (c.Target.Argument() == nil || !isVetted(t, s, c.Target, false)) {
				p.reportStep(s, fmt.Sprintf("Anyone can call %s and have the contract's ether sent to an account that they pick. "+
					"Restrict who may call it, or pay only what the caller is owed", routineName(t.Routine)))
			}
		}
	},
}

// paysAnothersDue reports whether the caller names both whose balance is paid out and who gets it, and nothing else is asked.
func paysAnothersDue(t *flow.Trace, payment *flow.Step) bool {
	due := payment.Call.Ether.Bare()
	if due.Op != flow.Load || due.Has(flow.AboutSender) || len(due.A.Keys()) != 1 {
		return false
	}
	holder := due.A.Keys()[0].Bare()
	return holder.Op == flow.Input && holder.Type.Kind == sema.Address && !flow.Same(holder, payment.Call.Target) && !slices.ContainsFunc(t.Steps, func(s *flow.Step) bool {
		return s.Kind == flow.Calls && s != payment || s.Kind == flow.Write && s.Place.Has(flow.PickedBySender) || s.Kind == flow.Assume && s.Value.Has(flow.FromSender|flow.FromEther)
	}) && !hasTest(t, flow.FromState, func(test flow.Test) bool {
		return test.A.Has(flow.FromState) && !flow.Same(test.A, due)
	})
}

// isLoan reports whether the contract checks its balance after a payment.
func isLoan(t *flow.Trace, payment *flow.Step) bool {
	return hasTest(t, flow.FromBalance, func(test flow.Test) bool {
		return test.Op[0] != '<' && test.Op != "!=" && !test.B.IsZero() && isOwnBalance(test.A) && test.A.Step != nil && test.A.Step.Index >= payment.Index
	})
}
