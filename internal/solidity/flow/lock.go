package flow

// Lock is a variable that keeps a function from being entered while it runs.
type Lock struct {
	Var *Var
	// Take is the write that sets it.
	Take *Step
}

// Locks lists the locks that are held at a step. Each is set before the step, and is
// either tested and then set again after the step, or must not have changed after it.
func (t *Trace) Locks(at *Step) []Lock {
	before, after := t.Before(at), t.After(at)
	released := map[*Var]bool{}
	for _, s := range t.Steps {
		switch {
		case !after.Has(s):
		case s.Kind == Write && !s.Value.Has(FromInput|FromEther):
			released[s.Place.Var] = true
		case s.Kind == Assume && s.Value.From == FromState:
			for _, test := range Tests(s.Value, s.Truth) {
				for _, side := range test.Sides() {
					if v := side.A.Var; side.Op == "==" && side.A.Op == Load && reads(side.B, v.Holds, 2) {
						released[v] = true
					}
				}
			}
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
	for s := range t.All(Assume) {
		if !s.Implicit && reads(s.Value, func(other *Var) bool { return other == v }, 6) {
			return true
		}
	}
	return false
}
