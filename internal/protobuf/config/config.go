package config

import (
	"path"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rules"
)

// Config says which rules run on which files. Its methods take paths relative
// to the project root, with forward slashes.
type Config struct {
	// Path is the file it came from. It is empty for the defaults.
	Path     string
	Settings rules.Settings
	// Missing describes each rule that is asked for and does not exist.
	Missing []string
	// Warnings describes the other entries that have no effect.
	Warnings []string

	enabled []rules.Enabled
	// ignored maps a rule's id to the files that it skips.
	ignored                        map[string]rules.Paths
	excludedFiles, excludedFolders rules.Paths
}

// Excludes reports whether the file is not to be linted at all.
func (c *Config) Excludes(file string) bool {
	excluded := c.excludedFiles.Match(file)
	for folder := file; !excluded && folder != path.Dir(folder); {
		folder = path.Dir(folder)
		excluded = c.excludedFolders.Match(folder)
	}
	return excluded
}

// Rules lists the rules that run on the file.
func (c *Config) Rules(file string) []rules.Enabled {
	if len(c.ignored) == 0 {
		return c.enabled
	}
	return slices.DeleteFunc(slices.Clone(c.enabled), func(rule rules.Enabled) bool { return c.ignored[rule.ID].Match(file) })
}

// TellsApart reports whether a file would be treated otherwise under another path, as when the config lists one of them.
func (c *Config) TellsApart(a, b string) bool {
	for _, ignored := range c.ignored {
		if ignored.Match(a) != ignored.Match(b) {
			return true
		}
	}
	return c.Excludes(a) != c.Excludes(b)
}
