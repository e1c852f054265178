package workspace

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignore is a list of patterns in gitignore syntax. The zero value ignores nothing.
type Ignore []ignorePattern

type ignorePattern struct {
	glob                string
	negated, folderOnly bool
}

// Braces are plain characters in gitignore syntax, and alternatives to doublestar.
var escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// ParseIgnore reads the text of an ignore file.
func ParseIgnore(text string) Ignore {
	var ignore Ignore
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var pattern ignorePattern
		line, pattern.negated = strings.CutPrefix(line, "!")
		line, pattern.folderOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // What is inside the folder, but not the folder itself.
		}
		line = strings.TrimPrefix(strings.TrimPrefix(line, "./"), "/")
		pattern.glob = escapeBraces.Replace(line)
		ignore = append(ignore, pattern)
	}
	return ignore
}

// Matches reports whether the file at path is ignored, itself or through a folder above it.
func (ig Ignore) Matches(path string) bool {
	if len(ig) == 0 {
		return false
	}
	for i := range len(path) {
		if path[i] == '/' && ig.decide(path[:i], true) {
			return true
		}
	}
	return ig.decide(path, false)
}

func (ig Ignore) decide(path string, isFolder bool) bool { return ig.Overrule(false, path, isFolder) }

// Overrule reports whether path itself is ignored, given what the ignore files
// in the folders above have decided. It does not look at the folders in path.
func (ig Ignore) Overrule(ignored bool, path string, isFolder bool) bool {
	for _, pattern := range ig {
		if pattern.negated == ignored && (isFolder || !pattern.folderOnly) && doublestar.MatchUnvalidated(pattern.glob, path) {
			ignored = !pattern.negated
		}
	}
	return ignored
}
