package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Paths are the files or folders that a config lists. Each entry stands for itself, and for what it matches as a glob.
type Paths struct {
	exact map[string]bool
	globs []string
}

// Add adds a decoded list.
func (p *Paths) Add(value any) error {
	var entries []string
	if err := SetList(&entries, value); err != nil {
		return err
	}
	if p.exact == nil {
		p.exact = map[string]bool{}
	}
	for _, entry := range entries {
		entry = path.Clean(strings.ReplaceAll(entry, `\`, "/"))
		if p.exact[entry] = true; strings.ContainsAny(entry, "*?[{") && doublestar.ValidatePattern(entry) {
			p.globs = append(p.globs, entry)
		}
	}
	return nil
}

// Match takes a clean path with forward slashes.
func (p Paths) Match(name string) bool {
	return p.exact[name] || name != "." && slices.ContainsFunc(p.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
