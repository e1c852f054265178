package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var importsSorted = &Rule{
	ID: "IMPORTS_SORTED", Default: true, category: layoutCategory,
	summary: "Sort each run of imports by path.",
	notes:   "A blank line or a comment line starts a new run, and so does the first `import option`.",
	fix:     "Sorts the run. A comment beside an import moves with it.",
	Options: []Option{{"newline", newlineDoc, setNewline}},
	bad:     "import \"shop/order.proto\";\nimport \"shop/item.proto\";",
	good:    "import \"shop/item.proto\";\nimport \"shop/order.proto\";",
	run: func(p *pass) {
		var run []*syntax.Node
		for n := range p.All(syntax.Import) {
			if len(run) > 0 && !continuesRun(p, run[len(run)-1], n) {
				checkRun(p, run)
				run = nil
			}
			run = append(run, n)
		}
		checkRun(p, run)
	},
}

// continuesRun keeps option imports apart, because the language wants them last.
func continuesRun(p *pass, previous, n *syntax.Node) bool {
	return strings.Count(p.Text[previous.Start:n.Start], "\n") == 1 && (previous.Label.Text == "option") == (n.Label.Text == "option")
}

func checkRun(p *pass, run []*syntax.Node) {
	path := func(n *syntax.Node) string { return p.Source(n.Name.Span) }
	byPath := func(a, b *syntax.Node) int { return strings.Compare(path(a), path(b)) }
	if slices.IsSortedFunc(run, byPath) {
		return
	}
	sorted := slices.SortedStableFunc(slices.Values(run), byPath)
	fix := sortRun(p, run, sorted)
	for i, n := range run {
		if byPath(n, sorted[i]) != 0 {
			p.report(n, fmt.Sprintf("The imports are not sorted; %q belongs on this line.", sorted[i].Name.Text), fix)
		}
	}
}

func sortRun(p *pass, run, sorted []*syntax.Node) *lint.Fix {
	whole := func(n *syntax.Node) syntax.Span { return syntax.Span{Start: n.Start, End: n.EndWithComments()} }
	var edits []lint.Edit
	for i, n := range run {
		if n == sorted[i] {
			continue
		}
		after := strings.TrimLeft(p.Text[whole(n).End:], " \t\r")
		switch {
		case p.silenced(n) || p.directives.switchWithin(whole(n)):
			return lint.NoFix(movesDisabled)
		case len(sorted[i].Trailing) > 0 && after != "" && after[0] != '\n':
			return lint.NoFix("a comment would move in front of another statement; put each on its own line")
		}
		edits = append(edits, replace(whole(n), p.Source(whole(sorted[i]))))
	}
	return lint.SafeFix(edits...)
}
