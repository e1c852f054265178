package rename

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// symbol is a declared name. The values of an enum are members of the enum's
// parent, and the fields of a oneof or an extend block of the scope around it.
type symbol struct {
	// name is the present one in the model; node.Name is what the file says.
	name    string
	kind    syntax.Kind
	node    *syntax.Node
	file    *file
	parent  *symbol
	members map[string]*symbol
	// twin is declared by the same statement: a group's field, or a map's entry message.
	twin *symbol
	// holds is the message or enum that a field holds, if the project declares it.
	holds *symbol
	// enum is set for a value.
	enum *symbol
	// reserved holds the names that a message or an enum forbids.
	reserved map[string]bool
	// keys maps what its fields or values are known by in other languages to them.
	keys map[string]*symbol
	uses []*reference
	// pin says why it must keep its name.
	pin string
}

func (s *symbol) declareAll(body []*syntax.Node) {
	for _, n := range body {
		switch n.Kind {
		case syntax.Message, syntax.Service:
			s.declare(n, n.Kind).declareAll(n.Body)
		case syntax.Group:
			group := s.declare(n, syntax.Message)
			group.twin = s.add(&symbol{name: strings.ToLower(group.name), kind: syntax.Field, node: n, holds: group})
			group.twin.claimKeys()
			group.declareAll(n.Body)
		case syntax.Enum:
			s.declare(n, n.Kind).declareAll(n.Body)
		case syntax.EnumValue:
			value := s.parent.declare(n, n.Kind)
			value.enum = s
			value.claimKeys()
		case syntax.Field:
			s.declare(n, n.Kind).claimKeys()
		case syntax.MapField:
			field := s.declare(n, syntax.Field)
			field.twin = s.add(&symbol{name: entryName(field.name), kind: syntax.Message, node: n})
			field.twin.add(&symbol{name: "value", kind: syntax.Field, node: n})
			field.holds = field.twin
			field.claimKeys()
		case syntax.RPC:
			s.declare(n, n.Kind)
		case syntax.Oneof:
			s.declare(n, n.Kind)
			s.declareAll(n.Body)
		case syntax.Extend:
			s.declareAll(n.Body)
		case syntax.Reserved:
			for _, name := range n.Reserved {
				put(&s.reserved, name, true)
			}
		}
	}
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

func (s *symbol) declare(n *syntax.Node, kind syntax.Kind) *symbol {
	member := s.add(&symbol{name: n.Name.Text, kind: kind, node: n})
	s.file.declared[n.Start] = member
	return member
}

func (s *symbol) add(member *symbol) *symbol {
	member.file, member.parent = s.file, s
	if other := s.members[member.name]; other != nil {
		member.pin = "the name is declared twice in one scope; rename one of them"
		other.pin = member.pin
	}
	put(&s.members, member.name, member)
	return member
}

func entryName(field string) string {
	return syntax.Capitalize(syntax.DefaultJSONName(field)) + "Entry"
}

// keysFor returns what a field or a value called name would be known by in
// other languages, and the message or enum in which compilers want that unique.
func (s *symbol) keysFor(name string) (owner *symbol, keys []string) {
	switch {
	case s.kind == syntax.EnumValue:
		return s.enum, []string{valueKey(s.enum.name, name)}
	case s.kind != syntax.Field || s.node.IsExtension():
		return nil, nil
	}
	keys = []string{syntax.DefaultJSONName(name)}
	if explicit, ok := s.node.JSONName(); ok {
		keys = append(keys, explicit)
	}
	return s.parent, keys
}

func (s *symbol) claimKeys() {
	owner, keys := s.keysFor(s.name)
	for _, key := range keys {
		put(&owner.keys, key, s)
	}
}

// valueKey is a value's name in camel case, less the name of its enum.
func valueKey(enum, value string) string {
	value = strings.ToLower(value)
	rest, prefixed := value, true
	for _, letter := range strings.Split(strings.ToLower(strings.ReplaceAll(enum, "_", "")), "") {
		if rest, prefixed = strings.CutPrefix(strings.TrimLeft(rest, "_"), letter); !prefixed {
			break
		}
	}
	if prefixed && strings.Trim(rest, "_") != "" {
		value = rest
	}
	return syntax.DefaultJSONName("_" + value)
}

func (s *symbol) isType() bool { return s.kind == syntax.Message || s.kind == syntax.Enum }

// chain lists the symbols from the top level down to s.
func (s *symbol) chain() []*symbol {
	var chain []*symbol
	for ; s != nil && s.parent != nil; s = s.parent {
		chain = append(chain, s)
	}
	slices.Reverse(chain)
	return chain
}

func (s *symbol) fullName() []string {
	name := slices.Clone(s.file.pkg)
	for _, link := range s.chain() {
		name = append(name, link.name)
	}
	return name
}

// pinFullName keeps every part of the symbol's full name as it is.
func (s *symbol) pinFullName(reason string) {
	s.file.packagePin = cmp.Or(s.file.packagePin, reason)
	for _, link := range s.chain() {
		link.pin = cmp.Or(link.pin, reason)
	}
}

func (s *symbol) setName(name string) {
	delete(s.parent.members, s.name)
	s.name, s.parent.members[name] = name, s
	if byTopName := s.file.model.byTopName; s.parent == s.file.top && !slices.Contains(byTopName[name], s.file) {
		byTopName[name] = append(byTopName[name], s.file)
	}
}

// renameSymbol gives s the first of names that is sound, or says why none is.
func (m *model) renameSymbol(s *symbol, names []string) (withheld string) {
	if s.name != s.node.Name.Text { // By the request of another rule.
		if slices.Contains(names, s.name) {
			return ""
		}
		return "another rename of it comes first"
	}
	for _, name := range names {
		if withheld = m.tryName(s, name); withheld == "" {
			m.done = append(m.done, lint.Rename{Path: s.file.path, Kind: s.node.Kind.String(), From: s.node.Name.Text, To: name})
			break
		}
	}
	return withheld
}

func (m *model) tryName(s *symbol, name string) (withheld string) {
	type change struct {
		*symbol
		from, to string
	}
	changes := []change{{s, s.name, name}}
	if s.twin != nil {
		twinName := strings.ToLower(name)
		if s.kind == syntax.Field {
			twinName = entryName(name)
		}
		if twinName != s.twin.name {
			changes = append(changes, change{s.twin, s.twin.name, twinName})
		}
	}
	for _, c := range changes {
		if reason := cmp.Or(c.file.ownedByCompiler(), c.pin, m.doubted(c.file, c.from), m.clash(c.symbol, c.to)); reason != "" {
			return reason
		}
	}
	for _, c := range changes {
		c.setName(c.to)
	}
	for _, c := range changes {
		if r := cmp.Or(c.firstDiverted(c.uses), c.firstDiverted(m.searches[searchIn(c.parent, c.to)])); r != nil {
			for _, c := range changes {
				c.setName(c.from)
			}
			return fmt.Sprintf("with the name %q, the reference at %s would mean something else", c.to, r.place())
		}
	}
	for _, c := range changes {
		c.claimKeys()
		for _, r := range c.uses {
			if r.parts[0].symbol == c.symbol {
				m.indexSearch(r)
			}
		}
	}
	return ""
}

// clash says why s cannot be called name beside the other declarations, or returns "".
func (m *model) clash(s *symbol, name string) string {
	taken := func(by *symbol) string {
		return fmt.Sprintf("the name %q is taken by the %s at %s", name, by.node.Kind, by.file.place(by.node.Start))
	}
	if other := s.parent.members[name]; other != nil {
		return taken(other)
	}
	if s.parent == s.file.top {
		if members := m.packages[strings.Join(append(slices.Clone(s.file.pkg), name), ".")]; !members.isEmpty() {
			return fmt.Sprintf("the name %q is taken by a package", name)
		}
		for _, f := range m.byTopName[name] {
			// Two copies of one declaration are never compiled together, so both may be renamed.
			if other := f.top.members[name]; other != nil && slices.Equal(f.pkg, s.file.pkg) && other.node.Name.Text != s.node.Name.Text {
				return taken(other)
			}
		}
	}
	owner, keys := s.keysFor(name)
	if owner != nil && owner.reserved[name] {
		return fmt.Sprintf("the name %q is reserved", name)
	}
	_, present := s.keysFor(s.name)
	for _, key := range keys {
		other := owner.keys[key]
		if other == nil || other == s || slices.Contains(present, key) || s.kind == syntax.EnumValue && other.node.Number == s.node.Number {
			continue
		}
		if _, held := other.keysFor(other.name); slices.Contains(held, key) {
			return fmt.Sprintf("in JSON or generated code, %q would be the same as %q", name, other.name)
		}
	}
	return ""
}

// ownedByCompiler guards copies of the files that compilers have built in.
func (f *file) ownedByCompiler() string {
	if hasPrefix(f.pkg, []string{"google", "protobuf"}) {
		return "compilers and runtimes know the names in google.protobuf; exclude this file"
	}
	return ""
}
