// Package repotest finds this repository's files for tests and benchmarks.
package repotest

import (
	"os"
	"path/filepath"
)

// root is found at start-up, before a test can change folders. A source file's own path
// would not do: -trimpath leaves it out.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "solhint-mcp")); err == nil {
			break
		}
	}
	return dir
}()

// Path is the absolute path of a file in this repository.
func Path(elem ...string) string {
	return filepath.Join(append([]string{root}, elem...)...)
}
