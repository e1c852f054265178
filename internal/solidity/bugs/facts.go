package bugs

import (
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// contractFacts say which variables a contract puts its trust in.
type contractFacts struct {
	// gates are the checks that keep callers out of a function, against addresses or lists in storage.
	gates []gate
	// implementations hold addresses whose code runs as the contract's own.
	implementations []use
}

type gate struct {
	flow.Check
	load *flow.Value
}

type use struct {
	v  *flow.Var
	at *syntax.Node
}

func (p *Pass) facts() *contractFacts {
	facts := p.known[p.contract]
	if facts != nil {
		return facts
	}
	facts = &contractFacts{}
	p.known[p.contract] = facts
	seen := map[*flow.Var]bool{}
	for _, t := range p.contract.Traces() {
		facts.addImplementations(t)
		if !anyStep(t, flow.Assume, func(s *flow.Step) bool { return s.Value.Has(flow.AboutSender) }) || t.Entrance() < flow.Unclear {
			continue
		}
		for _, check := range t.Checks() {
			for load := range check.Against.Options() {
				// The owner of a contract that an address in storage points to is as good as that address.
				if load.Op == flow.Result && load.Step != nil {
					load, check.IsList = load.Step.Call.Target.Bare(), false
				}
				if load.Op == flow.Load && !seen[load.Var] {
					seen[load.Var], facts.gates = true, append(facts.gates, gate{check, load})
				}
			}
		}
	}
	return facts
}

func (f *contractFacts) addImplementations(t *flow.Trace) {
	add := func(v *flow.Value, at *syntax.Node) {
		for option := range v.Options() {
			if option.Op == flow.Result && option.Step != nil { // A beacon.
				option = option.Step.Call.Target.Bare()
			}
			if option.Op == flow.Load {
				f.implementations = append(f.implementations, use{option.Var, at})
			}
		}
	}
	for s := range t.All(flow.Calls) {
		if s.Call.Kind == flow.Delegate {
			add(s.Call.Target, s.Node)
		}
	}
	if t.Routine.Name == "implementation" && t.Routine.Child(syntax.Parameter) == nil && sema.IsCallableOutside(t.Routine) {
		for s := range t.All(flow.Exit) {
			add(s.Value, t.Routine)
		}
	}
}
