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
		if distance := levenshtein.ComputeDistance(typed, strings.ToLower(candidate)); distance < bestDistance {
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

// Hint returns ` (did you mean "x"?)` for the end of a message, or "".
func Hint(typed string, candidates []string) string {
	if closest := Closest(typed, candidates); closest != "" {
		return fmt.Sprintf(" (did you mean %q?)", closest)
	}
	return ""
}
