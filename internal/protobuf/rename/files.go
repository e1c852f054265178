package rename

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

type importStatement struct {
	file *file
	node *syntax.Node
	// path is the present one in the model.
	path string
	// matches are the paths that it may mean. If guessed, they only share its file name.
	matches []string
	guessed bool
}

// matchImport finds what an import may mean without knowing the compiler's
// search path: the files whose paths end in it, and of those, the ones under a
// folder that also holds the importer.
func (m *model) matchImport(importer, imported string) (matches []string, guessed bool) {
	namesakes := m.byBase[path.Base(imported)]
	var near []string
	for _, candidate := range namesakes {
		if base, ok := strings.CutSuffix(path.Join(m.Dir, candidate), "/"+path.Clean(imported)); ok && candidate != importer {
			matches = append(matches, candidate)
			if strings.HasPrefix(path.Join(m.Dir, importer), base+"/") {
				near = append(near, candidate)
			}
		}
	}
	switch {
	case len(near) > 0:
		return near, false
	case len(matches) > 0 || strings.HasPrefix(imported, "google/protobuf/"):
		return matches, false
	}
	// Builds can mount a folder under another name.
	return slices.DeleteFunc(slices.Clone(namesakes), func(candidate string) bool { return candidate == importer }), true
}

// source is the path in Sources of the file at name.
func (m *model) source(name string) string { return cmp.Or(m.Aliases[name], name) }

// matched lists the files that imp may mean, less those that do not parse.
func (m *model) matched(imp *importStatement) []*file {
	var files []*file
	for _, match := range imp.matches {
		if f := m.files[m.source(match)]; f != nil && !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	return files
}

// shareAName reports whether a name could resolve to more than one of files.
func shareAName(files []*file) bool {
	for i, f := range files {
		for _, other := range files[:i] {
			for name := range f.top.members {
				if other.top.members[name] != nil && slices.Equal(f.pkg, other.pkg) {
					return true
				}
			}
		}
	}
	return false
}

func (imp *importStatement) isPublic() bool { return imp.node.Label.Text == "public" }

func (imp *importStatement) place() string { return imp.file.place(imp.node.Start) }

func (imp *importStatement) ambiguous() string {
	return fmt.Sprintf("it is not certain which file the import at %s means", imp.place())
}

// renameFile gives f a new name in its folder, or says why it cannot.
func (m *model) renameFile(f *file, name string) (withheld string) {
	old, to := path.Base(f.path), path.Join(path.Dir(f.path), name)
	if slices.Contains(m.byBase[name], to) {
		return to + " exists"
	}
	if reason := cmp.Or(f.ownedByCompiler(), m.RefuseMove(f.path, to), m.doubted(f, fileWord(old))); reason != "" {
		return reason
	}
	before := m.byBase[name]
	m.byBase[name] = append(slices.Clone(before), to)
	importers, withheld := m.importsToFollow(f, to)
	if withheld != "" {
		m.byBase[name] = before
		return withheld
	}
	for _, imp := range importers {
		imp.path, imp.matches = strings.TrimSuffix(imp.path, old)+name, []string{to}
	}
	m.importsByBase[name] = append(m.importsByBase[name], importers...)
	m.done = append(m.done, lint.Rename{Path: f.path, Kind: lint.FileKind, From: f.path, To: to})
	return ""
}

// importsToFollow lists the imports of f, provided that each import in the project keeps its meaning once f is at to.
func (m *model) importsToFollow(f *file, to string) (importers []*importStatement, withheld string) {
	old, name := path.Base(f.path), path.Base(to)
	for _, imp := range slices.Concat(m.importsByBase[old], m.importsByBase[name]) {
		switch {
		case slices.Contains(imp.matches, f.path):
			if imp.guessed || len(imp.matches) > 1 {
				return nil, imp.ambiguous()
			}
			if matches, _ := m.matchImport(imp.file.path, strings.TrimSuffix(imp.path, old)+name); !slices.Equal(matches, []string{to}) {
				return nil, fmt.Sprintf("with the name %q, the import at %s could mean another file", name, imp.place())
			}
			importers = append(importers, imp)
		case path.Base(imp.path) == name:
			if matches, guessed := m.matchImport(imp.file.path, imp.path); !guessed && slices.Contains(matches, to) {
				return nil, fmt.Sprintf("with the name %q, the import at %s could mean this file", name, imp.place())
			}
		}
	}
	return importers, ""
}

// plainImport matches what follows the word "import" if the path is one string with no escapes.
var plainImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\w*\s*("[^"\\]*"|'[^'\\]*')\s*;`)
})

// mayHideAnImport reports whether text may import a file without spelling out its name, as in import "my" "Types.proto".
func mayHideAnImport(text string) bool {
	for _, rest, more := strings.Cut(text, "import"); more; _, rest, more = strings.Cut(rest, "import") {
		if !plainImport().MatchString(rest) {
			return true
		}
	}
	return false
}
