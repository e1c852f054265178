package syntax

import (
	"fmt"
	"strconv"
)

// maxNesting is how deep expressions, types and statements may nest.
const maxNesting = 1000

// ParseError is the first syntax error of a file.
type ParseError struct {
	Offset  int
	Message string
}

func (e *ParseError) Error() string { return e.Message }

// Parse parses source and resolves its names. The error is a *ParseError.
func Parse(source string) (file *File, err error) {
	file = files.Get().(*File)
	file.Source = source
	p := parser{file: file, lexProblem: file.lex()}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *ParseError:
			p.file.Release()
			file, err = nil, cause
		default:
			panic(cause)
		}
	}()
	p.load()
	file.Root = p.sourceUnit()
	file.resolve()
	return file, nil
}

// parser stops at the first error by panicking with a *ParseError.
type parser struct {
	file       *File
	lexProblem string

	// index, tok and text describe the current token.
	index int
	tok   token
	text  string

	previousEnd int32
	depth       int
}

func (p *parser) load() {
	p.tok = p.file.tokens[p.index]
	p.text = p.file.Source[p.tok.start:p.tok.end]
}

func (p *parser) advance() {
	p.previousEnd = p.tok.end
	p.index = min(p.index+1, len(p.file.tokens)-1)
	p.load()
}

// peek looks ahead by that many tokens. The last token repeats for ever.
func (p *parser) peek(ahead int) (tokenKind, string) {
	tok := p.file.tokens[min(p.index+ahead, len(p.file.tokens)-1)]
	return tok.kind, p.file.Source[tok.start:tok.end]
}

func (p *parser) peekText(ahead int) string {
	_, text := p.peek(ahead)
	return text
}

func (p *parser) peekWord(ahead int) bool {
	kind, _ := p.peek(ahead)
	return kind == wordToken
}

func (p *parser) atEnd() bool { return p.index == len(p.file.tokens)-1 }

func (p *parser) accept(text string) bool {
	if p.text != text {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

func (p *parser) expected(what string) {
	const longest = 30
	found := "the end of the file"
	if !p.atEnd() {
		found = fmt.Sprintf("%.*q", longest, p.text)
	}
	p.fail("expected " + what + " but found " + found)
}

func (p *parser) fail(message string) {
	if p.tok.kind == badToken {
		message = p.lexProblem
	}
	panic(&ParseError{Offset: int(p.tok.start), Message: message})
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail("the code nests deeper than the limit of 1,000 levels; split it up")
	}
}

func (p *parser) leave() { p.depth-- }

// open starts a node at the current token.
func (p *parser) open(kind Kind) *Node { return p.file.newNode(kind, p.tok.start) }

// openAfter starts a node at the current token, a keyword, and moves past it.
func (p *parser) openAfter(kind Kind) *Node {
	n := p.open(kind)
	p.advance()
	return n
}

// wrap starts a node whose first child is already parsed.
func (p *parser) wrap(kind Kind, role Role, first *Node) *Node {
	n := p.file.newNode(kind, first.start)
	n.add(role, first)
	return n
}

// add collects children in reverse, which close undoes.
func (n *Node) add(role Role, child *Node) {
	child.Role, child.Parent, child.next, n.first = role, n, n.first, child
}

func (p *parser) close(n *Node) *Node {
	n.end = max(n.start, p.previousEnd)
	var ordered *Node
	for child := n.first; child != nil; {
		child.next, ordered, child = ordered, child, child.next
	}
	n.first = ordered
	return n
}

// finish closes a node that ends in a semicolon.
func (p *parser) finish(n *Node) *Node {
	p.expect(";")
	return p.close(n)
}

// take makes the current token the name of n.
func (p *parser) take(n *Node) {
	n.Name, n.nameStart = p.text, p.tok.start
	p.advance()
}

// leaf makes a node of the current token.
func (p *parser) leaf(kind Kind) *Node {
	n := p.open(kind)
	p.take(n)
	n.end = p.previousEnd
	return n
}

func (p *parser) atName() bool {
	return p.tok.kind == wordToken && !isReserved(p.text) && !isElementaryType(p.text)
}

func (p *parser) name(n *Node) {
	if !p.atName() {
		p.expected("a name")
	}
	p.take(n)
}

// list parses elements separated by commas, from the opening bracket to the closing one.
func (p *parser) list(opening, closing string, element func()) {
	p.expect(opening)
	if p.accept(closing) {
		return
	}
	for element(); p.accept(","); {
		element()
	}
	if !p.accept(closing) {
		p.expected(`"," or ` + strconv.Quote(closing))
	}
}

// braces parses the children of n that stand between braces.
func (p *parser) braces(n *Node, role Role, element func(*parser) *Node) *Node {
	p.expect("{")
	for !p.accept("}") {
		if p.atEnd() {
			p.expected(`"}"`)
		}
		n.add(role, element(p))
	}
	return p.close(n)
}
