package syntax

func (p *parser) typeName() *Node {
	p.enter()
	var n *Node
	switch {
	case p.tok.kind != wordToken:
		p.expectedAs(codeType, "a type")
	case isElementaryType(p.text):
		if n = p.leaf(ElementaryType); n.Name == "address" && p.accept("payable") {
			n.Flags, n.end = Payable, p.previousEnd
		}
	case p.text == "mapping":
		n = p.mapping()
	case p.text == "function":
		n = p.functionType()
	case isReserved(p.text):
		p.expectedAs(codeType, "a type")
	default:
		n = p.path()
	}
	for p.accept("[") {
		if n = p.wrap(ArrayType, Type, n); p.text != "]" {
			n.add(Value, p.expression())
		}
		p.expect("]")
		p.close(n)
	}
	p.leave()
	return n
}

// path parses a name such as A.B.C.
func (p *parser) path() *Node {
	if !p.atName() {
		p.expected("a name")
	}
	n := p.leaf(Ident)
	for p.accept(".") {
		n = p.wrap(Member, Operand, n)
		p.name(n)
		p.close(n)
	}
	return n
}

func (p *parser) mapping() *Node {
	n := p.openAfter(Mapping)
	side := func(role Role) {
		side := p.wrap(MappingSide, Type, p.typeName())
		if p.tok.kind == wordToken {
			p.name(side)
		}
		n.add(role, p.close(side))
	}
	p.expect("(")
	side(Left)
	p.expect("=>")
	side(Right)
	p.expect(")")
	return p.close(n)
}

func (p *parser) functionType() *Node {
	n := p.openAfter(FunctionType)
	p.parameters(n, Parameter)
	for {
		// A second visibility belongs to the variable that has this type.
		flag := keywordFlag(p.text)
		if flag&Mutability == 0 && (flag&(Internal|External) == 0 || n.Has(Visibility)) &&
			(flag != Constant || p.peekText(1) != "returns") {
			break
		}
		n.Flags |= flag
		p.advance()
	}
	if p.accept("returns") {
		p.parameters(n, Result)
	}
	return p.close(n)
}

// skipBrackets returns how far ahead the token after the bracket's partner is.
func (p *parser) skipBrackets(ahead int) int {
	for depth := 0; ; ahead++ {
		switch p.peekText(ahead) {
		case "(", "[":
			depth++
		case ")", "]":
			if depth--; depth == 0 {
				return ahead + 1
			}
		case ";", "":
			return ahead
		}
	}
}

// atVariable reports whether a type and then a word start that far ahead.
func (p *parser) atVariable(ahead int) bool {
	switch kind, text := p.peek(ahead); {
	case kind != wordToken || text == "new" || text == "delete":
		return false
	case text == "mapping" || text == "function":
		return true
	}
	for ahead++; p.peekText(ahead) == "."; {
		ahead += 2
	}
	for p.peekText(ahead) == "[" {
		ahead = p.skipBrackets(ahead)
	}
	return p.peekWord(ahead)
}
