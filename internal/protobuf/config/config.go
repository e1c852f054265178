package config

import (
	"slices"
	"strings"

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
	// ignored maps a file to the ids of the rules that skip it.
	ignored                        map[string][]string
	excludedFiles, excludedFolders []string
}

// Excludes reports whether the file is not to be linted at all.
func (c *Config) Excludes(path string) bool {
	return slices.Contains(c.excludedFiles, path) || slices.ContainsFunc(c.excludedFolders, func(folder string) bool {
		return folder == "." || strings.HasPrefix(path, folder+"/")
	})
}

// Rules lists the rules that run on the file.
func (c *Config) Rules(path string) []rules.Enabled {
	ignored := c.ignored[path]
	if ignored == nil {
		return c.enabled
	}
	return slices.DeleteFunc(slices.Clone(c.enabled), func(rule rules.Enabled) bool { return slices.Contains(ignored, rule.ID) })
}

// Names reports whether the config picks the file out by its path, which a rename would undo.
func (c *Config) Names(path string) bool {
	return c.ignored[path] != nil || slices.Contains(c.excludedFiles, path)
}
