package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
)

const (
	byteOrderMark = "\ufeff"
	maxNesting    = 1000
)

// Mistake says where and why a file does not parse.
type Mistake struct {
	Offset  int
	Message string
}

// Parse reads proto2, proto3 or an edition. It stops at the first mistake.
func Parse(text string) (*File, *Mistake) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, &Mistake{0, "the file is in UTF-16; save it as UTF-8"}
	}
	if end := strings.IndexByte(text, '\r'); end >= 0 && !strings.Contains(text, "\n") {
		return nil, &Mistake{end, "the lines end in CR alone, which does not end a comment; save the file with LF or CRLF"}
	}
	if offset := tooDeep(text); offset >= 0 {
		return nil, &Mistake{offset, "the nesting is deeper than the limit of 1,000 levels"}
	}
	file := &File{Text: text}
	tree, err := parseTree(text)
	if located, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		// The parser's offsets start after a byte order mark.
		offset := min(file.Start()+located.GetPosition().Offset, len(text))
		message := strings.TrimPrefix(located.Unwrap().Error(), "syntax error: ")
		return nil, &Mistake{offset, strings.ReplaceAll(message, "$end", "end of file")}
	} else if err != nil {
		return nil, &Mistake{0, err.Error()}
	}
	if err := build(file, tree); err != nil {
		return nil, err
	}
	return file, nil
}

// parseTree keeps the mistake that the parser has reported if it then panics,
// as it does on an extensions statement with options and no semicolon.
func parseTree(text string) (tree *ast.FileNode, err error) {
	handler := reporter.NewHandler(nil)
	defer func() {
		if cause := recover(); cause != nil {
			err = cmp.Or(handler.Error(), fmt.Errorf("the parser gave up: %v", cause))
		}
	}()
	return parser.Parse("", strings.NewReader(text), handler)
}

// tooDeep returns the offset at which brackets nest past the limit, or -1. It
// runs before the parser, whose stack takes hundreds of bytes for each level.
func tooDeep(text string) int {
	if strings.Count(text, "{")+strings.Count(text, "<")+strings.Count(text, "[") <= maxNesting {
		return -1
	}
	skipPast := func(from int, closer string) int {
		if i := strings.Index(text[from:], closer); i >= 0 {
			return from + i + len(closer) - 1
		}
		return len(text)
	}
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; c {
		case '{', '<', '[':
			if depth++; depth > maxNesting {
				return at
			}
		case '}', '>', ']':
			depth--
		case '"', '\'':
			for at++; at < len(text) && text[at] != c; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '/':
			if strings.HasPrefix(text[at:], "//") {
				at = skipPast(at, "\n")
			} else if strings.HasPrefix(text[at:], "/*") {
				at = skipPast(at+2, "*/")
			}
		}
	}
	return -1
}
