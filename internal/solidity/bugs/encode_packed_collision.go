package bugs

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/flow"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var encodePackedCollision = &Rule{
	ID: "encode-packed-collision", Severity: high,
	Summary: "Two values of varying length are packed together and hashed, so different pairs give the same hash.",
	Notes:   "It is silent when the packed bytes are not hashed, as in building a string, and when a length or a literal stands between the two.",
	Bad: `
function id(string calldata name, string calldata symbol) external pure returns (bytes32) {
    return keccak256(abi.encodePacked(name, symbol));
}`,
	Good: `
function id(string calldata name, string calldata symbol) external pure returns (bytes32) {
    return keccak256(abi.encode(name, symbol));
}`,
	Trace: func(p *Pass, t *flow.Trace) {
		for s := range t.All(flow.Compute) {
			hash := s.Value
			if !hash.Is(flow.Builtin, "keccak256") && !hash.Is(flow.Builtin, "sha256") && !hash.Is(flow.Builtin, "sha3") || len(hash.Args) == 0 {
				continue
			}
			for packed := range hash.Args[0].Options() {
				if len(hash.Args) > 1 { // Before Solidity 0.5, the hashes packed their arguments.
					packed = hash
				} else if !packed.Is(flow.Builtin, "abi.encodePacked") && !packed.Is(flow.Builtin, "bytes.concat") && !packed.Is(flow.Builtin, "string.concat") {
					continue
				}
				if first, second := p.ambiguousPair(t, packed); second != nil && packed.Step != nil {
					p.reportAt(p.lastShared(packed.Step, s), packed.Node, fmt.Sprintf("Bytes can move between %s and %s without changing the hash, so different inputs collide. Hash abi.encode of them instead",
						quote(first), quote(second)), note{packed.Node, "packed here"}, note{s.Node, "hashed here"})
				}
			}
		}
	},
}

// ambiguousPair finds two packed arguments between which the boundary cannot be told.
func (p *Pass) ambiguousPair(t *flow.Trace, packed *flow.Value) (first, second *syntax.Node) {
	for i, argument := 0, packed.Node.Child(syntax.Argument); argument != nil && i < len(packed.Args); i, argument = i+1, argument.Next() {
		v := packed.Args[i].Bare()
		isItsLength := func(other *flow.Value) bool { return other.Is(flow.Builtin, "length") && other.Args[0].ID == v.ID }
		switch {
		case v.Op == flow.Text:
			first = nil
		case !p.TypeOf(argument).IsDynamicArray() || v.Argument() == nil && v.Op != flow.Load || v.Is(flow.Global, "msg.data"):
		case slices.ContainsFunc(packed.Args, func(other *flow.Value) bool { return isItsLength(other.Bare()) }):
		case hasTest(t, flow.FromInput, func(test flow.Test) bool { return test.Op == "==" && isItsLength(test.A) && !test.B.IsZero() }):
		case first != nil:
			return first, argument
		default:
			first = argument
		}
	}
	return nil, nil
}
