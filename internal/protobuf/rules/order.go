package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var order = &Rule{
	ID: "ORDER", Default: true, category: layoutCategory,
	summary: "Order a file as syntax or edition, package, imports, options, then the rest.",
	fix:     "Moves the statements with their comments.",
	bad:     "import \"shop/item.proto\";\npackage shop;",
	good:    "package shop;\n\nimport \"shop/item.proto\";",
	run: func(p *pass) {
		var fix *lint.Fix
		for i, n := range p.Body {
			if i > 0 && rank(n) < rank(p.Body[i-1]) {
				if fix == nil {
					fix = reorder(p)
				}
				p.report(n, fmt.Sprintf("This %s statement belongs before the %s above it.", n.Kind, p.Body[i-1].Kind), fix)
			}
		}
	},
}

const movesDisabled = "it would move a disable comment, or a statement that one covers"

// rank relies on the header's kinds being declared first, in their order.
func rank(n *syntax.Node) syntax.Kind { return min(n.Kind, syntax.Message) }

// chunk is a top-level statement with the comments that move with it.
type chunk struct {
	syntax.Span
	node  *syntax.Node
	index int
}

func reorder(p *pass) *lint.Fix {
	chunks := make([]chunk, len(p.Body))
	for i, n := range p.Body {
		chunks[i] = chunk{syntax.Span{Start: chunkStart(p, n), End: n.EndWithComments()}, n, i}
	}
	sorted := slices.SortedStableFunc(slices.Values(chunks), func(a, b chunk) int { return int(rank(a.node)) - int(rank(b.node)) })
	first, last := 0, len(chunks)-1
	for sorted[first].index == first {
		first++
	}
	for sorted[last].index == last {
		last--
	}
	moved := syntax.Span{Start: chunks[first].Start, End: chunks[last].End}
	if p.directives.switchWithin(moved) || slices.ContainsFunc(p.Body[first:last+1], p.silenced) {
		return lint.NoFix(movesDisabled)
	}

	var text strings.Builder
	if first > 0 {
		moved.Start = chunks[first-1].End
		text.WriteString(gap(p, sorted[first-1], sorted[first]))
	}
	for i := first; i <= last; i++ {
		text.WriteString(p.Source(sorted[i].Span))
		if i+1 < len(sorted) {
			text.WriteString(gap(p, sorted[i], sorted[i+1]))
		}
	}
	if last+1 < len(chunks) {
		moved.End = chunks[last+1].Start
	}
	return lint.SafeFix(replace(moved, text.String()))
}

// chunkStart leaves a file's header in place: the comments that a blank line parts from its first statement.
func chunkStart(p *pass, n *syntax.Node) int {
	start := n.Start
	for _, comment := range slices.Backward(n.Leading) {
		if n == p.Body[0] && strings.Count(p.Text[comment.End:start], "\n") > 1 {
			break
		}
		start = comment.Start
	}
	return start
}

// gap is what goes between two chunks. Neighbours of one rank keep theirs.
func gap(p *pass, a, b chunk) string {
	switch sameRank := rank(a.node) == rank(b.node); {
	case sameRank && b.index == a.index+1:
		return p.Text[a.End:b.Start]
	case sameRank && rank(a.node) < syntax.Message:
		return p.lineBreak()
	}
	return strings.Repeat(p.lineBreak(), 2)
}
