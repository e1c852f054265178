package protobuf

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestFixesKeepTheMeaningOfRandomProjects draws names from a pool so small that
// renames often clash with other names or capture references.
func TestFixesKeepTheMeaningOfRandomProjects(t *testing.T) {
	t.Parallel()
	compiled, renamed, withheld := 0, 0, 0
	for seed := range uint64(600) {
		files := (&generator{Rand: rand.New(rand.NewPCG(seed, 1))}).project()
		f, engine := &fixture{roots: []string{"."}}, newEngine(t, files)
		before, err := f.compile(t, engine, files, nil)
		if err != nil {
			continue
		}
		job := Job{Targets: []string{"."}, Fix: true, Unsafe: seed%2 == 0}
		report := run(t, engine, job)
		after, err := f.compile(t, engine, files, movesOf(report))
		expectSameMeaning(t, before, after, err, job.Unsafe)
		if again := run(t, engine, job); len(again.Changes) > 0 {
			t.Errorf("a second fix changed %v", again.Changes)
		}
		left := describe(report, false)
		if strings.Contains(left, "would not parse") || strings.Contains(left, "did not settle") {
			t.Error("the fix loop had to step in")
		}
		if t.Failed() {
			for _, name := range slices.Sorted(maps.Keys(files)) {
				t.Logf("%s:\n%s", name, files[name])
			}
			t.Fatalf("seed %d:\n%s", seed, left)
		}
		compiled, renamed, withheld = compiled+1, renamed+len(report.Renames), withheld+strings.Count(left, "would mean something else")
	}
	if compiled < 100 || renamed < 500 || withheld < 10 {
		t.Errorf("too little was tested: %d projects, %d renames, %d captures", compiled, renamed, withheld)
	}
}

type generator struct {
	*rand.Rand
	out strings.Builder
	// types holds the full names of the messages so far.
	types [][]string
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// write follows each statement with some kind of space or comment.
func (g *generator) write(format string, args ...any) {
	fmt.Fprintf(&g.out, format, args...)
	g.out.WriteString(g.pick("\n", "\n", "\n   ", " ", "", " // c\n", " /* c */ ", "\n// c\n\t"))
}

func (g *generator) project() map[string]string {
	files := map[string]string{}
	for _, name := range []string{g.pick("a.proto", "A.proto"), g.pick("b.proto", "dir/B-b.proto"), "c.proto"} {
		g.out.Reset()
		g.write(`syntax = 'proto2';`)
		for _, earlier := range slices.Backward(slices.Sorted(maps.Keys(files))) {
			g.write("import %q;", earlier)
		}
		pkg := g.pick("p", "P", "p.q", "P.Q", "p.Q", "P.q", "Q", "p.a_b")
		g.write("package %s;", pkg)
		for _, name := range g.typeNames(1 + g.IntN(2)) {
			g.message(append(strings.Split(pkg, "."), name), 0)
		}
		if g.IntN(3) == 0 {
			g.write("service s%d {", len(files))
			g.write("rpc %s(%s) returns (%s);", g.typeNames(1)[0], g.reference(), g.reference())
			g.write("}")
		}
		files[name] = g.out.String() + "\n"
	}
	return files
}

func (g *generator) some(n int, pool ...string) []string {
	g.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return pool[:n]
}

func (g *generator) typeNames(n int) []string {
	return g.some(n, "a_b", "aB", "AB", "q", "Q", "c_d", "CD", "cD", "x_y_entry", "XYEntry")
}

func (g *generator) message(name []string, depth int) {
	g.types = append(g.types, name)
	g.write("message %s {", name[len(name)-1])
	for _, nested := range g.typeNames(g.IntN(3 - depth)) {
		g.message(append(slices.Clone(name), nested), depth+1)
	}
	for i, field := range g.some(g.IntN(3), "xY", "x_y", "XY", "item", "items", "Item") {
		g.write(g.pick("optional %s %s = %d;", "repeated %s %s = %d;", "map<string, %s> %s = %d;"), g.reference(), field, i+1)
	}
	if g.IntN(4) == 0 {
		values := g.some(2, "none", "NONE", "E_NONE", "eOne", "E_ONE", "one")
		g.write("enum e { %s = 0; %s = 1; }", values[0], values[1])
		g.write("optional e kind = 9 [default = %s];", g.pick(values...))
	}
	g.write("}")
}

// reference names a recent message by some of the end of its full name.
func (g *generator) reference() string {
	if g.IntN(4) == 0 {
		return "." + strings.Join(g.types[g.IntN(len(g.types))], ".")
	}
	name := g.types[max(0, len(g.types)-1-g.IntN(2))]
	if g.IntN(2) == 0 {
		name = name[max(0, len(name)-1-g.IntN(3)):]
	}
	return strings.Join(name, ".")
}
