package flow

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
)

// Access says who can make something happen, from the least protected on.
type Access uint8

// The kinds of access.
const (
	// Open means anyone.
	Open Access = iota
	// Once means whoever comes first, as for an initializer.
	Once
	// Unclear means that it may be restricted: by a signature, a proof, another contract, or code that cannot be read.
	Unclear
	// Restricted means only callers that the contract knows.
	Restricted
)

// Check is a test of who the caller is.
type Check struct {
	Step *Step
	// Against is the address that the caller must have, or the Load that must list the caller.
	Against *Value
	// IsList is true in the second case.
	IsList bool
}

type access struct {
	// avoiding holds, for each kind of access, the steps that can be made to happen without a check of that kind or better.
	avoiding [Restricted + 1]Steps
	checks   []Check
}

// Access says who can make a step happen and last. One that is always undone counts as restricted.
func (t *Trace) Access(s *Step) Access {
	level := Open
	for level < Restricted && !t.guards().avoiding[level+1].Has(s) {
		level++
	}
	return level
}

// Checks lists the tests of who the caller is, also those that are one way of several to get in.
func (t *Trace) Checks() []Check { return t.guards().checks }

// Entrance says who can make the function do anything: change something, or if it cannot, return.
func (t *Trace) Entrance() Access {
	if len(t.Steps) == 0 {
		return Unclear
	}
	effects, exits, acts := Restricted, Restricted, false
	for _, s := range t.Steps {
		switch {
		case s.Kind == Write || s.Kind == Destroy || s.Kind == Calls && !s.Call.Static || s.Kind == Placeholder && s.Frame.Parent == nil:
			effects, acts = min(effects, t.Access(s)), true
		case s.Kind == Exit:
			exits = min(exits, t.Access(s))
		}
	}
	if acts {
		return effects
	}
	return exits
}

func (t *Trace) guards() *access {
	if t.access != nil {
		return t.access
	}
	t.access = &access{}
	levels := make([]Access, len(t.Steps))
	latches := t.latches()
	for i, s := range t.Steps {
		switch s.Kind {
		case Unknown:
			levels[i] = Unclear
		case Calls:
			if asksAboutSender(s.Call) {
				levels[i] = Unclear
			}
		case Assume:
			if s.Implicit {
				continue
			}
			l := logic[Access]{
				test: func(test Test) Access { return t.judge(s, test) }, unclear: Unclear, impossible: Restricted, fuel: logicFuel,
				both: func(a, b Access) Access { return max(a, b) }, either: func(a, b Access) Access { return min(a, b) },
			}
			if levels[i] = l.condition(s.Value, s.Truth); levels[i] == Open && len(latches) > 0 && tests(s, latches) {
				levels[i] = Once
			}
		}
	}
	for level := Once; level <= Restricted; level++ {
		t.access.avoiding[level] = t.Avoiding(func(s *Step) bool { return levels[s.Index] >= level })
	}
	return t.access
}

// asksAboutSender reports whether a call tells a contract that the caller did not choose who is calling, so that it may refuse.
func asksAboutSender(c *Call) bool {
	if c.Kind == Delegate {
		return !c.Target.IsCallers() && !c.Target.IsThis()
	}
	switch c.Selector {
	case TransferSelector, TransferFromSelector, BalanceOfSelector, PermitSelector:
		return false
	}
	return c.Kind != Create && !c.Target.IsCallers() && (slices.ContainsFunc(c.Args, (*Value).IsSender) || c.Static && len(c.Results) == 0)
}

func (t *Trace) judge(s *Step, test Test) Access {
	if test.Has(FromUnknown) || test.Has(FromSigner) && !(test.B.IsZero() && test.A.Is(Builtin, "ecrecover")) {
		return Unclear
	}
	level := Open
	for _, side := range test.Sides() {
		level = max(level, t.judgeLeft(s, side))
	}
	return level
}

func (t *Trace) judgeLeft(s *Step, test Test) Access {
	a, b := test.A.Bare(), test.B.Bare()
	isAffirmed := test.Op == "==" && !b.IsZero() || (test.Op == "!=" || test.Op == ">") && b.IsZero()
	switch {
	case a.Is(Global, "msg.sender") || a.Is(Global, "tx.origin"):
		if test.Op != "==" || b.Is(Global, "msg.sender") || b.Is(Global, "tx.origin") {
			return Open
		}
		if b.Argument() == nil {
			t.access.checks = append(t.access.checks, Check{Step: s, Against: b})
			return Restricted
		}
		if t.bindsToState(b) {
			return Unclear
		}
	case a.Op == Load || a.Is(Binary, "&"):
		if entry := listEntry(a); entry != nil && (isAffirmed && test.Op != ">" || test.Op[0] == '>' && isRank(entry, b)) {
			t.access.checks = append(t.access.checks, Check{Step: s, Against: entry, IsList: true})
			return Restricted
		}
		if a.Op == Binary && a.Has(AboutSender) && isAffirmed || a.Op == Load && isAffirmed && isHashKeyed(a) {
			return Unclear
		}
	case a.Op == Result && a.Step != nil:
		c := a.Step.Call
		if isAffirmed && c.Static && c.Selector != BalanceOfSelector && !c.Target.IsCallers() && a.Has(AboutSender|AboutInput) {
			if c.Kind == Typed && slices.ContainsFunc(c.Args, (*Value).IsSender) {
				t.access.checks = append(t.access.checks, Check{Step: s, Against: a, IsList: true})
				return Restricted
			}
			return Unclear
		}
	case a.Is(Builtin, "length") && a.Args[0].Is(Builtin, "code") && a.Args[0].Args[0].IsThis() && test.Op == "==" && b.IsZero():
		return Once // Only a constructor gets here.
	case a.Op == Opaque || a.Op == Carried || a.Op == Part && !a.Has(FromInput) || isHash(a) || a.Is(Builtin, "abi.decode") && a.Has(FromCall):
		// A proof, a secret, or an answer that was worked out in a way that is not followed.
		if isAffirmed && (a.Has(AboutSender) || a.Has(AboutInput) && (test.Has(FromState|FromCall) || isHash(a))) && !isReceipt(a) {
			return Unclear
		}
	}
	return Open
}

func isHash(v *Value) bool {
	return v.Op == Builtin && (v.Name == "keccak256" || v.Name == "sha3" || v.Name == "sha256" || v.Name == "memory hash")
}

// isHashKeyed reports whether a load looks up the hash of the arguments, as for an action that was approved before.
func isHashKeyed(load *Value) bool {
	return slices.ContainsFunc(load.A.Keys(), func(key *Value) bool { return key.Has(FromInput) && isHash(key.Bare()) && load.Var.Root().Decl != nil })
}

// isReceipt reports whether v is read from what a call that changes something answered.
func isReceipt(v *Value) bool {
	for depth := 0; depth < 4 && len(v.Args) > 0; depth++ {
		v = v.Args[len(v.Args)-1]
	}
	return v.Op == Result && v.Step != nil && !v.Step.Call.Static
}

// listEntry returns the load that v is, or takes some bits of, if the caller's address is among its keys.
func listEntry(v *Value) *Value {
	if v.Op == Binary {
		if entry := listEntry(v.A.Bare()); entry != nil || v.B.Bare().Op != Load {
			return entry
		}
		v = v.B.Bare()
	}
	if v.Op != Load || !slices.ContainsFunc(v.A.Keys(), func(key *Value) bool { return key.Has(FromSender | FromOrigin) }) {
		return nil
	}
	return v
}

// isRank reports whether an entry is a level that must be at least a constant.
func isRank(entry, least *Value) bool {
	return least.Op == Const && entry.Type != nil && (entry.Type.Kind == sema.Enum || entry.Type.Kind == sema.Integer && entry.Type.Bits == 8)
}

// bindsToState reports whether an argument picks or equals something in storage, so that having to be it limits the caller.
func (t *Trace) bindsToState(v *Value) bool {
	for _, s := range t.Steps {
		if s.Kind == Write && s.Place.Mentions(v) || s.Kind == Assume && s.Value.Has(FromState|FromCall) && s.Value.Mentions(v) {
			return true
		}
	}
	return false
}

// latches lists the variables that the function sets for good. Testing one first lets it run only once.
func (t *Trace) latches() map[*Var]bool {
	if !t.Has(Write) {
		return nil
	}
	latches, writes := map[*Var]bool{}, map[*Var][]*Step{}
	for s := range t.All(Write) {
		if !s.Place.Has(AboutSender | AboutInput) {
			writes[s.Place.Var] = append(writes[s.Place.Var], s)
		}
	}
	var always Steps
	for v, steps := range writes {
		if len(steps) > 1 && always == nil {
			always = t.onEveryPath()
		}
		// A lock is set and then put back.
		if last := steps[len(steps)-1]; len(steps) == 1 || !always.Has(last) {
			latches[v] = true
		}
	}
	return latches
}

// onEveryPath returns the steps that lead to the function's end whichever way it goes.
func (t *Trace) onEveryPath() Steps {
	set := make(Steps, len(t.Steps))
	for s := t.Steps[len(t.Steps)-1]; s != nil; s = s.Prev {
		set[s.Index] = true
	}
	return set
}

// tests reports whether an Assume depends on one of vars, other than to see that an argument differs from it.
func tests(s *Step, vars map[*Var]bool) bool {
	if !s.Value.Has(FromState) {
		return false
	}
	return slices.ContainsFunc(Tests(s.Value, s.Truth), func(test Test) bool {
		if test.Op == "!=" && test.Has(FromInput|FromSender) {
			return false
		}
		return readsAny(test.A, vars, 4) || readsAny(test.B, vars, 4)
	})
}

func readsAny(v *Value, vars map[*Var]bool, depth int) bool {
	if !v.Has(FromState) || depth == 0 {
		return false
	}
	if v.Op == Load {
		for part := v.Var; part != nil; part = part.Parent {
			if vars[part] {
				return true
			}
		}
		return false
	}
	return readsAny(v.A, vars, depth-1) || readsAny(v.B, vars, depth-1) ||
		slices.ContainsFunc(v.Args, func(argument *Value) bool { return readsAny(argument, vars, depth-1) })
}

// Lock is a variable that keeps a function from being entered while it runs.
type Lock struct {
	Var *Var
	// Take is the write that sets it.
	Take *Step
}

// Locks lists the locks that are held at a step: each is tested, then set before the step, and set again after it.
func (t *Trace) Locks(at *Step) []Lock {
	before, after := t.Before(at), t.After(at)
	released := map[*Var]bool{}
	for s := range t.All(Write) {
		if after.Has(s) && !s.Value.Has(FromInput|FromEther) {
			released[s.Place.Var] = true
		}
	}
	var locks []Lock
	for take := range t.All(Write) {
		if v := take.Place.Var; before.Has(take) && released[v] && t.Tests(v) {
			locks = append(locks, Lock{v, take})
			delete(released, v)
		}
	}
	return locks
}

// Tests reports whether some condition that the code spells out depends on a variable.
func (t *Trace) Tests(v *Var) bool {
	vars := map[*Var]bool{v: true}
	for s := range t.All(Assume) {
		if !s.Implicit && readsAny(s.Value, vars, 6) {
			return true
		}
	}
	return false
}
