package server

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// document is a text reply of any length.
type document struct {
	// title opens every page.
	title string
	// overview follows the title on the first page, if there is more than one.
	overview []string
	rows     []row
}

// row is one line of a document. Its heading is printed above the first row
// that has it on each page.
type row struct{ heading, text string }

func (d *document) add(heading string, lines ...string) {
	for _, line := range lines {
		d.rows = append(d.rows, row{heading, line})
	}
}

// headingBefore is that of the row above i on a page that starts at offset, or "".
func (d *document) headingBefore(offset, i int) string {
	if i == offset {
		return ""
	}
	return d.rows[i-1].heading
}

// The pager keeps the latest document, and older ones within both limits.
const (
	keptReplies = 8
	keptRows    = 200_000
)

// pager cuts documents into pages. It keeps the last few long ones, so that
// later pages cost no second run and belong to the same result as the first.
type pager struct {
	mu   sync.Mutex
	kept []keptDocument
}

type keptDocument struct {
	id, request string
	document    *document
}

// layout is a way to write the rows of a document.
type layout interface {
	// forPaging prepares a document that does not fit one reply.
	forPaging(doc *document) *document
	// open starts a page.
	open(doc *document) string
	// entry is the text of the row at index i, on a page that starts at offset.
	entry(doc *document, offset, i int) string
	// close ends the page that has the rows from offset up to next.offset.
	close(doc *document, offset int, next cursor) string
}

// render writes the page that starts at from, and says where it ends.
func render(form layout, doc *document, from cursor) (text string, end int) {
	parts := []string{form.open(doc)}
	end = pageEnd(from.offset, len(doc.rows), wireSize(parts[0]), func(i int) int {
		parts = append(parts, form.entry(doc, from.offset, i))
		return wireSize(parts[len(parts)-1])
	})
	return strings.Join(parts[:1+end-from.offset], "") + form.close(doc, from.offset, cursor{from.result, end}), end
}

// reply answers c with the page that cursorText points to. It calls build for a
// first page, and for a later one whose document is no longer kept.
func (p *pager) reply(form layout, c *call, cursorText string, build func() (*document, error)) (*mcp.CallToolResult, error) {
	request := requestKey(c)
	from, valid := parseCursor(cursorText)
	if !valid {
		return nil, errStaleCursor
	}
	doc := p.find(from.result, request)
	if doc == nil {
		var err error
		if doc, err = build(); err != nil {
			return nil, err
		}
		if text, end := render(form, doc, cursor{}); cursorText == "" && end == len(doc.rows) && wireSize(text) <= replyBudget {
			return textResult(text), nil
		}
		doc = form.forPaging(doc)
		id := doc.digest(request)
		if cursorText != "" && from.result != id {
			return nil, errStaleCursor
		}
		from.result = id
		p.keep(keptDocument{id, request, doc})
	}
	if from.offset >= len(doc.rows) {
		return nil, errStaleCursor
	}
	text, _ := render(form, doc, from)
	return textResult(text), nil
}

// requestKey identifies a call's tool and arguments, the cursor aside.
func requestKey(c *call) string {
	var args map[string]any
	_ = json.Unmarshal(c.request.Params.Arguments, &args) // Checked by bind.
	hash := fnv.New64a()
	for _, p := range c.tool.params {
		if p.name != cursorParam.name {
			fmt.Fprintf(hash, "%v\x00", args[p.name])
		}
	}
	return c.tool.name + strconv.FormatUint(hash.Sum64(), 36)
}

func (p *pager) find(id, request string) *document {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, kept := range p.kept {
		if kept.id == id && kept.request == request {
			return kept.document
		}
	}
	return nil
}

func (p *pager) keep(doc keptDocument) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept = slices.DeleteFunc(p.kept, func(kept keptDocument) bool { return kept.id == doc.id })
	p.kept = append(p.kept, doc)
	rows := 0
	for _, kept := range p.kept {
		rows += len(kept.document.rows)
	}
	for len(p.kept) > keptReplies || len(p.kept) > 1 && rows > keptRows {
		rows -= len(p.kept[0].document.rows)
		p.kept = slices.Delete(p.kept, 0, 1)
	}
}

func (d *document) digest(request string) string {
	hash := fnv.New64a()
	hash.Write([]byte(request + d.title))
	for _, r := range d.rows {
		hash.Write([]byte(r.heading + "\x00" + r.text + "\x00"))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
