package agentconfig

import (
	"cmp"
	"maps"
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

// mostCompared is the number of tools that one name is compared with.
const mostCompared = 48

// nameIndex finds the tools whose names are like a given one, at a cost that does not grow with their number.
type nameIndex struct {
	names []string
	words [][]string
	// byPiece holds the indexes of the names that have a word, or a run of three letters.
	byPiece map[string][]int
}

func newNameIndex(tools []toolset.Tool) *nameIndex {
	index := &nameIndex{names: toolset.Names(tools), byPiece: map[string][]int{}}
	for i, name := range index.names {
		index.words = append(index.words, stems(name))
		for _, piece := range pieces(index.words[i]) {
			index.byPiece[piece] = append(index.byPiece[piece], i)
		}
	}
	return index
}

func pieces(words []string) []string {
	found, joined := slices.Clone(words), "  "+strings.Join(words, "")+"  "
	for i := range len(joined) - 2 {
		found = append(found, joined[i:i+3])
	}
	return found
}

// candidates lists, in order, the names that share the rarest pieces with words. A near miss shares most pieces, so it is among them.
func (x *nameIndex) candidates(words []string) []int {
	own := pieces(words)
	slices.SortStableFunc(own, func(a, b string) int { return len(x.byPiece[a]) - len(x.byPiece[b]) })
	chosen := map[int]bool{}
	for _, piece := range own {
		for _, i := range x.byPiece[piece] {
			if len(chosen) == mostCompared {
				break
			}
			chosen[i] = true
		}
	}
	return slices.Sorted(maps.Keys(chosen))
}

// nearest finds the tool whose name is most like name.
func (x *nameIndex) nearest(name string) (meant string, best likeness) {
	words := stems(name)
	bestShared, bestDistance := 0, 0
	for _, i := range x.candidates(words) {
		toolWords := x.words[i]
		grade, shared, distance := resemblance(words, toolWords)
		// For remove_note, delete_note is a better guess than create_note.
		if effect := effectOf(words); effect != "" && effect == effectOf(toolWords) {
			shared++
		}
		if cmp.Or(int(grade-best), shared-bestShared, bestDistance-distance) > 0 {
			meant, best, bestShared, bestDistance = x.names[i], grade, shared, distance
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
		shared == len(b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))):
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
