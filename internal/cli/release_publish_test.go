package cli

import (
	"strings"
	"testing"
)

func TestAnEmptyVersionIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, command := range []string{"release check", "release build", "registry validate", "registry publish"} {
		if output, code := runMain(t, append(strings.Fields(command), "--version", "")...); code == 0 || !strings.Contains(output, "it is empty") {
			t.Errorf("%s: got %d, %s", command, code, output)
		}
	}
}
