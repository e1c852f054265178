package workspace

import (
	"os"
	"path/filepath"
)

// Home is the user's home folder.
func Home() (string, error) { return os.UserHomeDir() }

// SameFile reports whether two paths on disk lead to one file or folder.
func SameFile(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// IsAboveProjects reports whether the absolute path dir is the home folder or the root of a filesystem.
func IsAboveProjects(dir string) bool {
	home, _ := Home() // Without one, no folder is the same as it.
	return filepath.Dir(dir) == dir || SameFile(home, dir)
}

// RepositoryOf is the top of the Git repository that holds the absolute path
// dir, or "". A home folder under version control does not count.
func RepositoryOf(dir string) string {
	for ; !IsAboveProjects(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// Getenv is the value of an environment variable that chooses among a project's settings.
func Getenv(name string) string { return os.Getenv(name) }
