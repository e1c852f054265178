package rename

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// link resolves every name in the loaded files. Types come first, because options are read by them.
func (m *model) link() {
	m.linkImports()
	for _, f := range m.ordered {
		if f.packageNode != nil {
			m.setPackage(f, strings.Split(f.packageNode.Name.Text, "."))
		}
		for name := range f.top.members {
			m.byTopName[name] = append(m.byTopName[name], f)
		}
	}
	rpcTypes := map[*syntax.Node][]*symbol{}
	for _, f := range m.ordered {
		for n := range f.All(syntax.Field, syntax.MapField, syntax.Extend, syntax.RPC) {
			for _, name := range n.Types {
				if len(name.Parts) == 1 && !name.Absolute && isScalar(name.Parts[0].Text) {
					continue
				}
				r := f.newReference(name, f.scopeOf(n))
				r.typesOnly = n.Kind == syntax.Field || n.Kind == syntax.MapField
				switch target := m.linkReference(r); n.Kind {
				case syntax.Field:
					f.declared[n.Start].holds = target
				case syntax.MapField:
					f.declared[n.Start].twin.members["value"].holds = target
				case syntax.RPC:
					rpcTypes[n] = append(rpcTypes[n], target)
				}
			}
		}
	}
	for _, f := range m.ordered {
		for n := range f.All() {
			if len(n.Options) > 0 {
				m.linkOptions(f, n, rpcTypes[n.Parent])
			}
		}
	}
}

func isScalar(word string) bool {
	return slices.Contains([]string{
		"string", "bytes", "bool", "double", "float", "int32", "int64", "uint32", "uint64",
		"sint32", "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64",
	}, word)
}

// scopeOf is the message or service around n, or the top of the file.
func (f *file) scopeOf(n *syntax.Node) *symbol {
	for n = n.Parent; n != nil; n = n.Parent {
		if n.Kind == syntax.Message || n.Kind == syntax.Group || n.Kind == syntax.Service {
			return f.declared[n.Start]
		}
	}
	return f.top
}

// linkReference adds r to its file and returns what it means, or nil.
func (m *model) linkReference(r *reference) *symbol {
	r.file.references = append(r.file.references, r)
	if r.meaning = r.resolve(r.file.visible); r.meaning.target != nil {
		r.bind(r.meaning.target)
		return r.meaning.target
	}
	if stray := m.resolveAnywhere(r); stray != nil {
		stray.pinFullName(r.place() + " seems to use it without importing its file; add the import")
	}
	return nil
}

// resolveAnywhere resolves r as if its file imported all the others.
func (m *model) resolveAnywhere(r *reference) *symbol {
	files := slices.Clone(r.file.visible)
	for _, part := range r.parts {
		for _, f := range m.byTopName[part.text] {
			files.add(f)
		}
	}
	return r.resolve(files).target
}

// optionLinker links the options of one statement.
type optionLinker struct {
	*model
	file  *file
	scope *symbol
	// subjects are the messages whose fields a string in these options may name.
	subjects []*symbol
}

func (m *model) linkOptions(f *file, n *syntax.Node, rpcTypes []*symbol) {
	owner := n
	if n.Parent != nil && (n.Kind == syntax.Option || n.Kind == syntax.Extensions) {
		owner = n.Parent
	}
	l := optionLinker{model: m, file: f, scope: f.scopeOf(owner), subjects: rpcTypes}
	declared := f.declared[owner.Start]
	if owner.Kind == syntax.Message || owner.Kind == syntax.Group {
		l.subjects = []*symbol{declared}
	}
	for _, option := range n.Options {
		switch {
		case option.Sets("default") && n.Kind == syntax.Field:
			l.value(option.Values[0].Word, declared.holds)
		case mayHoldNames(option):
			l.assignment(option, nil, false)
		}
	}
}

// mayHoldNames is false for the built-in options that cannot refer to the project's declarations.
func mayHoldNames(option syntax.Assignment) bool {
	return option.Sets("declaration") || option.Sets("features") ||
		slices.ContainsFunc(option.Path, func(key syntax.Key) bool { return key.Extension })
}

// assignment links an option, or a field of a literal of the message within, which may be unknown.
func (l optionLinker) assignment(a syntax.Assignment, within *symbol, inLiteral bool) {
	for _, key := range a.Path {
		if within = l.key(key, within, inLiteral); within != nil && within.kind == syntax.Field {
			within = within.holds
		}
	}
	last := a.Path[len(a.Path)-1]
	for _, value := range a.Values {
		l.value(value.Word, within)
		if value.Literal != nil {
			l.pinMentions(value, last.Parts[len(last.Parts)-1].Text)
		}
		for _, field := range value.Fields {
			l.assignment(field, within, true)
		}
	}
}

// key returns the field that key names, or the message if it names a group or the type of an Any.
func (l optionLinker) key(key syntax.Key, within *symbol, inLiteral bool) *symbol {
	if key.Extension {
		r := l.file.newReference(key.Name, l.scope)
		if inLiteral {
			r.bracketed, r.scope, r.absolute = true, l.file.top, r.absolute || key.TypeURL
			// Compilers differ on where this search starts: at the file, or at the literal's type.
			if within != nil && r.resolve(l.file.visible).target == nil {
				r.scope = within
			}
		}
		return l.linkReference(r)
	}
	word := key.Parts[0]
	if within == nil {
		l.noteUntyped(word)
		return nil
	}
	member := within.members[word.Text]
	if member != nil && (member.kind == syntax.Field || member.node.Kind == syntax.Group) {
		l.member(word, member)
		return member
	}
	// In editions, a delimited field may go by its type's name while the two names match.
	field := within.members[strings.ToLower(word.Text)]
	if field != nil && field.holds != nil {
		field.pin = l.file.place(word.Start) + " sets a field by the name of its type; use the field's name there"
		field.holds.pin = field.pin
	}
	return field
}

func (l optionLinker) value(word syntax.Ident, enum *symbol) {
	if enum == nil {
		l.noteUntyped(word)
	} else if enum.kind == syntax.Enum {
		if value := enum.parent.members[word.Text]; value != nil && value.enum == enum {
			l.member(word, value)
		}
	}
}

func (l optionLinker) noteUntyped(word syntax.Ident) {
	if l.file.untyped != nil {
		l.file.untyped[word.Text] = true
	}
}

func (l optionLinker) member(word syntax.Ident, target *symbol) {
	r := &reference{file: l.file, parts: []part{{written: word, symbol: target}}}
	l.file.references = append(l.file.references, r)
}
