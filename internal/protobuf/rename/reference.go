package rename

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// reference is a use of a name.
type reference struct {
	file  *file
	parts []part
	// scope is where the search for the name starts. It is nil for a field or
	// an enum value in an option, which its type's members settle.
	scope    *symbol
	absolute bool
	// typesOnly makes the search pass over what is not a message or an enum.
	typesOnly bool
	// bracketed is true inside a message literal, where a leading dot is not allowed.
	bracketed bool
	// qualifier is put before the parts, where the rename of a package calls for it.
	qualifier string
	meaning   meaning
}

// part is one word of a reference.
type part struct {
	written syntax.Ident
	// symbol is nil for a word of a package, or of a name that the project does not declare.
	symbol *symbol
	text   string
}

func (p part) name() string {
	if p.symbol != nil {
		return p.symbol.name
	}
	return p.text
}

// meaning is what a reference resolves to.
type meaning struct {
	target *symbol
	// caught is true without a target if the search ended early, at a match of the first word.
	caught bool
}

func (r *reference) place() string { return r.file.place(r.parts[0].written.Start) }

// spelling is the reference as the model now has it.
func (r *reference) spelling() (names []string, absolute bool) {
	if qualifier := strings.Trim(r.qualifier, "."); qualifier != "" {
		names = strings.Split(qualifier, ".")
	}
	for _, part := range r.parts {
		names = append(names, part.name())
	}
	return names, r.absolute || strings.HasPrefix(r.qualifier, ".")
}

// resolve searches files by the language's rule: the innermost scope that has
// the first word decides, even if it lacks the rest.
func (r *reference) resolve(files fileSet) meaning {
	names, absolute := r.spelling()
	if absolute {
		target, _ := r.file.model.lookup(r.file, files, names)
		return meaning{target: target}
	}
	decides := func(first *symbol) bool {
		if len(names) > 1 {
			return first.isType() || first.kind == syntax.Service
		}
		return first.isType() || !r.typesOnly
	}
	for scope := r.scope; scope.parent != nil; scope = scope.parent {
		if first := scope.members[names[0]]; first != nil && decides(first) {
			target := first.descend(names[1:])
			return meaning{target, target == nil}
		}
	}
	pkg := r.scope.file.pkg
	for depth := len(pkg); depth >= 0; depth-- {
		full := slices.Concat(pkg[:depth], names)
		first, isPackage := r.file.model.lookup(r.file, files, full[:depth+1])
		if first != nil && decides(first) || isPackage && (len(names) > 1 || !r.typesOnly) {
			target, _ := r.file.model.lookup(r.file, files, full)
			return meaning{target, target == nil && (depth > 0 || first != nil)}
		}
	}
	return meaning{}
}

func (s *symbol) descend(names []string) *symbol {
	for i := 0; s != nil && i < len(names); i++ {
		s = s.members[names[i]]
	}
	return s
}

func hasPrefix(name, prefix []string) bool {
	return len(name) >= len(prefix) && slices.Equal(name[:len(prefix)], prefix)
}

// diverted reports whether the model's changes have altered what r means.
func (r *reference) diverted() bool { return r.scope != nil && r.resolve(r.file.visible) != r.meaning }

// firstDiverted returns one of references whose meaning the renaming of s has altered, or nil.
func (s *symbol) firstDiverted(references []*reference) *reference {
	for _, r := range references {
		if r.file.visible.has(s.file) && r.diverted() {
			return r
		}
	}
	return nil
}

// bind makes the last parts of r follow target and the scopes around it.
func (r *reference) bind(target *symbol) {
	for i, s := len(r.parts)-1, target; i >= 0 && s.parent != nil; i, s = i-1, s.parent {
		r.parts[i].symbol, s.uses = s, append(s.uses, r)
	}
}

func (f *file) newReference(name syntax.Name, scope *symbol) *reference {
	r := &reference{file: f, scope: scope, absolute: name.Absolute, parts: make([]part, len(name.Parts))}
	for i, word := range name.Parts {
		r.parts[i] = part{written: word, text: word.Text}
	}
	return r
}
