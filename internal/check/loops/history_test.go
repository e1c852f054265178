package loops

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

// play records a check for each word, such as "a:x,y" for the issues x and y in the file a.
// It returns the loops that the last one warns of.
func play(t *testing.T, h *History, script string) (warnings []Warning) {
	t.Helper()
	for step, word := range strings.Fields(script) {
		path, messages, _ := strings.Cut(word, ":")
		file := lint.File{Path: path}
		for message := range strings.FieldsFuncSeq(messages, func(r rune) bool { return r == ',' }) {
			file.Findings = append(file.Findings, lint.Finding{Rule: "r", Line: step, Message: message})
		}
		var err error
		if warnings, err = h.Record([]Checked{{"e", file}}, Usage{}); err != nil {
			t.Fatal(err)
		}
	}
	return warnings
}

func TestWhatIsALoop(t *testing.T) {
	for script, want := range map[string]int{
		"a:x a: a:x a: a:x":              3,
		"a:x a:y a:x a:y a:x a:y a:x":    4,
		"a:x-1 a: a:x-20 a: a:x-3":       3,
		"a:x a: a:x":                     0,
		"a:x a:x a:x a:x a:x":            0,
		"a:x b: a:x b: a:x":              0,
		"a:x a: b:x b: c:x":              0,
		"a:'v1' a: a:'v2' a: a:'v3'":     0,
		"a:x a: a:x a: a:x a:":           0,
		"a:x a: a:x a: a:x b:":           0,
		"a:x,x a:x a:x,x a:x a:x,x a:x,": 0,
	} {
		got := 0
		if warnings := play(t, Open(t.TempDir(), "p"), script); len(warnings) > 0 {
			got = warnings[0].Occurrences
		}
		if got != want {
			t.Errorf("%s: %d occurrences, want %d", script, got, want)
		}
	}
}

func TestAFixThatHeldIsForgotten(t *testing.T) {
	h := Open(t.TempDir(), "p")
	play(t, h, "a:x a: a:x a:")
	h.now = func() time.Time { return time.Now().Add(2 * forgetAfter) }
	if warnings := play(t, h, "a:x"); len(warnings) > 0 {
		t.Errorf("got %v", warnings)
	}
}

func TestProcessesShareAHistoryWithTornLines(t *testing.T) {
	dir := t.TempDir()
	one, other := Open(dir, "p"), Open(dir, "p")
	play(t, one, "a:x")
	play(t, other, "a:")
	data, _ := os.ReadFile(one.path)
	if err := os.WriteFile(one.path, append(data, "junk\n"+`{"v":1,"changes":[{"eng`...), 0o600); err != nil {
		t.Fatal(err)
	}
	play(t, one, "a:x")
	play(t, other, "a: a:x")
	for _, h := range []*History{one, other, Open(dir, "p")} {
		if loops, err := h.Loops(); err != nil || len(loops) != 1 || loops[0].Signature != "r:x" || loops[0].Occurrences != 3 || loops[0].File != "a" {
			t.Errorf("got %v, %v", loops, err)
		}
	}
	if loops, _ := Open(dir, "another project").Loops(); len(loops) > 0 {
		t.Errorf("another project has %v", loops)
	}
	if stats, err := one.Stats(); err != nil || stats.Checks != 5 || stats.MalformedLines != 2 || stats.LoopWarnings != 1 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

func TestRotationAndBoundedReplay(t *testing.T) {
	dir := t.TempDir()
	open := func() *History {
		h := Open(dir, "p")
		h.rotateAt, h.replayTail = 4000, 2000
		return h
	}
	h := open()
	play(t, h, "old:x old: old:x old: old:x")
	// At every size of the file, a loop among the latest checks is found after a restart.
	for round := range 20 {
		name := string(rune('a' + round))
		play(t, h, strings.ReplaceAll("F:x F: F:x F: F:x", "F", name))
		loops, err := open().Loops()
		if err != nil || !slices.ContainsFunc(loops, func(w Warning) bool { return w.File == name }) || len(loops) > 4 {
			t.Fatalf("round %d: %v, %v", round, loops, err)
		}
	}
	files, _ := os.ReadDir(filepath.Dir(h.path))
	if info, _ := os.Stat(h.path); len(files) != 2 || info.Size() > 4200 {
		t.Errorf("%d files, the current one of %d bytes", len(files), info.Size())
	}
}

func TestStats(t *testing.T) {
	h := Open(t.TempDir(), "p")
	if stats, _ := h.Stats(); stats != (Stats{}) {
		t.Errorf("with no checks: %+v", stats)
	}
	for _, usage := range []Usage{{30, 2000, 200, 10, 0}, {10, 100, 400, 10, 10}, {5, 0, 100, 20, 20}} {
		if _, err := h.Record(nil, usage); err != nil {
			t.Fatal(err)
		}
	}
	stats, _ := h.Stats()
	if got := [...]float64{float64(stats.Shortened), *stats.MeanReduction, *stats.CacheHitRate, *stats.MeanLatency, *stats.MaxLatency}; got != [...]float64{1, 90, 75, 15, 30} {
		t.Errorf("got %v", got)
	}
}
