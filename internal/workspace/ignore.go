package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignore is a list of patterns in gitignore syntax. The zero value ignores nothing.
//
// Each pattern is filed under some plain text that whatever it matches must
// have, so that a path is tried against few of them however long the list is.
type Ignore struct {
	patterns []ignorePattern
	byClue   map[clue][]int
	// lengths holds the distinct lengths of the clues at each place.
	lengths [places][]int
}

type ignorePattern struct {
	glob                string
	negated, folderOnly bool
}

// clue is text at a place in a path.
type clue struct {
	place int
	text  string
}

const (
	startOfPath = iota
	startOfName
	endOfPath
	places
)

// Braces are plain characters in gitignore syntax, and alternatives to doublestar.
var escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// ParseIgnore reads the text of an ignore file.
func ParseIgnore(text string) Ignore {
	ignore := Ignore{byClue: map[clue][]int{}}
	for line := range strings.Lines(Decode(text)) {
		line = strings.TrimRight(line, " \t\n")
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
		ignore.add(pattern)
	}
	return ignore
}

// add files a pattern under the clue that the fewest others have, or among equals, the longest.
func (ig *Ignore) add(pattern ignorePattern) {
	best := clue{}
	for _, c := range cluesOf(pattern.glob) {
		rarer := len(ig.byClue[best]) - len(ig.byClue[c])
		if c.text != "" && (best.text == "" || rarer > 0 || rarer == 0 && len(c.text) > len(best.text)) {
			best = c
		}
	}
	ig.byClue[best], ig.patterns = append(ig.byClue[best], len(ig.patterns)), append(ig.patterns, pattern)
	if !slices.Contains(ig.lengths[best.place], len(best.text)) {
		ig.lengths[best.place] = append(ig.lengths[best.place], len(best.text))
	}
}

// cluesOf trims the slash beside a wildcard, since ** may stand for no folder at all.
func cluesOf(glob string) []clue {
	const special = `*?[]\`
	plainStart := func(text string) string {
		if i := strings.IndexAny(text, special); i >= 0 {
			return strings.TrimSuffix(text[:i], "/")
		}
		return text
	}
	clues := []clue{
		{startOfPath, plainStart(glob)},
		{endOfPath, strings.TrimPrefix(glob[strings.LastIndexAny(glob, special)+1:], "/")},
	}
	if slash := strings.LastIndexByte(glob, '/'); !strings.Contains(glob[:slash+1], "[") { // A class may hold the slash.
		clues = append(clues, clue{startOfName, plainStart(glob[slash+1:])})
	}
	return clues
}

// Matches reports whether the file at path is ignored, itself or through a folder above it.
func (ig Ignore) Matches(path string) bool {
	if len(ig.patterns) == 0 {
		return false
	}
	for i := range len(path) {
		if path[i] == '/' && ig.Overrule(false, path[:i], true) {
			return true
		}
	}
	return ig.Overrule(false, path, false)
}

// Overrule reports whether file itself is ignored, given what the ignore files
// in the folders above have decided. It does not look at the folders in its path.
func (ig Ignore) Overrule(ignored bool, file string, isFolder bool) bool {
	last := -1 // The last pattern that matches decides.
	for place, text := range [places]string{startOfPath: file, startOfName: path.Base(file), endOfPath: file} {
		for _, length := range ig.lengths[place] {
			if length > len(text) {
				continue
			}
			found := clue{place, text[:length]}
			if place == endOfPath {
				found.text = text[len(text)-length:]
			}
			for _, i := range ig.byClue[found] {
				if pattern := ig.patterns[i]; i > last && (isFolder || !pattern.folderOnly) && doublestar.MatchUnvalidated(pattern.glob, file) {
					last, ignored = i, !pattern.negated
				}
			}
		}
	}
	return ignored
}
