package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var cursorParam = param{name: "cursor", kind: "string", description: "From the previous page; keep the other arguments the same."}

var errStaleCursor = errors.New("this cursor belongs to another call or to a result that has changed; call again without it")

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

const (
	footerSize  = 200
	maxRowSize  = 1000
	keptReplies = 8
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

// layout is a way to write documents.
type layout interface {
	// whole renders doc, and reports whether that fits one reply.
	whole(doc *document) (text string, fits bool)
	// forPaging prepares a document that does not.
	forPaging(doc *document) *document
	// page renders the rows from offset that fit, and a cursor that starts with id if there are more.
	page(doc *document, offset int, id string) string
}

type textLayout struct{}

func (textLayout) whole(doc *document) (string, bool) {
	text, next := doc.page(0)
	return text, next == len(doc.rows)
}

func (textLayout) forPaging(doc *document) *document { return doc.forPaging() }

func (textLayout) page(doc *document, offset int, id string) string {
	text, next := doc.page(offset)
	if next < len(doc.rows) {
		text += fmt.Sprintf("\n\n%d more lines. For the next page, repeat the call with cursor: \"%s:%d\"", len(doc.rows)-next, id, next)
	}
	return text
}

// reply is replyIn for a document of plain text.
func (p *pager) reply(c *call, cursor string, build func() (*document, error)) (*mcp.CallToolResult, error) {
	return p.replyIn(textLayout{}, c, cursor, build)
}

// replyIn answers c with the page that cursor points to. It calls build for a
// first page, and for a later one whose document is no longer kept.
func (p *pager) replyIn(form layout, c *call, cursor string, build func() (*document, error)) (*mcp.CallToolResult, error) {
	request := requestKey(c)
	id, offsetText, _ := strings.Cut(cursor, ":")
	offset, err := strconv.Atoi(offsetText)
	if cursor != "" && (err != nil || offset <= 0) {
		return nil, errStaleCursor
	}
	doc := p.find(id, request)
	if doc == nil {
		if doc, err = build(); err != nil {
			return nil, err
		}
		if text, fits := form.whole(doc); cursor == "" && fits {
			return textResult(text), nil
		}
		doc = form.forPaging(doc)
		builtID := doc.digest(request)
		if cursor != "" && id != builtID {
			return nil, errStaleCursor
		}
		id = builtID
		p.keep(keptDocument{id, request, doc})
	}
	if offset >= len(doc.rows) {
		return nil, errStaleCursor
	}
	return textResult(form.page(doc, offset, id)), nil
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
	if len(p.kept) > keptReplies {
		p.kept = slices.Delete(p.kept, 0, 1)
	}
}

// forPaging puts the overview first, and folds rows that could overflow a page.
// A folded row ends in a backslash.
func (d *document) forPaging() *document {
	paged := &document{title: d.title, rows: make([]row, 0, len(d.overview)+len(d.rows))}
	paged.add("", d.overview...)
	for _, r := range d.rows {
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

func (d *document) digest(request string) string {
	hash := fnv.New64a()
	hash.Write([]byte(request + d.title))
	for _, r := range d.rows {
		hash.Write([]byte(r.heading + "\x00" + r.text + "\x00"))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// page renders the rows from offset that fit, and returns the first that does not.
func (d *document) page(offset int) (text string, next int) {
	var out strings.Builder
	out.WriteString(clip(d.title, maxRowSize/2))
	room := replyBudget - footerSize - wireSize(out.String())
	heading := ""
	for next = offset; next < len(d.rows); next++ {
		r := d.rows[next]
		entry := "\n" + r.text
		if r.heading != heading {
			if heading = r.heading; heading != "" {
				entry = "\n" + clip(heading, maxRowSize/2) + entry
			}
			entry = "\n" + entry
		}
		// A page always moves on by one row, which forPaging has made small enough.
		if room -= wireSize(entry); room < 0 && (next > offset || len(r.text) > maxRowSize+1) {
			break
		}
		out.WriteString(entry)
	}
	return out.String(), next
}
