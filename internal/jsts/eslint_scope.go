package jsts

import (
	"path/filepath"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/npmscript"
)

// frameworks have a lint command that runs ESLint on paths of their own choosing.
var frameworks = []string{"next", "ng", "nx", "expo", "vue-cli-service"}

// scope is a package whose scripts run ESLint, with the paths of each of their commands.
type scope struct {
	dir   string
	paths [][]string
}

// outOfScope picks the files that no ESLint command in the scripts of their packages takes in. Nobody has held those
// to the config, which seldom suits them. A target inside a package replaces its scripts' paths, as on ESLint's command line.
func (e eslint) outOfScope(at home, paths, targets []string) (left []string) {
	known := map[string][]scope{}
	var scopesOf func(dir string) []scope // Innermost first.
	scopesOf = func(dir string) []scope {
		scopes, done := known[dir]
		if !done {
			if own := (scope{dir, eslintPaths(readManifest(dir))}); len(own.paths) > 0 {
				scopes = []scope{own}
			}
			if dir != at.dir && dir != filepath.Dir(dir) {
				scopes = append(scopes, scopesOf(filepath.Dir(dir))...)
			}
			known[dir] = scopes
		}
		return scopes
	}
	for _, path := range paths {
		file := e.Root.Abs(path)
		scopes := scopesOf(filepath.Dir(file))
		if len(scopes) > 0 && !slices.ContainsFunc(scopes, func(s scope) bool { return s.covers(file) }) &&
			!slices.ContainsFunc(targets, func(target string) bool { return contains(target, file) && !contains(target, scopes[0].dir) }) {
			left = append(left, path)
		}
	}
	return left
}

func (s scope) covers(file string) bool {
	rel, _ := filepath.Rel(s.dir, file) // Both are absolute.
	return slices.ContainsFunc(s.paths, func(globs []string) bool { return npmscript.Covers(globs, filepath.ToSlash(rel)) })
}

func eslintPaths(m manifest) (paths [][]string) {
	for _, command := range eslintCommands(m) {
		paths = append(paths, command.paths)
	}
	for _, script := range m.Scripts {
		for _, words := range npmscript.Commands(script) {
			if i := slices.Index(words, "lint"); i > 0 && slices.Contains(frameworks, words[i-1]) {
				return append(paths, nil)
			}
		}
	}
	return paths
}
