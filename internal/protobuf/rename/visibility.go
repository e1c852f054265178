package rename

import (
	"slices"
	"strings"
)

// fileSet holds files by their index in the model. Under a chain of public
// imports each file sees all before it, which lists could not hold in linear space.
type fileSet []uint64

func (s fileSet) has(f *file) bool { return f.index/64 < len(s) && s[f.index/64]>>(f.index%64)&1 == 1 }

func (s *fileSet) grow(words int) { *s = append(*s, make(fileSet, max(0, words-len(*s)))...) }

func (s *fileSet) add(f *file) {
	s.grow(f.index/64 + 1)
	(*s)[f.index/64] |= 1 << (f.index % 64)
}

// remove takes out a file that is there.
func (s fileSet) remove(f *file) { s[f.index/64] &^= 1 << (f.index % 64) }

// addAll reports whether any of other was new.
func (s *fileSet) addAll(other fileSet) (grew bool) {
	s.grow(len(other))
	for i, word := range other {
		grew = grew || word&^(*s)[i] != 0
		(*s)[i] |= word
	}
	return grew
}

func (s fileSet) isEmpty() bool { return !s.meets(s) }

func (s fileSet) meets(other fileSet) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// linkImports works out which files each one sees.
func (m *model) linkImports() {
	order := m.importedFirst()
	offered := make([]fileSet, len(order))
	// One pass settles it, unless imports form a cycle.
	for grew := true; grew; {
		grew = false
		for _, f := range order {
			f.visible.add(f)
			offered[f.index].add(f)
			for _, imp := range f.imports {
				for _, other := range m.matched(imp) {
					grew = f.visible.addAll(offered[other.index]) || grew
					if imp.isPublic() {
						grew = offered[f.index].addAll(offered[other.index]) || grew
					}
				}
			}
		}
	}
	for _, f := range m.ordered {
		for _, imp := range f.imports {
			m.doubtImport(imp)
		}
	}
}

// importedFirst lists the files so that each comes after those that it imports.
func (m *model) importedFirst() (order []*file) {
	var seen fileSet
	var visit func(*file)
	visit = func(f *file) {
		if seen.has(f) {
			return
		}
		seen.add(f)
		for _, imp := range f.imports {
			for _, other := range m.matched(imp) {
				visit(other)
			}
		}
		order = append(order, f)
	}
	for _, f := range m.ordered {
		visit(f)
	}
	return order
}

// doubtImport notes what is unknown in the files that rely on an import, if it is ambiguous or does not parse.
func (m *model) doubtImport(imp *importStatement) {
	files := m.matched(imp)
	isUnparsed, isAmbiguous := len(files) == 0 && len(imp.matches) > 0, shareAName(files)
	if !isUnparsed && !isAmbiguous {
		return
	}
	for _, f := range m.ordered {
		switch {
		case f != imp.file && (!imp.isPublic() || !f.visible.has(imp.file)):
		case isAmbiguous:
			m.doubts = append(m.doubts, newDoubt(f.Text, files, imp.ambiguous()))
		case f.untyped == nil:
			f.untyped = map[string]bool{}
			m.doubts = append(m.doubts, doubt{words: f.untyped, reason: unparsed(imp.matches[0])})
		}
	}
}

// setPackage puts f in pkg, and takes it out of the package that it was in.
func (m *model) setPackage(f *file, pkg []string) {
	for i := range f.pkg {
		m.packages[strings.Join(f.pkg[:i+1], ".")].remove(f)
	}
	f.pkg = pkg
	for i := range pkg {
		name := strings.Join(pkg[:i+1], ".")
		members := m.packages[name]
		members.add(f)
		m.packages[name] = members
	}
}

// lookup finds a full name in visible, for the file from, or tells that it is a package or the start of one.
func (m *model) lookup(from *file, visible fileSet, full []string) (found *symbol, isPackage bool) {
	if hasPrefix(full, from.pkg) && len(full) > len(from.pkg) {
		found = from.top.descend(full[len(from.pkg):])
	}
	for depth, name := range full {
		for _, f := range m.byTopName[name] {
			if found == nil && visible.has(f) && slices.Equal(f.pkg, full[:depth]) {
				found = f.top.descend(full[depth:])
			}
		}
	}
	return found, found == nil && visible.meets(m.packages[strings.Join(full, ".")])
}
