package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// Find lists the files that a user means by target: a file, the files under a
// folder whose names end in extension, or the matches of a glob that do. A name
// that exists is never read as a glob. Hidden folders are searched only if the
// glob spells out a hidden name. Errors are as for Walk.
func (r *Root) Find(ctx context.Context, target, extension string) ([]string, error) {
	name, err := r.Rel(target)
	if err != nil {
		return nil, err
	}
	wanted := func(name string) bool { return strings.EqualFold(path.Ext(name), extension) }
	pattern, exceptions := translateGlob(name)
	info, err := r.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return r.Walk(ctx, name, Visible, wanted)
	case err == nil:
		return []string{name}, nil
	case errors.Is(err, ErrOutside) || !strings.ContainsAny(pattern, "*?[{"):
		return nil, err
	case !doublestar.ValidatePattern(pattern):
		return nil, fmt.Errorf("%s is not a valid glob; check its brackets and braces", target)
	case strings.Contains(pattern, "../"):
		return nil, r.outside(target)
	}
	base, rest := doublestar.SplitPattern(pattern)
	if info, err := r.Stat(base); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return nil, nil
	}
	spellsHidden := strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
	anyDepth, depth := strings.Contains(rest, "**"), strings.Count(pattern, "/")
	return r.Walk(ctx, base,
		func(dir string) bool {
			return (spellsHidden || Visible(dir)) && (anyDepth || strings.Count(dir, "/") < depth)
		},
		func(name string) bool {
			matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }
			return wanted(name) && matches(pattern) && !slices.ContainsFunc(exceptions, matches)
		})
}

var (
	extendedGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[?*+@!]\([^()/]*\)`) })
	dotsInBraces  = strings.NewReplacer("{./", "{", ",./", ",")
)

// translateGlob rewrites the groups of Node's globs, such as @(a|b) and !(a), which scripts
// made for Solhint use. A file must match pattern and none of exceptions. Groups that may repeat match once.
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
