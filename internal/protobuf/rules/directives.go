package rules

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

const directivePrefix = "protolint:"

// The verbs of a disable comment.
const (
	disable     = "disable"
	enable      = "enable"
	disableNext = "disable:next"
	disableThis = "disable:this"
)

// directives are the disable comments of one file.
type directives struct {
	// switches holds each rule's disable and enable comments, in order.
	switches map[string][]directive
	// single holds the disable:next and disable:this comments, and singleLines the lines they mean.
	single      map[directive]bool
	singleLines map[ruleLine]bool
	comments    []syntax.Span
	warnings    []string
}

type directive struct {
	verb, rule string
	// at is where the comment starts.
	at int
}

type ruleLine struct {
	rule string
	line int
}

func readDirectives(file *syntax.File) directives {
	if !strings.Contains(file.Text, directivePrefix) {
		return directives{}
	}
	d := directives{switches: map[string][]directive{}, single: map[directive]bool{}, singleLines: map[ruleLine]bool{}, comments: file.Comments}
	lines, ids := lint.NewLines(file.Text), IDs()
	for _, comment := range file.Comments {
		line := lines.Line(comment.Start)
		for text := range strings.Lines(strings.TrimSuffix(file.Source(comment), "*/")) {
			for _, command := range strings.Split(text, directivePrefix)[1:] {
				if problem := d.add(strings.Fields(command), ids, comment.Start, line); problem != "" {
					d.warnings = append(d.warnings, fmt.Sprintf("line %d: the disable comment %s", line, problem))
				}
			}
			line++
		}
	}
	return d
}

// add records one command, and says what is wrong with it, if anything.
func (d *directives) add(words, ids []string, at, line int) (problem string) {
	if len(words) == 0 || !slices.Contains([]string{disable, enable, disableNext, disableThis}, words[0]) {
		return ""
	}
	verb, words := words[0], words[1:]
	if len(words) == 0 {
		return "names no rule, so it does nothing; list the ids after it"
	}
	for i, word := range words {
		switch {
		case slices.Contains(ids, word):
			d.record(directive{verb, word, at}, line)
		case slices.Contains(ids, strings.Split(word, ",")[0]):
			problem = "has a comma; separate the ids with spaces alone"
		case i == 0 || isUpperSnake(word) && strings.Contains(word, "_"): // Other words are a reason.
			problem = fmt.Sprintf("names the unknown rule %q%s", word, suggest.Hint(word, ids))
		}
	}
	return problem
}

func (d *directives) record(one directive, line int) {
	switch one.verb {
	case disableNext:
		d.single[one], d.singleLines[ruleLine{one.rule, line + 1}] = true, true
	case disableThis:
		d.single[one], d.singleLines[ruleLine{one.rule, line}] = true, true
	default:
		d.switches[one.rule] = append(d.switches[one.rule], one)
	}
}

// silence reports whether rule is off for n. A comment beside n, or inside it where it wraps, counts as before it.
func (d *directives) silence(rule string, n *syntax.Node) bool {
	beside, at := n.Trailing, n.Start
	if n.HasBraces() {
		beside = n.Opening
	}
	if len(beside) > 0 {
		at = beside[len(beside)-1].Start
	}
	return d.offAt(rule, at) || d.singleOut(rule, n) || slices.ContainsFunc(d.inside(n), func(c syntax.Span) bool { return d.offAt(rule, c.Start) })
}

// inside lists the comments between the tokens of n, less those of its body.
func (d *directives) inside(n *syntax.Node) []syntax.Span {
	before := func(offset int) int {
		return sort.Search(len(d.comments), func(i int) bool { return d.comments[i].Start >= offset })
	}
	return d.comments[before(n.Start):before(head(n).End)]
}

// singleOut reports whether a disable:next or disable:this comment of n names rule.
func (d *directives) singleOut(rule string, n *syntax.Node) bool {
	has := func(verb string, comments []syntax.Span) bool {
		return slices.ContainsFunc(comments, func(c syntax.Span) bool { return d.single[directive{verb, rule, c.Start}] })
	}
	return len(d.single) > 0 && (has(disableNext, n.Leading) || has(disableThis, n.Opening) || has(disableThis, n.Trailing) ||
		has(disableThis, d.inside(n)) || has(disableNext, d.inside(n)))
}

// offAt reports whether offset is between a disable and an enable of rule.
func (d *directives) offAt(rule string, offset int) bool {
	switches := d.switches[rule]
	passed := countUpTo(switches, offset)
	return passed > 0 && switches[passed-1].verb == disable
}

func countUpTo(switches []directive, offset int) int {
	return sort.Search(len(switches), func(i int) bool { return switches[i].at > offset })
}

// switchWithin reports whether moving the text of span could change what a disable or enable covers.
func (d *directives) switchWithin(span syntax.Span) bool {
	for _, switches := range d.switches {
		if next := countUpTo(switches, span.Start-1); next < len(switches) && switches[next].at < span.End {
			return true
		}
	}
	return false
}
