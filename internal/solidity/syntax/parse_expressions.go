package syntax

import "strings"

const (
	assignPrecedence = 1 + iota
	conditionalPrecedence
	orPrecedence
	powerPrecedence = orPrecedence + 10
)

// precedence is 0 for anything that does not join two expressions.
func precedence(operator string) int {
	switch operator {
	case "=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", ">>>=":
		return assignPrecedence
	case "?":
		return conditionalPrecedence
	case "||":
		return orPrecedence
	case "&&":
		return orPrecedence + 1
	case "==", "!=":
		return orPrecedence + 2
	case "<", ">", "<=", ">=":
		return orPrecedence + 3
	case "|":
		return orPrecedence + 4
	case "^":
		return orPrecedence + 5
	case "&":
		return orPrecedence + 6
	case "<<", ">>", ">>>":
		return orPrecedence + 7
	case "+", "-":
		return orPrecedence + 8
	case "*", "/", "%":
		return orPrecedence + 9
	case "**":
		return powerPrecedence
	}
	return 0
}

func (p *parser) expression() *Node { return p.nested(assignPrecedence) }

// nested parses operators at one more level of nesting.
func (p *parser) nested(lowest int) *Node {
	p.enter()
	n := p.operators(lowest)
	p.leave()
	return n
}

// operators parses an expression whose operators bind at least as tightly as lowest.
func (p *parser) operators(lowest int) *Node {
	n := p.unary()
	for level := precedence(p.text); level >= lowest; level = precedence(p.text) {
		switch level {
		case assignPrecedence:
			n = p.wrap(Assign, Left, n)
			p.take(n)
			n.add(Right, p.expression())
		case conditionalPrecedence:
			n = p.wrap(Conditional, Condition, n)
			p.advance()
			n.add(Left, p.expression())
			p.expect(":")
			n.add(Right, p.expression())
		case powerPrecedence:
			n = p.wrap(Binary, Left, n)
			p.take(n)
			n.add(Right, p.nested(level))
		default:
			n = p.wrap(Binary, Left, n)
			p.take(n)
			n.add(Right, p.operators(level+1))
		}
		p.close(n)
	}
	return n
}

func (p *parser) unary() *Node {
	switch p.text {
	case "!", "~", "-", "+", "++", "--", "delete":
		n := p.leaf(Unary)
		n.add(Operand, p.nested(powerPrecedence+1))
		return p.close(n)
	}
	for n := p.primary(); ; p.close(n) {
		switch p.text {
		case ".":
			n = p.wrap(Member, Operand, n)
			if p.advance(); p.tok.kind != wordToken {
				p.expected("a member's name")
			}
			p.take(n)
		case "(":
			n = p.wrap(Call, Callee, n)
			p.arguments(n)
		case "[":
			n = p.wrap(Index, Operand, n)
			p.subscript(n)
		case "++", "--":
			n = p.wrap(Unary, Operand, n)
			n.Flags = Postfix
			p.take(n)
		case "{":
			// Without the colon, the brace opens the block of a try or a contract.
			if !p.peekWord(1) || p.peekText(2) != ":" {
				return n
			}
			n = p.wrap(CallOptions, Callee, n)
			p.namedValues(n)
		default:
			return n
		}
	}
}

func (p *parser) subscript(n *Node) {
	if p.advance(); p.text != "]" && p.text != ":" {
		n.add(Argument, p.expression())
	}
	if p.accept(":") {
		if n.Flags = Sliced; p.text != "]" {
			n.add(Argument, p.expression())
		}
	}
	p.expect("]")
}

func (p *parser) arguments(n *Node) {
	if p.peekText(1) != "{" {
		p.list("(", ")", func() { n.add(Argument, p.expression()) })
		return
	}
	p.advance()
	p.namedValues(n)
	p.expect(")")
}

func (p *parser) namedValues(n *Node) {
	p.list("{", "}", func() {
		if p.text == "}" { // Old compilers took a trailing comma.
			return
		}
		named := p.open(NamedValue)
		p.name(named)
		p.expect(":")
		named.add(Value, p.expression())
		n.add(Argument, p.close(named))
	})
}

func (p *parser) primary() *Node {
	switch {
	case p.tok.kind == wordToken:
		return p.wordExpression()
	case p.tok.kind == numberToken:
		n := p.number()
		if isUnit(p.text) {
			n.add(Attribute, p.leaf(Keyword))
		}
		return p.close(n)
	case p.tok.kind == stringToken:
		return p.stringLiteral(true)
	case p.tok.kind == hexToken:
		n := p.open(HexString)
		for p.tok.kind == hexToken {
			if digits := p.text[len(`hex"`) : len(p.text)-1]; digits != "" && (!isDigits(digits, true) || (len(digits)-strings.Count(digits, "_"))%2 != 0) {
				p.expectedAs(codeBadToken, "pairs of hexadecimal digits")
			}
			p.advance()
		}
		return p.close(n)
	case p.text == "(":
		n := p.open(Tuple)
		p.list("(", ")", func() {
			if p.text == "," || p.text == ")" {
				n.Flags = Sparse
				n.add(Gap, p.hole())
			} else {
				n.add(Item, p.expression())
			}
		})
		return p.close(n)
	case p.text == "[":
		n := p.open(Array)
		p.list("[", "]", func() { n.add(Item, p.expression()) })
		return p.close(n)
	}
	p.expectedAs(codeExpression, "an expression")
	return nil
}

func (p *parser) wordExpression() *Node {
	switch {
	case isElementaryType(p.text):
		return p.leaf(ElementaryType)
	case !isReserved(p.text) || p.text == "type" || p.text == "payable":
		return p.leaf(Ident)
	case p.text == "true" || p.text == "false":
		return p.leaf(Bool)
	case p.text != "new":
		p.expectedAs(codeExpression, "an expression")
	}
	n := p.openAfter(New)
	n.add(Type, p.typeName())
	return p.close(n)
}

func (p *parser) number() *Node {
	if !isValidNumber(p.text) {
		p.expectedAs(codeBadToken, "a well-formed number")
	}
	return p.leaf(Number)
}

// stringLiteral parses one string, and with joins, those that follow it.
func (p *parser) stringLiteral(joins bool) *Node {
	n := p.wrap(String, Item, p.leaf(StringPart))
	for joins && p.tok.kind == stringToken {
		n.add(Item, p.leaf(StringPart))
	}
	return p.close(n)
}
