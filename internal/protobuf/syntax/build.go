package syntax

import (
	"math"
	"strings"

	"github.com/bufbuild/protocompile/ast"
)

// builder copies what the rules need out of protocompile's tree, so that the
// tree can be freed and no other package depends on its shape.
type builder struct {
	file *File
	// tokens holds the span of every token and comment, at its ast.Token.
	tokens []Span
	// attached is how many of the file's comments have been given out or passed over.
	attached   int
	hasPackage bool
	err        *Mistake
}

func build(file *File, tree *ast.FileNode, unlabelled []int) *Mistake {
	b := &builder{file: file}
	b.locateTokens(tree, unlabelled)
	if tree.Syntax != nil {
		b.statement(tree.Syntax, nil)
	}
	if tree.Edition != nil {
		b.statement(tree.Edition, nil)
	}
	for _, decl := range tree.Decls {
		b.statement(decl, nil)
	}
	return b.err
}

// locateTokens adds up lengths. Asking the tree for each position would take
// quadratic time on a long line.
func (b *builder) locateTokens(tree *ast.FileNode, unlabelled []int) {
	b.tokens = make([]Span, tree.EOF.Token())
	text, at := b.file.Text, b.file.Start()
	for i := range b.tokens {
		for text[at] <= ' ' {
			at++
		}
		if len(unlabelled) > 0 && unlabelled[0] == at {
			b.tokens[i], unlabelled = Span{at, at}, unlabelled[1:]
			continue
		}
		span := Span{at, at + len(tree.TokenInfo(ast.Token(i)).RawText())}
		b.tokens[i], at = span, span.End
		if source := b.file.Source(span); len(source) > 1 && source[0] == '/' {
			span.End = span.Start + len(strings.TrimRight(source, "\r"))
			b.file.Comments = append(b.file.Comments, span)
		}
	}
}

func (b *builder) span(node ast.Node) Span {
	return Span{b.tokens[node.Start()].Start, b.tokens[node.End()].End}
}

func (b *builder) ident(node ast.Node) Ident {
	span := b.span(node)
	return Ident{span, b.file.Source(span)}
}

func (b *builder) statement(decl ast.Node, parent *Node) {
	if _, empty := decl.(*ast.EmptyDeclNode); empty {
		return
	}
	n := &Node{Span: b.span(decl), Parent: parent}
	if parent == nil {
		b.file.Body = append(b.file.Body, n)
	} else {
		n.Depth = parent.Depth + 1
		parent.Body = append(parent.Body, n)
	}
	b.file.nodes = append(b.file.nodes, n)
	n.Leading = b.commentsBefore(n.Start)
	b.describe(n, decl)
	// The grammar takes any further semicolons for empty statements.
	for rest := b.file.Text[n.End:]; strings.HasPrefix(strings.TrimLeft(rest, " \t"), ";"); rest = b.file.Text[n.End:] {
		n.End += strings.IndexByte(rest, ';') + 1
	}
	n.Trailing = b.commentsBeside(n.End)
}

func (b *builder) describe(n *Node, decl ast.Node) {
	switch d := decl.(type) {
	case *ast.SyntaxNode:
		b.quoted(n, Syntax, d.Syntax)
	case *ast.EditionNode:
		b.quoted(n, Edition, d.Edition)
	case *ast.ImportNode:
		b.quoted(n, Import, d.Name)
		if d.Modifier != nil {
			n.Label = b.ident(d.Modifier)
		}
	case *ast.PackageNode:
		n.Kind, n.Name = Package, Ident{b.span(d.Name), string(d.Name.AsIdentifier())}
		if b.hasPackage {
			b.refuse(n.Start, "a file has only one package statement")
		}
		b.hasPackage = true
	case *ast.OptionNode:
		n.Kind, n.Options = Option, []Assignment{b.option(d)}
	case *ast.MessageNode:
		n.Kind, n.Name = Message, b.ident(d.Name)
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.EnumNode:
		n.Kind, n.Name = Enum, b.ident(d.Name)
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.EnumValueNode:
		n.Kind, n.Name, n.Options = EnumValue, b.ident(d.Name), b.options(d.Options)
		n.Number, _ = d.Number.AsInt64()
	case *ast.FieldNode:
		n.Kind, n.Types = Field, []Name{b.name(d.FldType)}
		b.field(n, d.Label.KeywordNode, d.Name, d.Tag, d.Options)
	case *ast.MapFieldNode:
		n.Kind, n.Types = MapField, []Name{b.name(d.MapType.ValueType)}
		b.field(n, nil, d.Name, d.Tag, d.Options)
	case *ast.GroupNode:
		n.Kind = Group
		b.field(n, d.Label.KeywordNode, d.Name, d.Tag, d.Options)
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.OneofNode:
		n.Kind, n.Name = Oneof, b.ident(d.Name)
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.ExtendNode:
		n.Kind, n.Types = Extend, []Name{b.name(d.Extendee)}
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.ExtensionRangeNode:
		n.Kind, n.Options = Extensions, b.options(d.Options)
	case *ast.ReservedNode:
		n.Kind = Reserved
		for _, name := range d.Names {
			n.Reserved = append(n.Reserved, name.AsString())
		}
		for _, name := range d.Identifiers {
			n.Reserved = append(n.Reserved, name.Val)
		}
	case *ast.ServiceNode:
		n.Kind, n.Name = Service, b.ident(d.Name)
		body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
	case *ast.RPCNode:
		n.Kind, n.Name, n.Types = RPC, b.ident(d.Name), []Name{b.name(d.Input.MessageType), b.name(d.Output.MessageType)}
		if d.OpenBrace != nil {
			body(b, n, d.OpenBrace, d.Decls, d.CloseBrace)
		}
	}
}

func body[T ast.Node](b *builder, n *Node, opening *ast.RuneNode, decls []T, closing *ast.RuneNode) {
	n.Open, n.Close = b.span(opening).Start, b.span(closing).Start
	n.Opening = b.commentsBeside(n.Open + 1)
	for _, decl := range decls {
		b.statement(decl, n)
	}
	n.Dangling = b.commentsBefore(n.Close)
}

func (b *builder) quoted(n *Node, kind Kind, value ast.StringValueNode) {
	n.Kind, n.Name, n.Literal = kind, Ident{b.span(value), value.AsString()}, b.literal(value)
}

func (b *builder) field(n *Node, label *ast.KeywordNode, name *ast.IdentNode, tag *ast.UintLiteralNode, options *ast.CompactOptionsNode) {
	n.Name, n.Options = b.ident(name), b.options(options)
	if label != nil {
		n.Label = b.ident(label)
	}
	if tag != nil {
		n.Number = int64(min(tag.Val, math.MaxInt64))
	} else {
		b.refuse(n.Name.End, "the field "+n.Name.Text+" needs '=' and a number")
	}
}

// refuse records a mistake that the grammar lets pass.
func (b *builder) refuse(offset int, message string) {
	if b.err == nil {
		b.err = &Mistake{offset, message}
	}
}

// commentsBefore takes the comments that are still free up to offset.
func (b *builder) commentsBefore(offset int) []Span {
	from := b.attached
	for b.attached < len(b.file.Comments) && b.file.Comments[b.attached].Start < offset {
		b.attached++
	}
	return b.file.Comments[from:b.attached:b.attached]
}

// commentsBeside takes the comments that follow offset on its line.
func (b *builder) commentsBeside(offset int) []Span {
	b.commentsBefore(offset) // Those inside a statement belong to nothing.
	from := b.attached
	for ; b.attached < len(b.file.Comments); b.attached++ {
		comment := b.file.Comments[b.attached]
		if strings.TrimLeft(b.file.Text[offset:comment.Start], " \t") != "" {
			break
		}
		offset = comment.End
	}
	return b.file.Comments[from:b.attached:b.attached]
}

func (b *builder) name(node ast.IdentValueNode) Name {
	compound, ok := node.(*ast.CompoundIdentNode)
	if !ok {
		return Name{Parts: []Ident{b.ident(node)}}
	}
	name := Name{Absolute: compound.LeadingDot != nil, Parts: make([]Ident, len(compound.Components))}
	for i, component := range compound.Components {
		name.Parts[i] = b.ident(component)
	}
	return name
}

func (b *builder) literal(node ast.StringValueNode) []Span {
	compound, ok := node.(*ast.CompoundStringLiteralNode)
	if !ok {
		return []Span{b.span(node)}
	}
	var pieces []Span
	for _, piece := range compound.Children() {
		pieces = append(pieces, b.span(piece))
	}
	return pieces
}

func (b *builder) options(node *ast.CompactOptionsNode) []Assignment {
	if node == nil {
		return nil
	}
	options := make([]Assignment, len(node.Options))
	for i, option := range node.Options {
		options[i] = b.option(option)
	}
	return options
}

func (b *builder) option(node *ast.OptionNode) Assignment {
	return b.assignment(node.Val, node.Name.Parts...)
}

func (b *builder) assignment(value ast.ValueNode, path ...*ast.FieldReferenceNode) Assignment {
	assignment := Assignment{Path: make([]Key, len(path))}
	for i, key := range path {
		assignment.Path[i] = Key{Name: b.name(key.Name), Extension: key.Open != nil, TypeURL: key.Slash != nil}
	}
	elements := []ast.ValueNode{value}
	if list, ok := value.(*ast.ArrayLiteralNode); ok {
		elements = list.Elements
	}
	assignment.Values = make([]Value, len(elements))
	for i, element := range elements {
		switch v := element.(type) {
		case *ast.IdentNode, *ast.SpecialFloatLiteralNode: // An enum value may be called inf or nan.
			assignment.Values[i].Word = b.ident(v)
		case ast.StringValueNode:
			assignment.Values[i] = Value{Literal: b.literal(v), String: v.AsString()}
		case *ast.MessageLiteralNode:
			for _, field := range v.Elements {
				assignment.Values[i].Fields = append(assignment.Values[i].Fields, b.assignment(field.Val, field.Name))
			}
		}
	}
	return assignment
}
