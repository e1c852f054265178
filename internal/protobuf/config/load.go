// Package config reads protolint's configuration in all its forms.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/solhint-mcp/solhint-mcp/internal/jsonc"
)

const (
	packageJSON = "package.json"
	pyproject   = "pyproject.toml"
)

// Find loads the config that applies in dir, or the defaults. Each kind of file
// is looked for all the way up before the next kind, and nothing is merged.
func Find(dir string) (*Config, error) {
	for _, names := range [][]string{{".protolint.yaml", ".protolint.yml", "protolint.yaml", "protolint.yml"}, {packageJSON}, {pyproject}} {
		for folder, below := dir, ""; folder != below; folder, below = filepath.Dir(folder), folder {
			for _, name := range names {
				path := filepath.Join(folder, name)
				data, err := os.ReadFile(path)
				if errors.Is(err, fs.ErrNotExist) {
					continue
				} else if err != nil {
					return nil, fmt.Errorf("cannot read the config: %w", err)
				}
				shown, _ := filepath.Rel(dir, path) // Both are absolute.
				return parse(filepath.ToSlash(shown), string(data), false)
			}
		}
	}
	return decode("", nil, false)
}

// Parse reads a config that the user named. The extension of path picks the format.
func Parse(path, text string) (*Config, error) { return parse(path, text, true) }

func parse(path, text string, named bool) (*Config, error) {
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	if strings.TrimSpace(string(data)) == "" && (named || filepath.Base(path) != pyproject) {
		return nil, fmt.Errorf("%s is empty; fill it in, or delete it to use the defaults", path)
	}
	var document map[string]any
	var section any
	var err error
	var expected string
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		if err := yaml.Unmarshal(data, &document); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return decode(path, document, true)
	case ".json":
		err = jsonc.Unmarshal(text, &document)
		section, expected = document["protolint"], `a "protolint" key`
	case ".toml":
		err = toml.Unmarshal(data, &document)
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		expected = "a [tools.protolint] table"
		for _, table := range []string{"tool", "tools"} {
			if tools, ok := document[table].(map[string]any); ok && tools["protolint"] != nil {
				section = tools["protolint"]
			}
		}
	default:
		return nil, fmt.Errorf("%s: a config file must end in .yaml, .yml, .json or .toml", path)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case section == nil && named:
		return nil, fmt.Errorf("%s lacks %s, where the settings go", path, expected)
	case section == nil:
		return decode("", nil, false)
	}
	return decode(path, map[string]any{"lint": section}, false)
}
