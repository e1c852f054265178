// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate nearest to typed, or "" if none is near.
// Letter case is ignored, and the earlier candidate wins a tie.
func Closest(typed string, candidates []string) string {
	typed = strings.ToLower(typed)
	best, bestDistance := "", max(1, len(typed)/3)+1
	for _, candidate := range candidates {
		if len(typed)-len(candidate) >= bestDistance {
			continue
		}
		if distance := editDistance(typed, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best != "" || len(typed) < 4 {
		return best
	}
	for _, candidate := range candidates {
		if strings.Contains(strings.ToLower(candidate), typed) {
			return candidate
		}
	}
	return ""
}

// editDistance counts two swapped letters, the commonest slip, as one edit.
func editDistance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

// Hint returns ` (did you mean "x"?)` for the end of a message, or "".
func Hint(typed string, candidates []string) string {
	if closest := Closest(typed, candidates); closest != "" {
		return fmt.Sprintf(" (did you mean %q?)", closest)
	}
	return ""
}
