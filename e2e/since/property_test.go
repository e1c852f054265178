//go:build e2e

package since_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

var seeds = flag.Uint64("seeds", 4, "how many sets of random edits to try")

// line remembers whether an edit has planted it.
type line struct {
	text      string
	isPlanted bool
}

// editor changes a copy of OpenZeppelin at random.
type editor struct {
	*rand.Rand
	files map[string][]line
}

func TestSinceReportsEveryPlantedFindingAndNoOldOne(t *testing.T) {
	t.Parallel()
	sources, err := harness.ReadSolidity(harness.OpenZeppelin)
	if err != nil {
		t.Fatal(err)
	}
	// A planted line may truly make its function too long or too complex, which is a new finding on an old line.
	r := newFolder(t, files{".solhint.json": `{"extends": "solhint:recommended", "rules": {"function-max-lines": "off", "no-complex-fallback": "off"}}`})
	r.write(sources)
	r.commit()
	for seed := range *seeds {
		e := editor{rand.New(rand.NewPCG(seed, 0)), map[string][]line{}}
		for name, text := range sources {
			e.files[name] = linesOf(text, false)
		}
		r.git("checkout", "--force", "-B", "work", "main")
		for step := range 3 { // What is committed, what is staged, and what is neither.
			e.editSome()
			r.remove(harness.OpenZeppelin)
			for name := range e.files {
				r.write(files{name: e.text(name)})
			}
			switch step {
			case 0:
				r.commit()
			case 1:
				r.git("add", "--all")
			}
		}
		all, got := r.check(), r.check("--since", "main")
		planted := slices.DeleteFunc(slices.Clone(all), func(f finding) bool { return !e.files[f.file][f.line-1].isPlanted })
		t.Logf("seed %d: %d findings, of which %d are planted", seed, len(all), len(planted))
		if len(planted) < 20 || len(all) < 1000 {
			t.Errorf("seed %d tests too little", seed)
		}
		if !slices.Equal(got, planted) {
			t.Fatalf("seed %d: missed %v, and reported the old %v", seed, without(planted, got), without(got, planted))
		}
		r.git("add", "--all")
	}
}

func without(list, others []finding) []finding {
	return slices.DeleteFunc(slices.Clone(list), func(f finding) bool { return slices.Contains(others, f) })
}

func linesOf(text string, isPlanted bool) (lines []line) {
	for each := range strings.Lines(text) {
		lines = append(lines, line{each, isPlanted})
	}
	return lines
}

func (e editor) text(name string) string {
	var text strings.Builder
	for _, l := range e.files[name] {
		text.WriteString(l.text)
	}
	return text.String()
}

// editSome makes several edits to each of some files, so that they meet.
func (e editor) editSome() {
	for range 25 {
		names := slices.Sorted(maps.Keys(e.files))
		name := names[e.IntN(len(names))]
		for range 4 {
			e.edit(name)
		}
		if e.IntN(4) == 0 {
			e.rename(name, path.Join(path.Dir(names[e.IntN(len(names))]), fmt.Sprint("Moved", e.Uint32(), ".sol")))
		}
	}
}

// function is the lines of one that has a body, its comments included.
type function struct {
	*syntax.Node
	start, body, end int
}

func (e editor) functions(name string) (found []function) {
	text := e.text(name)
	tree, _ := syntax.Parse(text) // The check reports a file that does not parse.
	lineAt := func(offset int) int { return strings.Count(text[:offset], "\n") }
	for _, decl := range tree.All(syntax.Function) {
		if body := decl.Child(syntax.Body); body != nil && lineAt(body.Start()) < lineAt(body.End()) {
			start := decl.Start()
			if comments := tree.CommentsBefore(decl); len(comments) > 0 {
				start = strings.LastIndexByte(text[:comments[0].Start], '\n') + 1
				if strings.TrimSpace(text[start:comments[0].Start]) != "" { // It trails the declaration before.
					continue
				}
			}
			found = append(found, function{decl, lineAt(start), lineAt(body.Start()) + 1, lineAt(decl.End()) + 1})
		}
	}
	return found
}

func (e editor) edit(name string) {
	functions, lines := e.functions(name), e.files[name]
	if len(functions) == 0 {
		e.files[name] = append(linesOf("// A remark.\n", false), lines...)
		return
	}
	f, other := functions[e.IntN(len(functions))], functions[e.IntN(len(functions))]
	chunk := slices.Clone(lines[f.start:f.end])
	switch choice := e.IntN(6); {
	case choice == 0:
		lines = slices.Insert(lines, f.body, linesOf(fmt.Sprintf("require(%d > 1, \"a reason that is too long to fit in one word\");\n", e.Uint32()), true)...)
	case choice == 1 && f.Has(syntax.Private|syntax.Internal) && !f.Has(syntax.Overrides): // The copy's findings look just like old ones.
		copied := strings.NewReplacer("function "+f.Name+"(", fmt.Sprintf("function %sCopy%d(", f.Name, e.Uint32()))
		for i := range chunk {
			chunk[i] = line{copied.Replace(chunk[i].text), true}
		}
		lines = slices.Insert(lines, f.end, chunk...)
	case choice == 2 && other.Parent == f.Parent && other.end <= f.start:
		lines = slices.Insert(slices.Delete(lines, f.start, f.end), other.start, chunk...)
	case choice == 3:
		for i := f.start; i < f.end; i++ {
			lines[i].text = strings.ReplaceAll(lines[i].text, "    ", "\t")
		}
	default:
		lines = slices.Insert(lines, f.body, linesOf(strings.Repeat("\n// A remark.\n", 1+e.IntN(3)), false)...)
	}
	e.files[name] = lines
}

var importPath = regexp.MustCompile(`"\.\.?/[^"]*\.sol"`)

// rename mends the imports too.
func (e editor) rename(from, to string) {
	moved := func(name string) string {
		if name == from {
			return to
		}
		return name
	}
	for name, lines := range e.files {
		for i, l := range lines {
			if strings.Contains(l.text, `.sol"`) {
				lines[i].text = importPath.ReplaceAllStringFunc(l.text, func(quoted string) string {
					target := path.Join(path.Dir(name), strings.Trim(quoted, `"`))
					if name != from && target != from {
						return quoted
					}
					relative, _ := filepath.Rel(path.Dir(moved(name)), moved(target)) // Both are relative.
					return `"./` + filepath.ToSlash(relative) + `"`
				})
			}
		}
	}
	e.files[to] = e.files[from]
	delete(e.files, from)
}
