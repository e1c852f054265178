package syntax

import (
	"iter"
	"strings"
)

// Tag is one @tag of a NatSpec comment.
type Tag struct {
	Name string
	// Subject is the word after the tag, if there is one, and SubjectStart its offset in the file.
	Subject      string
	SubjectStart int
	// Path is Subject with any dots and names that follow it.
	Path string
}

// Tags yields the tags of those comments that are NatSpec.
func Tags(comments []Comment) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for _, comment := range comments {
			if !comment.IsDoc() {
				continue
			}
			for _, rest, found := strings.Cut(comment.Text, "@"); found; _, rest, found = strings.Cut(rest, "@") {
				tag := Tag{Name: leadingWord(rest)}
				rest = rest[len(tag.Name):]
				if spaced := skipBlanks(rest, comment); len(spaced) < len(rest) {
					tag.Subject, tag.SubjectStart = leadingWord(spaced), comment.End()-len(spaced)
					tag.Path = spaced[:len(spaced)-len(strings.TrimLeftFunc(spaced, func(r rune) bool { return r == '.' || r < 128 && wordBytes[r] }))]
				}
				if !yield(tag) {
					return
				}
			}
		}
	}
}

// skipBlanks also passes the star that starts the next line of a block.
func skipBlanks(text string, comment Comment) string {
	text = strings.TrimLeft(text, " \t")
	if comment.Text[1] == '*' && strings.IndexAny(text, "\r\n") == 0 {
		return strings.TrimLeft(text, " \t\r\n*")
	}
	return text
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && wordBytes[text[end]] {
		end++
	}
	return text[:end]
}
