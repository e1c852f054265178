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
		"for an entry that is claimed only while it is free, for a title that goes to the highest bidder, and for a list that is open to everyone. " +
		"A signer and a Merkle root count as such variables.",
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
		case key.Op != flow.Const && key.Argument() == nil && (!isMember || !key.Has(flow.FromInput)):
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
	return anyStep(t, flow.Calls, mayCharge) ||
		!t.Avoiding(func(s *flow.Step) bool {
			if s.Kind != flow.Assume || s.Implicit {
				return false
			}
			return s.Value.Has(flow.FromEther) || slices.ContainsFunc(flow.Tests(s.Value, s.Truth), func(test flow.Test) bool {
				return anyWithin(test.A, func(v *flow.Value) bool { return v.Op == flow.Load && entitles(test, v, write) })
			})
		}).Has(write)
}

// entitles reports whether a test of something stored gives the caller a right to a write: they hold something else, or the entry is free.
func entitles(test flow.Test, stored *flow.Value, write *flow.Step) bool {
	if stored.Var.Root() != write.Place.Var.Root() && stored.Has(flow.PickedBySender) {
		return true
	}
	// Seeing that an account is not listed yet does not make listing it right.
	entry := write.Place.Keys()[0]
	return write.Value.Has(flow.FromSender|flow.FromInput) && slices.ContainsFunc(stored.A.Keys(), func(key *flow.Value) bool { return flow.Same(key, entry) }) &&
		(test.Op == "==" && test.B.IsZero() || stored.Var != write.Place.Var && test.Op != "!=")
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
	outbids := func(test flow.Test) bool {
		return test.A.Has(flow.FromEther) && !test.A.Has(flow.FromState) && test.B.Has(flow.FromState)
	}
	if hasTest(t, flow.FromEther, outbids) {
		return true
	}
	title, isAtBirth := write.Place.Var, func(e flow.Event) bool { return e.Trace.Routine.Has(syntax.Constructor) }
	if !write.Value.IsSender() || title.Decl.Child(syntax.Value) != nil || slices.ContainsFunc(p.contract.Writes(title), isAtBirth) {
		return false
	}
	return anyStep(t, flow.Calls, mayCharge) || !t.Avoiding(func(s *flow.Step) bool {
		isGuess := s.Value.Has(flow.FromInput) && s.Value.Has(flow.FromState|flow.FromBlock)
		return s.Kind == flow.Assume && !s.Implicit && (isGuess || s.Value.Has(flow.FromEther|flow.FromBalance|flow.PickedBySender))
	}).Has(write)
}

// isGranted reports whether the contract's creator, or someone it trusts, gives out the rank that a write takes.
func (p *Pass) isGranted(g gate, write *flow.Step) bool {
	return slices.ContainsFunc(p.contract.Writes(g.load.Var), func(e flow.Event) bool {
		isSameRank := write.Value.Op != flow.Const || isFlag(g.load) || flow.Same(e.Value, write.Value)
		return isSameRank && !e.Value.IsZero() && (e.Trace.Routine.Has(syntax.Constructor) || !e.Place.Has(flow.PickedBySender) && e.Trace.Access(e.Step) == flow.Restricted)
	})
}
