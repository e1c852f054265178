package rules

import (
	"iter"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// docTag is one @tag of a NatSpec comment.
type docTag struct {
	name string
	// subject is the word after the tag, if there is one, and subjectStart its offset in the file.
	subject      string
	subjectStart int
}

func (t docTag) rename(name string) lint.Edit {
	return lint.Edit{Start: t.subjectStart, End: t.subjectStart + len(t.subject), Text: name}
}

func docTags(comments []syntax.Comment) iter.Seq[docTag] {
	return func(yield func(docTag) bool) {
		for _, comment := range comments {
			if !comment.IsDoc() {
				continue
			}
			for _, rest, found := strings.Cut(comment.Text, "@"); found; _, rest, found = strings.Cut(rest, "@") {
				tag := docTag{name: leadingWord(rest)}
				rest = rest[len(tag.name):]
				if spaced := strings.TrimLeft(rest, " \t\r\n"); len(spaced) < len(rest) {
					tag.subject, tag.subjectStart = leadingWord(spaced), comment.End()-len(spaced)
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
	for end < len(text) && syntax.IsWordByte(text[end]) {
		end++
	}
	return text[:end]
}

// inheritdocs lists the file's @inheritdoc tags by the name that follows them.
func (p *Pass) inheritdocs() map[string][]docTag {
	tags := map[string][]docTag{}
	for tag := range docTags(p.Comments) {
		if tag.name == "inheritdoc" {
			tags[tag.subject] = append(tags[tag.subject], tag)
		}
	}
	return tags
}
