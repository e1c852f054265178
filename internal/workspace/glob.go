package workspace

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// glob is a target with wildcards. A file must match pattern and none of exceptions.
type glob struct {
	pattern    string
	exceptions []string
	// base is the folder before the first wildcard, and rest what follows it.
	base, rest string
}

func parseGlob(name string) (g glob, isGlob bool) {
	g.pattern, g.exceptions = translateGlob(name)
	g.base, g.rest = doublestar.SplitPattern(g.pattern)
	return g, strings.ContainsAny(g.pattern, "*?[{")
}

func (g glob) isValid() bool { return doublestar.ValidatePattern(g.pattern) }

// mayMatchUnder admits a hidden folder only if the glob spells out a hidden name.
func (g glob) mayMatchUnder(dir string) bool {
	return (Visible(dir) || strings.Contains("/"+g.rest, "/.")) &&
		(strings.Contains(g.rest, "**") || strings.Count(dir, "/") < strings.Count(g.pattern, "/"))
}

func (g glob) matches(file string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
	return matches(g.pattern) && !slices.ContainsFunc(g.exceptions, matches)
}

var (
	extendedGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[?*+@!]\([^()/]*\)`) })
	dotsInBraces  = strings.NewReplacer("{./", "{", ",./", ",")
)

// translateGlob rewrites the groups of Node's globs, such as @(a|b) and !(a), which scripts
// made for Solhint use. Groups that may repeat match once.
func translateGlob(glob string) (pattern string, exceptions []string) {
	if glob = dotsInBraces.Replace(glob); !strings.Contains(glob, "(") {
		return glob, nil
	}
	rewrite := func(spelledOut string) string {
		return extendedGroup().ReplaceAllStringFunc(glob, func(group string) string {
			alternatives := strings.ReplaceAll(group[2:len(group)-1], "|", ",")
			switch {
			case group[0] == '!' && group != spelledOut:
				return "{*}"
			case group[0] == '?' || group[0] == '*':
				alternatives += ","
			}
			return "{" + alternatives + "}"
		})
	}
	for _, group := range extendedGroup().FindAllString(glob, -1) {
		if group[0] == '!' {
			exceptions = append(exceptions, rewrite(group))
		}
	}
	return rewrite(""), exceptions
}
