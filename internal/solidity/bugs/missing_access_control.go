package bugs

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var missingAccessControl = &Rule{
	ID: "missing-access-control", Severity: high,
	Summary: "Anyone can write a variable that the contract's access checks rely on.",
	Notes: "It is silent for an initializer that runs once, for what callers set in their own name, such as approvals, " +
		"for an entry that is claimed only while it is free, for a title that goes to the highest bidder, and for a list that is open to everyone. A signer and a Merkle root count as such variables.",
	Bad: `
address owner = msg.sender;
modifier onlyOwner() { require(msg.sender == owner); _; }
function setOwner(address next) external { owner = next; }`,
	Good: `
address owner = msg.sender;
modifier onlyOwner() { require(msg.sender == owner); _; }
function setOwner(address next) external onlyOwner { owner = next; }`,
	Entry: func(p *Pass, t *flow.Trace) {
		if !t.Has(flow.Write) || len(p.facts().gates) == 0 {
			return
		}
		for s := range t.All(flow.Write) {
			for _, g := range p.facts().gates {
				if s.Place.Var.Holds(g.load.Var) && p.affords(t) && p.isOpen(t, s) && p.opens(t, s, g) {
					p.reportStep(s, fmt.Sprintf("Anyone can call %s and change `%s`, which decides who passes an access check. Restrict who may call it",
						routineName(t.Routine), g.load.Var), note{g.Step.Node, "the check that relies on it"})
				}
			}
		}
	},
}

// opens reports whether a write that anyone can make changes who passes a gate, in a way that is not theirs to decide.
func (p *Pass) opens(t *flow.Trace, write *flow.Step, g gate) bool {
	keys, checked := write.Place.Keys(), g.load.A.Keys()
	if len(keys) == 0 {
		if p.isWon(t, write) {
			return false
		}
		// Clearing a pending nominee, or handing over to the one that was named, takes nothing from anyone.
		return write.Value.Has(flow.FromInput|flow.FromSender|flow.FromOrigin) || write.Value.IsZero() && len(p.facts().gates) == 1 ||
			write.Value.Op == flow.Load && !t.Tests(write.Value.Var)
	}
	if len(checked) == 1 && checked[0].Op == flow.Carried && !g.IsList { // An array that is searched for the caller.
		return write.Value.IsCallers() && !countsEther(t) && !isEarned(t, write) && (!write.Value.IsSender() || p.isGranted(g, write))
	}
	isSelf := false
	for i, key := range keys {
		switch isMember := g.IsList && i < len(checked) && checked[i].Has(flow.FromSender|flow.FromOrigin|flow.FromSigner); {
		case key.Has(flow.FromSender | flow.FromOrigin):
			if isSelf = true; !isMember || key.Has(flow.FromInput) {
				return false // It is in the caller's own name.
			}
		case key.Op != flow.Const && key.Argument() == nil && !(isMember && key.Has(flow.FromInput)):
			return false // The entry is a new one.
		}
	}
	if p.isQuantity(g.load.Var) || isEarned(t, write) || !g.IsList && isRetired(t, write) {
		return false
	}
	if isSelf {
		return !write.Value.IsZero() && isGrant(write.Value) && p.isGranted(g, write)
	}
	return g.load.Type == nil || g.load.Type.Kind != sema.Integer || isGrant(write.Value)
}

// isGrant reports whether v is what lists an account: a flag, bits that are added to its own, or its place in a set.
func isGrant(v *flow.Value) bool {
	if v = v.Bare(); v.Is(flow.Binary, "|") && v.A.Op == flow.Load {
		v = v.B
	}
	return v.Op == flow.Const || v.Argument() != nil || v.Op == flow.Load && v.A.Name == "length"
}

// isQuantity reports whether a variable holds amounts or times, so that having an entry is no privilege.
func (p *Pass) isQuantity(v *flow.Var) bool {
	return slices.ContainsFunc(p.contract.Writes(v), func(e flow.Event) bool {
		written := e.Value.Bare()
		return written.Has(flow.FromEther|flow.FromBlock|flow.FromBalance) && written.Op != flow.Tuple ||
			(written.Is(flow.Binary, "+") || written.Is(flow.Binary, "-")) && anyWithin(written, func(part *flow.Value) bool { return part.Op == flow.Load && part.Var == v })
	})
}

// isEarned reports whether a function asks for something in return for an entry, or gives it out only while it is free.
func isEarned(t *flow.Trace, write *flow.Step) bool {
	keys := write.Place.Keys()
	return anyStep(t, flow.Calls, mayCharge) ||
		!t.Avoiding(func(s *flow.Step) bool {
			if s.Kind != flow.Assume || s.Implicit {
				return false
			}
			return s.Value.Has(flow.FromEther) || slices.ContainsFunc(flow.Tests(s.Value, s.Truth), func(test flow.Test) bool {
				return anyWithin(test.A, func(v *flow.Value) bool {
					if v.Op != flow.Load {
						return false
					}
					// Seeing that an account is not listed yet does not make listing it right.
					isSameEntry := slices.ContainsFunc(v.A.Keys(), func(key *flow.Value) bool { return flow.Same(key, keys[0]) })
					return isSameEntry && write.Value.Op != flow.Const && write.Value.Has(flow.FromSender|flow.FromInput) && (test.Op == "==" && test.B.IsZero() || v.Var != write.Place.Var && test.Op != "!=") ||
						v.Var.Root() != write.Place.Var.Root() && v.Has(flow.PickedBySender)
				})
			})
		}).Has(write)
}

// isRetired reports whether an entry is cleared on a condition that is its own, as an order is once it has expired.
func isRetired(t *flow.Trace, write *flow.Step) bool {
	key := write.Place.Keys()[0]
	return write.Value.IsZero() && hasTest(t, flow.PickedByInput, func(test flow.Test) bool {
		return !test.B.IsZero() && anyWithin(test.A, func(v *flow.Value) bool { return v.Op == flow.Place && flow.Same(v.B, key) })
	})
}

// mayCharge reports whether a call may take something from the caller.
func mayCharge(s *flow.Step) bool {
	c := s.Call
	return c.Selector == flow.TransferFromSelector || !c.Static && c.Selector != flow.TransferSelector && c.NamesSender()
}

// isWon reports whether callers compete for a title: by outbidding, or on some other condition if the contract's creator does not hold it.
func (p *Pass) isWon(t *flow.Trace, write *flow.Step) bool {
	requires := func(sources, and flow.Source) bool {
		return !t.Avoiding(func(s *flow.Step) bool {
			return s.Kind == flow.Assume && !s.Implicit && s.Value.Has(sources) && s.Value.Has(and)
		}).Has(write)
	}
	const effort = flow.FromEther | flow.FromBalance | flow.PickedBySender
	v := write.Place.Var
	isInherited := v.Decl.Child(syntax.Value) != nil || slices.ContainsFunc(p.contract.Writes(v), func(e flow.Event) bool { return e.Trace.Routine.Has(syntax.Constructor) })
	return hasTest(t, flow.FromEther, func(test flow.Test) bool {
		return test.A.Has(flow.FromEther) && test.B.Has(flow.FromState) && !test.A.Has(flow.FromState)
	}) ||
		!isInherited && (requires(effort, effort) || write.Value.IsSender() && requires(flow.FromInput, flow.FromState|flow.FromBlock) ||
			anyStep(t, flow.Calls, mayCharge))
}

// isGranted reports whether the contract's creator, or someone it trusts, gives out the rank that a write takes.
func (p *Pass) isGranted(g gate, write *flow.Step) bool {
	return slices.ContainsFunc(p.contract.Writes(g.load.Var), func(e flow.Event) bool {
		isSameRank := write.Value.Op != flow.Const || isFlag(g.load) || flow.Same(e.Value, write.Value)
		return isSameRank && !e.Value.IsZero() && (e.Trace.Routine.Has(syntax.Constructor) || !e.Place.Has(flow.PickedBySender) && e.Trace.Access(e.Step) == flow.Restricted)
	})
}
