package flow

import "slices"

// latch is what a function does to a variable that may keep it from running twice.
type latch struct {
	// last is set if the variable is set and then set again on every path, as a lock is.
	last *Value
	// isFilled is true if the function may set it to something other than 0.
	isFilled bool
}

type latches map[*Var]latch

// latches lists the variables that the function sets, whoever calls it and with whatever arguments.
func (t *Trace) latches() latches {
	if !t.Has(Write) {
		return nil
	}
	all := latches{}
	var always Steps
	for s := range t.All(Write) {
		isTally := (s.Value.Is(Binary, "+") || s.Value.Is(Binary, "-")) && s.Value.A.Var == s.Place.Var && s.Value.B.Op != Const
		if isTally || s.Place.Has(AboutSender|AboutInput) {
			continue
		}
		earlier, isRepeat := all[s.Place.Var]
		if isRepeat && always == nil {
			always = t.onEveryPath()
		}
		now := latch{isFilled: earlier.isFilled || !s.Value.IsZero()}
		if isRepeat && always.Has(s) {
			now.last = s.Value
		}
		all[s.Place.Var] = now
	}
	return all
}

// onEveryPath returns the steps that lead to the function's end whichever way it goes.
func (t *Trace) onEveryPath() Steps {
	set := make(Steps, len(t.Steps))
	for s := t.Steps[len(t.Steps)-1]; s != nil; s = s.Prev {
		set[s.Index] = true
	}
	return set
}

// shut reports whether an Assume cannot be passed again once the function has run.
func (all latches) shut(s *Step) bool {
	return len(all) > 0 && s.Value.Has(FromState) && slices.ContainsFunc(Tests(s.Value, s.Truth), func(test Test) bool {
		sides := test.Sides()
		return all.fail(sides[0]) || all.fail(sides[1])
	})
}

// fail reports whether a test of what is on its left fails once the function has run.
func (all latches) fail(test Test) bool {
	if own, isSet := all[test.A.Var]; isSet && test.A.Op == Load && test.B.Op == Const {
		if own.last != nil && own.last.Op == Const {
			return !compares(test.Op, own.last.Int.Cmp(test.B.Int))
		}
		if test.B.IsZero() {
			return test.IsAffirmed() && !own.isFilled || !test.IsAffirmed() && test.Op != ">=" && own.isFilled
		}
	}
	// A latch is compared with something fixed, or must be below the version that is asked for.
	isFixed := test.B.From == 0 || test.Op == "<" && test.B.Argument() != nil
	return isFixed && !test.A.Has(FromInput|FromSender|FromEther|FromBlock) &&
		reads(test.A, func(v *Var) bool { own, isSet := all[v]; return isSet && own.last == nil }, 4)
}

// reads reports whether v is a few steps away from a load of an accepted variable, or of a part of one.
func reads(v *Value, accept func(*Var) bool, depth int) bool {
	if !v.Has(FromState) || depth == 0 {
		return false
	}
	if v.Op == Load {
		part := v.Var
		for part != nil && !accept(part) {
			part = part.Parent
		}
		return part != nil
	}
	return reads(v.A, accept, depth-1) || reads(v.B, accept, depth-1) ||
		slices.ContainsFunc(v.Args, func(argument *Value) bool { return reads(argument, accept, depth-1) })
}
