package syntax

import "strings"

func (p *parser) sourceUnit() *Node {
	unit := p.open(SourceUnit)
	p.items(unit, inFile, (*parser).fileMember)
	return p.close(unit)
}

func (p *parser) fileMember() *Node {
	switch p.text {
	case "pragma":
		return p.pragma()
	case "import":
		return p.importDirective()
	case "abstract", "contract", "interface", "library":
		return p.contract()
	}
	return p.sharedDeclaration(codeFileDeclaration)
}

// sharedDeclaration parses what may stand both in a file and in a contract.
func (p *parser) sharedDeclaration(codeIfNone int) *Node {
	switch {
	case p.text == "function" && !p.atFunctionTypeVariable():
		return p.function()
	case p.text == "struct":
		n := p.openAfter(Struct)
		p.name(n)
		return p.braces(n, Field, (*parser).field)
	case p.text == "enum":
		return p.enum()
	case p.text == "event":
		return p.signature(Event)
	case p.text == "error" && p.peekWord(1) && p.peekText(2) == "(":
		return p.signature(Error)
	case p.text == "using":
		return p.using()
	case p.text == "type":
		n := p.openAfter(ValueType)
		p.name(n)
		p.expect("is")
		n.add(Type, p.typeName())
		return p.finish(n)
	case p.tok.kind != wordToken || isReserved(p.text) && p.text != "mapping" && p.text != "function":
		p.expectedAs(codeIfNone, "a declaration")
	}
	return p.stateVariable()
}

func (p *parser) pragma() *Node {
	n := p.openAfter(Pragma)
	if p.tok.kind != wordToken {
		p.expected("the pragma's name")
	}
	p.take(n)
	value := p.open(Keyword)
	var text strings.Builder
	for p.text != ";" && p.text != "" && !isReserved(p.text) {
		if text.Len() > 0 && p.tok.start > p.previousEnd {
			text.WriteByte(' ')
		}
		text.WriteString(p.text)
		p.advance()
	}
	value.Name = text.String()
	n.add(Value, p.close(value))
	return p.finish(n)
}

func (p *parser) importDirective() *Node {
	n := p.openAfter(Import)
	wholeFile := func() {
		alias := p.open(ImportedName)
		alias.Flags = WholeFile
		p.name(alias)
		n.add(Item, p.close(alias))
	}
	switch {
	case p.text == "{":
		if p.peekText(1) == "}" {
			p.advance()
			p.expected("a name")
		}
		p.list("{", "}", func() {
			name := p.open(ImportedName)
			if p.name(name); p.accept("as") {
				p.name(name)
			}
			n.add(Item, p.close(name))
		})
		p.expect("from")
	case p.accept("*"):
		p.expect("as")
		wholeFile()
		p.expect("from")
	}
	if p.tok.kind != stringToken {
		p.expectedAs(codeImportPath, "a path in quotes")
	}
	isBare := n.first == nil
	n.add(Value, p.stringLiteral(false))
	if isBare && p.accept("as") {
		wholeFile()
	}
	return p.finish(n)
}

// ImportPath is the path of an Import.
func (n *Node) ImportPath() string { return n.Child(Value).StringValue() }

// OriginalName is what an ImportedName is called in the file that it comes from.
func (f *File) OriginalName(n *Node) string {
	return f.Source[n.start:f.tokens[f.tokenAt(n.Start())].end]
}

func (p *parser) contract() *Node {
	n := p.open(Contract)
	switch {
	case p.accept("interface"):
		n.Flags = Interface
	case p.accept("library"):
		n.Flags = Library
	default:
		if p.accept("abstract") {
			n.Flags = Abstract
		}
		p.expect("contract")
	}
	p.name(n)
	for range 2 { // The bases and the layout may come in either order.
		if p.accept("is") {
			for n.add(Base, p.invocation()); p.accept(","); {
				n.add(Base, p.invocation())
			}
		} else if p.accept("layout") {
			p.expect("at")
			n.add(Value, p.expression())
		}
	}
	p.expect("{")
	p.items(n, inContract, (*parser).contractMember)
	p.close(n)
	for member := range n.Children(Item) {
		if member.Named(Function, n.Name) {
			member.Flags |= Constructor
		}
	}
	return n
}

func (p *parser) contractMember() *Node {
	switch p.text {
	case "modifier":
		n := p.openAfter(Modifier)
		if p.name(n); p.text == "(" {
			p.parameters(n, Parameter)
		}
		return p.attributesAndBody(n)
	case "constructor", "fallback", "receive":
		if p.peekText(1) == "(" {
			return p.function()
		}
	}
	return p.sharedDeclaration(codeMember)
}

func (p *parser) enum() *Node {
	n := p.openAfter(Enum)
	p.name(n)
	p.list("{", "}", func() {
		value := p.open(EnumValue)
		p.name(value)
		n.add(Item, p.close(value))
	})
	return p.close(n)
}

func (p *parser) signature(kind Kind) *Node {
	n := p.openAfter(kind)
	p.name(n)
	if p.parameters(n, Parameter); kind == Event && p.accept("anonymous") {
		n.Flags = Anonymous
	}
	return p.finish(n)
}

func (p *parser) using() *Node {
	n := p.openAfter(Using)
	if p.text == "{" {
		n.Flags = Listed
		p.list("{", "}", func() {
			if n.add(Item, p.path()); p.accept("as") {
				if p.text != "~" && precedence(p.text) == 0 {
					p.expectedAs(codeOperator, "an operator")
				}
				n.add(Attribute, p.leaf(Keyword))
			}
		})
	} else {
		n.add(Item, p.path())
	}
	if p.expect("for"); !p.accept("*") {
		n.add(Type, p.typeName())
	}
	if p.accept("global") {
		n.Flags |= Global
	}
	return p.finish(n)
}
