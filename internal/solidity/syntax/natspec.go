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
				if spaced := strings.TrimLeft(rest, " \t\r\n"); len(spaced) < len(rest) {
					tag.Subject, tag.SubjectStart = leadingWord(spaced), comment.End()-len(spaced)
				}
				if !yield(tag) {
					return
				}
			}
		}
	}
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && wordBytes[text[end]] {
		end++
	}
	return text[:end]
}
