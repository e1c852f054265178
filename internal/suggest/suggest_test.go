package suggest

import "testing"

func TestClosest(t *testing.T) {
	candidates := []string{"avoid-tx-origin", "no-console", "filePath", "code"}
	for typed, want := range map[string]string{
		"avoid-tx-orign": "avoid-tx-origin",
		"FILEPATH":       "filePath",
		"tx-origin":      "avoid-tx-origin",
		"path":           "filePath",
		"weather":        "",
		"":               "",
	} {
		if got := Closest(typed, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", typed, got, want)
		}
	}
}
