package server

import (
	"cmp"
	"fmt"
	"unicode/utf8"
)

const maxRowSize = 1000

// textLayout writes plain text, with each heading above its rows.
type textLayout struct {
	// more, if set, says how to get the other rows, for a tool that takes no cursor.
	more string
}

// forPaging puts the overview first, and folds rows that could overflow a page.
// A folded row ends in a backslash.
func (textLayout) forPaging(doc *document) *document {
	paged := &document{title: doc.title, rows: make([]row, 0, len(doc.overview)+len(doc.rows))}
	paged.add("", doc.overview...)
	for _, r := range doc.rows {
		for len(r.text) > maxRowSize && wireSize(r.text[:min(len(r.text), replyBudget)]) > replyBudget/3 {
			cut := maxRowSize
			for cut > maxRowSize-utf8.UTFMax && !utf8.RuneStart(r.text[cut]) {
				cut--
			}
			paged.add(r.heading, r.text[:cut]+`\`)
			r.text = r.text[cut:]
		}
		paged.rows = append(paged.rows, r)
	}
	return paged
}

func (textLayout) open(doc *document) string { return clip(doc.title, maxRowSize/2) }

func (textLayout) entry(doc *document, offset, i int) string {
	switch r := doc.rows[i]; r.heading {
	case doc.headingBefore(offset, i):
		return "\n" + r.text
	case "":
		return "\n\n" + r.text
	default:
		return "\n\n" + clip(r.heading, maxRowSize/2) + "\n" + r.text
	}
}

func (l textLayout) close(doc *document, _ int, next cursor) string {
	if next.offset == len(doc.rows) {
		return ""
	}
	return fmt.Sprintf("\n\n%d more lines. %s", len(doc.rows)-next.offset,
		cmp.Or(l.more, fmt.Sprintf("For the next page, repeat the call with cursor: %q", next)))
}
