package agentconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
)

// likeness grades how much one name resembles another. Zero is not at all.
type likeness int

const (
	// related names share a word. That is enough for a suggestion, and never for a finding.
	related likeness = iota + 1
	// similar names differ in one of three or more words, or in a few letters.
	similar
	// misspelt names differ in one keystroke, a plural, or the order and joining of their words.
	misspelt
)

// nearest finds the tool whose name is most like name.
func nearest(name string, tools []toolset.Tool) (meant string, best likeness) {
	words := stems(name)
	bestShared, bestDistance := 0, 0
	for _, tool := range tools {
		toolWords := stems(tool.Name)
		grade, shared, distance := resemblance(words, toolWords)
		// For remove_note, delete_note is a better guess than create_note.
		if effect := effectOf(words); effect != "" && effect == effectOf(toolWords) {
			shared++
		}
		if cmp.Or(int(grade-best), shared-bestShared, bestDistance-distance) > 0 {
			meant, best, bestShared, bestDistance = tool.Name, grade, shared, distance
		}
	}
	return meant, best
}

func effectOf(words []string) toolset.Effect {
	if len(words) == 0 {
		return ""
	}
	return toolset.EffectOf(words[0])
}

func resemblance(a, b []string) (grade likeness, shared, distance int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	joinedA, joinedB := strings.Join(a, ""), strings.Join(b, "")
	distance = levenshtein.ComputeDistance(joinedA, joinedB)
	switch mostWords := max(len(a), len(b)); {
	case distance <= 1, distance == 2 && slices.Equal(slices.Sorted(strings.SplitSeq(joinedA, "")), slices.Sorted(strings.SplitSeq(joinedB, ""))),
		slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))):
		grade = misspelt
	case shared >= 2 && mostWords-shared <= 1, distance == 2 && len(joinedB) >= 10, distance*5 <= len(joinedB) && shared != 1:
		grade = similar
	case shared > 0, distance*3 <= len(joinedB):
		grade = related
	}
	return grade, shared, distance
}

// stems are the words of a name, in the singular.
func stems(name string) []string {
	words := toolset.Words(name)
	for i, word := range words {
		if stem, ok := strings.CutSuffix(word, "ies"); ok {
			words[i] = stem + "y"
		} else if len(word) > 3 && !strings.HasSuffix(word, "ss") {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}
