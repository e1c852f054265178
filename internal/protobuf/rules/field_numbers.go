package rules

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var fieldNumbersOrderAscending = &Rule{
	ID: "FIELD_NUMBERS_ORDER_ASCENDING", category: layoutCategory,
	summary: "List fields and enum values in the order of their numbers.",
	notes: "Move the line; never change a number that is in use. Maps, groups and the fields of a oneof are skipped. " +
		"With `allow_alias`, neighbouring values may be equal. As in protolint, what is nested in a message is checked " +
		"once the message's own fields are in order.",
	bad:  "message Order {\n  string name = 2;\n  string id = 1;\n}",
	good: "message Order {\n  string id = 1;\n  string name = 2;\n}",
	run:  func(p *pass) { checkNumbersWithin(p, p.Body) },
}

func checkNumbersWithin(p *pass, body []*syntax.Node) {
	for _, block := range body {
		before := len(p.reports)
		if block.Kind == syntax.Message || block.Kind == syntax.Enum {
			checkNumbers(p, block)
		}
		if len(p.reports) == before {
			checkNumbersWithin(p, block.Body)
		}
	}
}

func checkNumbers(p *pass, block *syntax.Node) {
	lowest, aliases := int64(1), false
	if block.Kind == syntax.Enum {
		lowest, aliases = 0, slices.ContainsFunc(block.Body, allowsAlias)
	}
	var previous *syntax.Node
	for _, n := range block.Body {
		if n.Kind != syntax.Field && n.Kind != syntax.EnumValue {
			continue
		}
		if n.Number < lowest {
			p.report(n, fmt.Sprintf("The %s %q is numbered %d; start at %d.", n.Kind, n.Name.Text, n.Number, lowest), nil)
			continue
		}
		if previous != nil && (n.Number < previous.Number || n.Number == previous.Number && !aliases) {
			p.report(n, fmt.Sprintf("The %s %q (%d) follows %q (%d); numbers should rise.",
				n.Kind, n.Name.Text, n.Number, previous.Name.Text, previous.Number), nil)
		}
		previous = n
	}
}

func allowsAlias(n *syntax.Node) bool {
	return n.Kind == syntax.Option && n.Options[0].Sets("allow_alias") && n.Options[0].Values[0].Word.Text == "true"
}
