package rules

import (
	"cmp"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var quoteConsistent = &Rule{
	ID: "QUOTE_CONSISTENT", Default: true, category: layoutCategory,
	summary: "Use one kind of quote in syntax, edition, imports and options.",
	notes:   "Strings inside a message literal and reserved names are not checked.",
	fix:     "Changes the quotes, and escapes what needs it.",
	Options: []Option{{"quote", "`double` (the default) or `single`", func(s *Settings, value any) error {
		return setChoice(&s.quote, value, "double", "single")
	}}},
	bad:  `import 'shop/order.proto';`,
	good: `import "shop/order.proto";`,
	run: func(p *pass) {
		for n := range p.All() {
			checkQuotes(p, n, n.Literal)
			for _, option := range n.Options {
				for _, value := range option.Values {
					checkQuotes(p, n, value.Literal)
				}
			}
		}
	},
}

func checkQuotes(p *pass, n *syntax.Node, pieces []syntax.Span) {
	style, quote := cmp.Or(p.settings.quote, "double"), byte('"')
	if style == "single" {
		quote = '\''
	}
	var edits []lint.Edit
	for _, piece := range pieces {
		if p.Text[piece.Start] != quote {
			edits = append(edits, replace(piece, requote(p.Source(piece), quote)))
		}
	}
	if len(edits) > 0 {
		p.report(n, "Write this string in "+style+" quotes.", lint.SafeFix(edits...))
	}
}

// requote gives a string literal other quotes and the same value.
func requote(literal string, quote byte) string {
	var out strings.Builder
	out.WriteByte(quote)
	for i := 1; i < len(literal)-1; i++ {
		escaped := literal[i] == '\\'
		if escaped {
			i++
		}
		if literal[i] == quote || escaped && literal[i] != literal[0] {
			out.WriteByte('\\')
		}
		out.WriteByte(literal[i])
	}
	out.WriteByte(quote)
	return out.String()
}
