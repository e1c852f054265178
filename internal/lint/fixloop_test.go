package lint

import (
	"context"
	"strings"
	"testing"
)

// swap is a rule that replaces each from with to.
type swap struct{ rule, from, to, withheld string }

// swapper takes a text with "!" in it for one that does not parse.
func swapper(swaps ...swap) Linter {
	return func(_ context.Context, draft Draft) ([]File, error) {
		text, file := draft.Sources["a"], File{Path: "a"}
		if strings.Contains(text, "!") {
			return []File{{Path: "a", Findings: []Finding{{Severity: Error}}}}, nil
		}
		for _, s := range swaps {
			for at := range len(text) {
				if strings.HasPrefix(text[at:], s.from) {
					fix := &Fix{Edits: []Edit{{Start: at, End: at + len(s.from), Text: s.to}}, Withheld: s.withheld}
					file.Findings = append(file.Findings, Finding{Rule: s.rule, Fix: fix})
				}
			}
		}
		return []File{file}, nil
	}
}

func TestApplyFixes(t *testing.T) {
	for name, c := range map[string]struct {
		swaps                []swap
		unsafe               bool
		text, want, withheld string
	}{
		"overlaps wait a round":  {swaps: []swap{{"x", "ab", "b", ""}, {"y", "bc", "C", ""}}, text: "abc", want: "C"},
		"unsafe is withheld":     {swaps: []swap{{"x", "a", "b", "risky"}}, text: "a", want: "a", withheld: "risky"},
		"unsafe on request":      {swaps: []swap{{"x", "a", "b", "risky"}}, unsafe: true, text: "a", want: "b"},
		"a breaking rule is off": {swaps: []swap{{"x", "a", "!", ""}, {"y", "b", "B", ""}}, text: "ab", want: "aB", withheld: "the result would not parse"},
		"rounds are capped":      {swaps: []swap{{"x", "a", "b", ""}, {"y", "b", "a", ""}}, text: "a", want: "a", withheld: "the fixes did not settle"},
	} {
		outcome, err := ApplyFixes(t.Context(), Sources{"a": c.text}, swapper(c.swaps...), c.unsafe)
		if err != nil {
			t.Fatal(err)
		}
		withheld := ""
		for _, finding := range outcome.Remaining[0].Findings {
			withheld += finding.Fix.Withheld
		}
		if outcome.Sources["a"] != c.want || withheld != c.withheld {
			t.Errorf("%s: got %q, withheld %q", name, outcome.Sources["a"], withheld)
		}
	}
}

func TestPositionsCountUTF16InAnyOrder(t *testing.T) {
	const text = "a\r\n😀é\rb\nc"
	lines := NewLines(text)
	for _, c := range [][3]int{{0, 1, 1}, {7, 2, 3}, {10, 3, 1}, {3, 2, 1}, {12, 4, 1}, {len(text), 4, 2}} {
		if line, column := lines.Position(c[0]); line != c[1] || column != c[2] {
			t.Errorf("offset %d is at %d:%d, want %d:%d", c[0], line, column, c[1], c[2])
		}
	}
}
