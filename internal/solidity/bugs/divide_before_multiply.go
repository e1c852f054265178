package bugs

import (
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var divideBeforeMultiply = &Rule{
	ID: "divide-before-multiply", Severity: medium,
	Summary: "A quotient is multiplied, which magnifies what the division rounded away.",
	Notes: "It leaves alone rounding to a multiple of the divisor, counting whole periods of time, a quotient whose remainder is used too, " +
		"one that was scaled up by a constant first, and assembly.",
	Bad: `
function fee(uint256 amount, uint256 rate) external pure returns (uint256) {
    return amount / 10_000 * rate;
}`,
	Good: `
function fee(uint256 amount, uint256 rate) external pure returns (uint256) {
    return amount * rate / 10_000;
}`,
	Trace: func(p *Pass, t *flow.Trace) {
		for s := range t.All(flow.Compute) {
			if product := s.Value; product.Is(flow.Binary, "*") {
				p.checkFactor(t, s, product.A, product.B)
				p.checkFactor(t, s, product.B, product.A)
			}
		}
	},
}

func (p *Pass) checkFactor(t *flow.Trace, s *flow.Step, factor, other *flow.Value) {
	for quotient := range factor.Options() {
		if !quotient.Is(flow.Binary, "/") || quotient.Type == nil || quotient.Step == nil || other.Op == flow.Const && other.Int.BitLen() <= 1 {
			continue
		}
		dividend, divisor := quotient.A.Bare(), quotient.B.Bare()
		if other.Mentions(divisor) && (divisor.Op != flow.Const || flow.Same(other, divisor)) || isScaled(dividend) || dividend.Has(flow.FromBlock) && !dividend.Is(flow.Binary, "*") ||
			dividend.Mentions(divisor) && !dividend.Is(flow.Binary, "*") || !p.affords(t) {
			continue
		}
		// A helper that multiplies and then divides does its own rounding.
		if dividend.Is(flow.Binary, "*") && !sameFunction(s, quotient.Step) {
			continue
		}
		if !anyStep(t, flow.Compute, func(rest *flow.Step) bool {
			return rest.Value.Is(flow.Binary, "%") && flow.Same(rest.Value.A, dividend)
		}) {
			p.reportStep(userOf(s), "This multiplies the result of a division, and with it what the division rounded away; a small dividend gives 0. Multiply first, and divide last",
				note{userOf(quotient.Step).Node, "the division"})
		}
	}
}

// isScaled reports whether v was multiplied by a large constant, which is how fixed-point code keeps its precision.
func isScaled(v *flow.Value) bool {
	const largeBits = 19 // From a million on.
	isLarge := func(factor *flow.Value) bool { return factor.Op == flow.Const && factor.Int.BitLen() > largeBits }
	for v.Is(flow.Binary, "+") {
		v = v.A.Bare()
	}
	return v.Is(flow.Binary, "<<") || v.Is(flow.Binary, "*") && (isLarge(v.A) || isLarge(v.B) || isScaled(v.A))
}

// userOf is the call of a helper that does nothing but an operation on its two arguments, or else the step of that operation.
func userOf(s *flow.Step) *flow.Step {
	for s.Frame.Parent != nil && s.Frame.Routine.Count(syntax.Parameter) >= 2 && isWrapped(s) {
		s = &flow.Step{Node: s.Frame.Site, Frame: s.Frame.Parent}
	}
	return s
}

func isWrapped(s *flow.Step) bool {
	parameter := s.Frame.Routine.Child(syntax.Parameter)
	first := s.Node.Child(syntax.Argument)
	if s.Node.Kind == syntax.Binary {
		first = s.Node.First()
	}
	return first.Named(syntax.Ident, parameter.Name) && first.Next().Named(syntax.Ident, parameter.Next().Name)
}

func sameFunction(a, b *flow.Step) bool { return userOf(a).Frame == userOf(b).Frame }
