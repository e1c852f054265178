package bugs

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// isOpen reports whether anyone can make a step happen, at any time.
func (p *Pass) isOpen(t *flow.Trace, s *flow.Step) bool {
	return t.Access(s) == flow.Open && !isBorrowedCode(t) && t.Avoiding(func(check *flow.Step) bool {
		return check.Kind == flow.Assume && check.Value.From == flow.FromState && check.Ensures(p.isWindow)
	}).Has(s)
}

// isWindow reports whether a test is for a flag that is set only while a function for known callers runs.
func (p *Pass) isWindow(test flow.Test) bool {
	if test.A.Op != flow.Load || !isFlag(test.A) || !test.IsAffirmed() || test.A.Var.Decl.Child(syntax.Value) != nil {
		return false
	}
	writes := p.contract.Writes(test.A.Var)
	return len(writes) > 1 && !slices.ContainsFunc(writes, func(set flow.Event) bool {
		isCleared := func(e flow.Event) bool { return e.Trace == set.Trace && e.Index > set.Index && e.Value.IsZero() }
		return !set.Value.IsZero() && (!slices.ContainsFunc(writes, isCleared) || set.Trace.Access(set.Step) < flow.Unclear)
	})
}

// isBorrowedCode reports whether a function keeps no state and refuses to run at its own address. Those who delegate to it guard it.
func isBorrowedCode(t *flow.Trace) bool {
	return len(t.Loads) > 0 && !t.Has(flow.Write) && !slices.ContainsFunc(t.Loads, func(load *flow.Value) bool { return !load.Var.IsImmutable() }) &&
		hasTest(t, flow.FromState, func(test flow.Test) bool { return test.A.IsThis() && test.Op == "!=" && test.B.Op == flow.Load })
}

// isVetted reports whether every way through a step checks a value of the caller's choosing against what the contract
// trusts. With trustsCaller, being the caller's own address will do.
func isVetted(t *flow.Trace, at *flow.Step, v *flow.Value, trustsCaller bool) bool {
	v = v.Bare()
	// The caller, or whom a trusted caller speaks for.
	if trustsCaller && v.Op == flow.Choice && v.Step != nil && (v.A.IsSender() || v.B.IsSender()) &&
		slices.ContainsFunc(t.Checks(), func(check flow.Check) bool { return check.Step.Prev == v.Step.Prev }) {
		return true
	}
	var alike []*flow.Value
	for option := range v.Options() {
		alike = append(alike, option)
		if option.Op == flow.Part && option.B != nil { // One loop may check the elements that another uses.
			alike = append(alike, option.A)
		}
	}
	mentions := func(other *flow.Value) bool { return slices.ContainsFunc(alike, other.Mentions) }
	vets := func(test flow.Test) bool {
		for _, side := range test.Sides() {
			a, b := side.A.Bare(), side.B.Bare()
			isAffirmed := side.IsAffirmed()
			switch {
			case a.Op == flow.Result && a.Step != nil:
				if c := a.Step.Call; isAffirmed && c.IsInquiry() && slices.ContainsFunc(c.Args, mentions) {
					return true
				}
			case !mentions(a) || a.Is(flow.Builtin, "length"):
			case a.Has(flow.FromState):
				if isAffirmed || a.Has(flow.PickedBySender) {
					return true
				}
			case side.Op == "==" && b.Argument() == nil && (trustsCaller || !b.IsSender()):
				return true
			}
		}
		return false
	}
	return !t.Avoiding(func(s *flow.Step) bool {
		if c := s.Call; c != nil && s != at && (c.Static && len(c.Results) == 0 || !c.Static && c.NamesSender() && !movesTokens(c)) {
			return !c.Target.IsCallers() && slices.ContainsFunc(c.Args, mentions)
		}
		return s.Ensures(vets)
	}).Has(at)
}

// chooser finds a function in which anyone can store an address of their choosing where v is read from, and give nothing for it.
func (p *Pass) chooser(v *flow.Value) *flow.Event {
	if v = v.Bare(); v.Op != flow.Load || len(v.A.Keys()) > 0 {
		return nil
	}
	for _, e := range p.contract.Writes(v.Var) {
		if e.Value.IsCallers() && !e.Trace.Routine.Has(syntax.Constructor) && p.affords(e.Trace) && p.isOpen(e.Trace, e.Step) &&
			!keepsBooks(e.Trace, e.Step) && !countsEther(e.Trace) && !isVetted(e.Trace, e.Step, e.Value, false) {
			return &e
		}
	}
	return nil
}

// anyStep reports whether some step of a kind is accepted.
func anyStep(t *flow.Trace, kind flow.Kind, accept func(*flow.Step) bool) bool {
	for s := range t.All(kind) {
		if accept(s) {
			return true
		}
	}
	return false
}

// anyWithin reports whether v, or something that it is worked out from, is accepted.
func anyWithin(v *flow.Value, accept func(*flow.Value) bool) bool {
	for inner := range flow.Within(v) {
		if accept(inner) {
			return true
		}
	}
	return false
}

// eachTest visits, both ways round, the tests in the conditions that depend on any of sources.
func eachTest(t *flow.Trace, sources flow.Source, visit func(*flow.Step, flow.Test)) {
	for _, s := range t.Steps {
		if s.Value.Has(sources) && (s.Kind == flow.Assume && !s.Implicit || s.Kind == flow.Exit && s.Value.Op == flow.Binary && s.Value.Type != nil && s.Value.Type.Kind == sema.Bool) {
			for _, test := range flow.Tests(s.Value, s.Truth || s.Kind == flow.Exit) {
				for _, side := range test.Sides() {
					visit(s, side)
				}
			}
		}
	}
}

// hasTest reports whether eachTest comes across one that is accepted.
func hasTest(t *flow.Trace, sources flow.Source, accept func(flow.Test) bool) (found bool) {
	eachTest(t, sources, func(_ *flow.Step, test flow.Test) { found = found || accept(test) })
	return found
}

// refusesEther reports whether a function tests that it is sent none.
func refusesEther(t *flow.Trace) bool {
	isNone := func(test flow.Test) bool {
		return test.A.Is(flow.Global, "msg.value") && test.B.IsZero() && (test.Op == "==" || test.Op == "<=")
	}
	paid := t.Avoiding(func(s *flow.Step) bool { return s.Value.Has(flow.FromEther) && s.Ensures(isNone) })
	return !anyStep(t, flow.Exit, paid.Has)
}

// isOwnBalance reports whether v is the ether or the tokens that the contract holds.
func isOwnBalance(v *flow.Value) bool {
	if v.Op == flow.Result && v.Step != nil {
		c := v.Step.Call
		return c.Selector == flow.BalanceOfSelector && len(c.Args) == 1 && c.Args[0].IsThis()
	}
	return v.Is(flow.Builtin, "balance") && v.Args[0].IsThis()
}
