package scaffold

import "testing"

func TestTheWorkflowNamesAToolchainThatCanBeDownloaded(t *testing.T) {
	for version, want := range map[string]string{
		"go1.26.8": "go1.26.8", "go1.27rc1": "go1.27rc1", "go1.26.8-X:nodwarf5": "go1.26.8", "go1.28-devel_0a1b2c3": "auto",
	} {
		if got := toolchainOf(version); got != want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}
