package sema

import (
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// DocTag is a tag of a NatSpec comment, as the compiler reads it.
type DocTag struct {
	// Name lacks the @. Text that comes before any tag is a "notice".
	Name string
	// Start is the offset of the @.
	Start int
	// Text is the rest of the tag's line, or of the next one if that is blank, and TextStart its offset.
	Text      string
	TextStart int
}

// Subject is the first word after the tag. That of @param ends with its name, so that "a:" means a,
// and "-" a parameter that has no name.
func (t DocTag) Subject() string {
	end := 0
	for t.Name == "param" && end < len(t.Text) && syntax.IsWordByte(t.Text[end]) {
		end++
	}
	if t.Name == "param" {
		return t.Text[:end]
	}
	if end := strings.IndexAny(t.Text, " \t"); end >= 0 {
		return t.Text[:end]
	}
	return t.Text
}

// DocComments lists the comments that the compiler attaches to n: the last block of NatSpec before it.
func DocComments(n *syntax.Node) []syntax.Comment {
	comments := n.File.CommentsBefore(n)
	end := len(comments)
	for end > 0 && !isNatSpec(comments[end-1]) {
		end--
	}
	start := max(end-1, 0)
	// Only lines of /// that follow each other at once make one comment.
	for ; start > 0 && comments[start].Text[1] == '/' && comments[start-1].Text[1] == '/' && isNatSpec(comments[start-1]); start-- {
		if between := n.File.Source[comments[start-1].End():comments[start].Start]; strings.Count(between, "\n") > 1 {
			break
		}
	}
	return comments[start:end]
}

// isNatSpec is false for a banner of slashes or stars.
func isNatSpec(comment syntax.Comment) bool {
	return comment.IsDoc() && !strings.HasPrefix(comment.Text, "////") && !strings.HasPrefix(comment.Text, "/***")
}

// Doc lists the tags of the NatSpec of a declaration. Only the first @ of a line starts one.
func Doc(n *syntax.Node) []DocTag {
	var tags []DocTag
	wraps := false
	for _, comment := range DocComments(n) {
		text, at := comment.Text[len("///"):], comment.Start+len("///")
		if comment.Text[1] == '*' {
			text = strings.TrimSuffix(text, "*/")
		}
		for line := range strings.Lines(text) {
			if comment.Text[1] == '*' && strings.Trim(line, " \t\r\n*") == "" { // A block loses its empty lines.
				at += len(line)
				continue
			}
			count := len(tags)
			tags = addDocLine(tags, line, at, wraps)
			wraps = len(tags) > count && strings.HasSuffix(strings.TrimRight(line, "\r\n"), "@"+tags[count].Name)
			at += len(line)
		}
	}
	return tags
}

// addDocLine takes the whole line for text if it wraps: if the line before ended with the name of a tag.
func addDocLine(tags []DocTag, line string, at int, wraps bool) []DocTag {
	const blanks = " \t\r\n"
	rest := func(from int, cutset string) (string, int) {
		text := strings.TrimLeft(line[from:], cutset)
		return strings.TrimRight(text, blanks), at + len(line) - len(text)
	}
	sign := strings.IndexByte(line, '@')
	if sign < 0 || wraps {
		switch text, start := rest(0, blanks+"*"); {
		case text == "":
		case len(tags) == 0:
			return []DocTag{{Name: "notice", Start: start, Text: text, TextStart: start}}
		case tags[len(tags)-1].Text == "":
			tags[len(tags)-1].Text, tags[len(tags)-1].TextStart = text, start
		}
		return tags
	}
	name := line[sign+1:]
	if end := strings.IndexAny(name, blanks); end >= 0 {
		name = name[:end]
	}
	if name == "" && len(tags) > 0 { // A lone @ is text.
		return tags
	}
	tag := DocTag{Name: name, Start: at + sign}
	tag.Text, tag.TextStart = rest(sign+1+len(name), blanks)
	return append(tags, tag)
}
