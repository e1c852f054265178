package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

const (
	whitespace = " \t\r\n\f\v"
	newlineDoc = "the line break to insert in a file that has none; any other file keeps its own"
)

func setNewline(s *Settings, value any) error {
	err := setChoice(&s.newline, value, "\n", "\r\n", "\r")
	if s.newline == "\r" {
		s.newline = "" // It ends no line for a Protobuf compiler.
	}
	return err
}

var indent = &Rule{
	ID: "INDENT", Default: true, category: layoutCategory,
	summary: "Put each statement and closing brace on its own line, indented by its depth.",
	notes: "The comments above a statement are checked with it. An rpc may end in `{}`. As in protolint, `extensions` statements, " +
		"the options of a oneof and the comments inside an rpc are not reported, though a fix of the file moves them too.",
	fix: "Indents the line, or breaks it. The further lines of a statement or comment move with the first.",
	Options: []Option{
		{"style", "`2` (the default), `4` or `tab`", func(s *Settings, value any) error {
			var style string
			err := setChoice(&style, value, "2", "4", "tab", "\t")
			s.indentUnit = map[string]string{"4": "    ", "tab": "\t", "\t": "\t"}[style]
			return err
		}},
		{"not_insert_newline", "if true, statements may share a line", func(s *Settings, value any) error {
			return SetFlag(&s.keepOnOneLine, value)
		}},
		{"newline", newlineDoc, setNewline},
	},
	bad:  "message Order { string id = 1; }",
	good: "message Order {\n  string id = 1;\n}",
	run: func(p *pass) {
		unit := cmp.Or(p.settings.indentUnit, "  ")
		in := &indenter{pass: p, lineBreak: p.lineBreak()}
		reportsBefore := len(p.reports)
		for n := range p.All() {
			in.want = strings.Repeat(unit, n.Depth)
			if !p.silenced(n) {
				isJudged := n.Kind != syntax.Extensions && !isOptionOf(syntax.Oneof, n)
				for _, comment := range n.Leading {
					in.judge(isJudged && !isOptionOf(syntax.RPC, n), comment.Start, comment)
				}
				in.judge(isJudged, n.Start, head(n), followingComments(n)...)
			}
			if n.HasBraces() && !isEmptyRPC(p, n) && !p.directives.singleOut(p.rule.ID, n) && !p.directives.offAt(p.rule.ID, n.Close) {
				in.judge(true, n.End-1, syntax.Span{Start: n.Close, End: n.Close + 1})
			}
		}
		if len(p.reports) > reportsBefore {
			fix := p.reports[reportsBefore].finding.Fix
			fix.Edits = append(fix.Edits, in.unreported...)
		}
	},
}

func isOptionOf(parent syntax.Kind, n *syntax.Node) bool {
	return n.Kind == syntax.Option && n.Parent != nil && n.Parent.Kind == parent
}

// head is a statement without its body.
func head(n *syntax.Node) syntax.Span {
	if n.HasBraces() {
		return syntax.Span{Start: n.Start, End: n.Open + 1}
	}
	return n.Span
}

// followingComments are those between the last statement of a body and its closing brace.
func followingComments(n *syntax.Node) []syntax.Span {
	if n.Parent != nil && n.Parent.Body[len(n.Parent.Body)-1] == n {
		return n.Parent.Dangling
	}
	return nil
}

func isEmptyRPC(p *pass, n *syntax.Node) bool {
	return n.Kind == syntax.RPC && len(n.Body) == 0 && !strings.Contains(p.Text[n.Open:n.Close], "\n")
}

type indenter struct {
	*pass
	lineBreak, want string
	// unreported holds the edits for what protolint passes over. They ride with the file's first fix.
	unreported []lint.Edit
}

// judge reports a misplaced element at an offset, or else only notes its edits.
func (in *indenter) judge(reports bool, at int, element syntax.Span, followers ...syntax.Span) {
	if problem, edits := in.check(element, followers); problem != "" && reports {
		in.reportAt(at, problem, lint.SafeFix(edits...))
	} else {
		in.unreported = append(in.unreported, edits...)
	}
}

// check finds a problem unless element opens its line at the wanted indentation.
// Followers are not checked, but the edits move those that were aligned with it.
func (in *indenter) check(element syntax.Span, followers []syntax.Span) (problem string, edits []lint.Edit) {
	space, opensLine := in.spaceBefore(element.Start)
	switch have := in.Source(space); {
	case !opensLine && !in.settings.keepOnOneLine:
		return "This belongs on a line of its own.", []lint.Edit{replace(space, in.lineBreak+in.want)}
	case opensLine && have != in.want:
		edits = in.shift(nil, syntax.Span{Start: space.Start, End: element.End}, have)
		for _, follower := range followers {
			if space, opensLine := in.spaceBefore(follower.Start); opensLine && in.Source(space) == have {
				edits = in.shift(edits, syntax.Span{Start: space.Start, End: follower.End}, have)
			}
		}
		return fmt.Sprintf("The indentation is %s; use %s.", describeIndent(have), describeIndent(in.want)), edits
	}
	return "", nil
}

func (in *indenter) spaceBefore(offset int) (space syntax.Span, opensLine bool) {
	start := len(strings.TrimRight(in.Text[:offset], " \t\r\f\v"))
	return syntax.Span{Start: start, End: offset}, start == in.Start() || in.Text[start-1] == '\n'
}

// shift adds edits that indent anew each line of lines that starts with have.
func (in *indenter) shift(edits []lint.Edit, lines syntax.Span, have string) []lint.Edit {
	at := lines.Start
	for line := range strings.Lines(in.Source(lines)) {
		if strings.HasPrefix(line, have) && strings.TrimSpace(line) != "" {
			edits = append(edits, lint.Edit{Start: at, End: at + len(have), Text: in.want})
		}
		at += len(line)
	}
	return edits
}

func describeIndent(space string) string {
	noun := "space"
	switch {
	case space == "":
		return "none"
	case strings.Trim(space, "\t") == "":
		noun = "tab"
	case strings.Trim(space, " ") != "":
		return "a mix of tabs and spaces"
	}
	if len(space) > 1 {
		noun += "s"
	}
	return fmt.Sprint(len(space), " ", noun)
}
