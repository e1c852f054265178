package lint

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// Lines turns byte offsets into lines and columns. Only LF ends a line.
// It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int
	// The last answer, so that many findings on one long line cost one pass over it.
	lastOffset, lastLine, lastColumn int
}

// NewLines indexes text.
func NewLines(text string) *Lines {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 {
			return &Lines{text: text, starts: starts}
		}
		at += i + 1
		starts = append(starts, at)
	}
}

// Line returns the line that holds offset, counted from 1.
func (l *Lines) Line(offset int) int {
	line, _ := slices.BinarySearch(l.starts, offset+1)
	return line
}

// Position returns the line and UTF-16 column of offset, both counted from 1.
// Asking in ascending order takes linear time in all.
func (l *Lines) Position(offset int) (line, column int) {
	line = l.Line(offset)
	from, column := l.starts[line-1], 1
	if line == l.lastLine && offset >= l.lastOffset {
		from, column = l.lastOffset, l.lastColumn
	}
	column += Width(l.text[from:offset])
	l.lastOffset, l.lastLine, l.lastColumn = offset, line, column
	return line, column
}

// Width is the length of text in UTF-16 code units.
func Width(text string) int {
	width := 0
	for _, r := range text {
		width += utf16.RuneLen(r)
	}
	return width
}
