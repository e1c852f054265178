package rename

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// renamePackage renames the package of f in every file that declares it, or says why it cannot.
func (m *model) renamePackage(f *file, name string) (withheld string) {
	from, to := f.pkg, strings.Split(name, ".")
	if slices.Equal(from, to) { // By the request of another of its files.
		return ""
	}
	if opensStatement(to[0]) || isScalar(to[0]) {
		return fmt.Sprintf("%q is a keyword, which cannot start the name of a type", to[0])
	}
	var members []*file
	for _, other := range m.ordered {
		if slices.Equal(other.pkg, from) {
			members = append(members, other)
			if reason := cmp.Or(other.packagePin, m.doubted(other, from[len(from)-1]), other.strandedReference(), m.packageClash(other, to)); reason != "" {
				return reason
			}
		}
	}
	move := func(pkg []string) *reference {
		for _, member := range members {
			m.setPackage(member, pkg)
		}
		return m.respell(pkg)
	}
	if r := move(to); r != nil {
		move(from)
		return fmt.Sprintf("with the name %q, the reference at %s would mean something else", name, r.place())
	}
	m.done = append(m.done, lint.Rename{Path: f.path, Kind: syntax.Package.String(), From: strings.Join(from, "."), To: name})
	return ""
}

func opensStatement(word string) bool {
	return slices.Contains([]string{
		"enum", "export", "extend", "extensions", "group", "local", "map", "message", "oneof", "option", "optional",
		"repeated", "required", "reserved", "stream",
	}, word)
}

// strandedReference finds a name that the project does not declare and that
// may be relative to the file's package. A name like google.api.http is not.
func (f *file) strandedReference() string {
	for _, r := range f.references {
		first := r.parts[0].text
		if r.scope != nil && r.meaning.target == nil && !r.absolute && (len(r.parts) == 1 || first != strings.ToLower(first)) {
			return r.place() + " uses a name from outside the project, which may be in this package"
		}
	}
	return ""
}

// packageClash says why the declarations of f cannot move into the package to, or returns "".
func (m *model) packageClash(f *file, to []string) string {
	for _, other := range m.ordered {
		var clash *symbol
		switch {
		case slices.Equal(other.pkg, f.pkg):
		case slices.Equal(other.pkg, to):
			for name := range f.top.members {
				if s := other.top.members[name]; s != nil && (clash == nil || name < clash.name) {
					clash = s
				}
			}
		case hasPrefix(to, other.pkg):
			clash = other.top.members[to[len(other.pkg)]]
		case hasPrefix(other.pkg, to):
			clash = f.top.members[other.pkg[len(to)]]
		}
		if clash != nil {
			return fmt.Sprintf("the package %q would clash with %q at %s", strings.Join(to, "."), clash.name, clash.file.place(clash.node.Start))
		}
	}
	return ""
}

// respell writes anew the references of the files that see pkg, with the fewest
// added words that keep their meaning. It returns one for which none do.
func (m *model) respell(pkg []string) *reference {
	var members fileSet
	for _, f := range m.ordered {
		if slices.Equal(f.pkg, pkg) {
			members.add(f)
		}
	}
	for _, f := range m.ordered {
		if !f.visible.meets(members) {
			continue
		}
		for _, r := range f.references {
			if r.meaning.target != nil {
				r.respell()
			}
			if r.diverted() {
				return r
			}
		}
	}
	return nil
}

func (r *reference) respell() {
	full := r.meaning.target.fullName()
	omitted := len(full) - len(r.parts)
	for i := range r.parts {
		r.parts[i].text = full[omitted+i]
	}
	r.qualifier = ""
	for i := omitted - 1; i >= 0 && r.diverted(); i-- {
		r.qualifier = full[i] + "." + r.qualifier
	}
	if r.diverted() && !r.bracketed && !r.absolute {
		r.qualifier = "." + r.qualifier
	}
}
