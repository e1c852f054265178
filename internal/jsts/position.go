package jsts

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// counting is how a tool numbers the lines and columns of a file.
type counting struct {
	// width is the number of columns that a character takes.
	width func(rune) int
	// countsBOM is true if a byte order mark takes up columns.
	countsBOM bool
	// breaksAtSeparators is true if U+2028 and U+2029 end a line.
	breaksAtSeparators bool
}

var (
	oxlintCounting = counting{width: utf8.RuneLen, countsBOM: true}
	biomeCounting  = counting{width: func(rune) int { return 1 }, countsBOM: true}
	tscCounting    = counting{width: utf16.RuneLen, breaksAtSeparators: true}
)

// normalize moves the findings in the file at path to where an editor shows
// them, and puts them in an order that does not depend on the tool's threads.
func (c counting) normalize(path string, findings []lint.Finding) {
	slices.SortFunc(findings, compareFindings)
	if len(findings) == 0 {
		return
	}
	text, _ := workspace.ReadFile(path) // If it is gone, the tool's positions are the best there are.
	c.convert(text, findings)
}

func compareFindings(a, b lint.Finding) int {
	return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

type position struct{ line, column int }

// convert walks text once, counting both ways. The findings are in order.
func (c counting) convert(text string, findings []lint.Finding) {
	theirs, ours := position{1, 1}, position{1, 1}
	if rest, hasBOM := strings.CutPrefix(text, "\ufeff"); hasBOM {
		if text = rest; c.countsBOM {
			theirs.column += c.width('\ufeff')
		}
	}
	if !utf8.ValidString(text) || text == "" {
		return
	}
	for i, r := range text + "\n" {
		for len(findings) > 0 && (findings[0].Line < theirs.line || findings[0].Line == theirs.line && findings[0].Column <= theirs.column) {
			findings[0].Line, findings[0].Column = ours.line, ours.column
			findings = findings[1:]
		}
		switch {
		case len(findings) == 0:
			return
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n"):
			theirs, ours = position{theirs.line + 1, 1}, position{ours.line + 1, 1}
		case c.breaksAtSeparators && (r == '\u2028' || r == '\u2029'):
			theirs = position{theirs.line + 1, 1}
			ours.column++
		default:
			theirs.column += c.width(r)
			ours.column += utf16.RuneLen(r)
		}
	}
}
