package lint

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// Lines turns byte offsets into lines and columns. LF, CRLF and CR each end a line.
// It is not safe for concurrent use.
type Lines struct {
	text string
	// starts is filled in at the first question that comes out of order. Most texts get none.
	starts []int
	// The last answer, so that many findings on one long line cost one pass over it.
	lastOffset, lastLine, lastColumn int
}

// NewLines prepares to answer for text.
func NewLines(text string) *Lines {
	return &Lines{text: WithoutLoneCR(text), lastLine: 1, lastColumn: 1}
}

// Line returns the line that holds offset, counted from 1.
func (l *Lines) Line(offset int) int {
	if l.starts == nil {
		l.starts = make([]int, 1, strings.Count(l.text, "\n")+1)
		for at := 0; ; {
			i := strings.IndexByte(l.text[at:], '\n')
			if i < 0 {
				break
			}
			at += i + 1
			l.starts = append(l.starts, at)
		}
	}
	line, _ := slices.BinarySearch(l.starts, offset+1)
	return line
}

// Position returns the line and UTF-16 column of offset, both counted from 1.
// Asking in ascending order takes linear time in all.
func (l *Lines) Position(offset int) (line, column int) {
	if offset < l.lastOffset || l.starts != nil {
		if line := l.Line(offset); offset < l.lastOffset || line != l.lastLine {
			l.lastOffset, l.lastLine, l.lastColumn = l.starts[line-1], line, 1
		}
	}
	passed := l.text[l.lastOffset:offset]
	if end := strings.LastIndexByte(passed, '\n'); end >= 0 {
		l.lastLine, l.lastColumn, passed = l.lastLine+strings.Count(passed, "\n"), 1, passed[end+1:]
	}
	l.lastOffset, l.lastColumn = offset, l.lastColumn+Width(passed)
	return l.lastLine, l.lastColumn
}

// Width is the length of text in UTF-16 code units.
func Width(text string) int {
	width := 0
	for _, r := range text {
		width += utf16.RuneLen(r)
	}
	return width
}

// WithoutLoneCR puts LF in place of each CR that ends a line by itself. No offset moves.
func WithoutLoneCR(text string) string {
	if strings.IndexByte(text, '\r') < 0 || strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

// Locate sorts the findings of one text by their spans, and gives a line and a
// UTF-16 column to each that has none.
func Locate(findings []Finding) {
	if len(findings) > 0 {
		NewLines(findings[0].Span.Source).Locate(findings)
	}
}

// Locate is the package's Locate, for a text that has its Lines already.
func (l *Lines) Locate(findings []Finding) {
	// Findings are large, so their indexes are sorted, and each is moved once.
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(findings[a].Span.Start-findings[b].Span.Start, a-b) })
	for first := range order {
		if order[first] == first {
			continue
		}
		displaced, at := findings[first], first
		for order[at] != first {
			from := order[at]
			findings[at], order[at], at = findings[from], at, from
		}
		findings[at], order[at] = displaced, at
	}
	for i := range findings {
		if f := &findings[i]; f.Line == 0 {
			f.Line, f.Column = l.Position(f.Span.Start)
		}
	}
}
