// Package config reads protolint's configuration in all its forms.
package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/solhint-mcp/solhint-mcp/internal/jsonc"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

const (
	packageJSON = "package.json"
	pyproject   = "pyproject.toml"
)

// Find loads the config that applies in the project's root, or the defaults. Each kind of
// file is looked for all the way up before the next kind, and nothing is merged.
func Find(root *workspace.Snapshot) (*Config, error) {
	if found, err := FindIn(root.Trusted(), root.Ancestors()...); found != nil || err != nil {
		return found, err
	}
	return decode("", nil, false)
}

// FindIn is Find in the given folders alone. The config is nil if they hold none.
func FindIn(root *workspace.Snapshot, folders ...string) (*Config, error) {
	for _, names := range [][]string{{".protolint.yaml", ".protolint.yml", "protolint.yaml", "protolint.yml"}, {packageJSON}, {pyproject}} {
		for _, folder := range folders {
			for _, name := range names {
				file := root.Locate(folder, name)
				if text, err := root.ReadText(file); err == nil {
					return parse(file, text, false)
				} else if !workspace.IsMissing(err) {
					return nil, fmt.Errorf("cannot read the config: %w", err)
				}
			}
		}
	}
	return nil, nil
}

// Parse reads a config that the user named. The extension of path picks the format.
func Parse(path, text string) (*Config, error) { return parse(path, text, true) }

func parse(path, text string, named bool) (*Config, error) {
	data := []byte(text)
	if text == "" && (named || filepath.Base(path) != pyproject) {
		return nil, fmt.Errorf("%s is empty; fill it in, or delete it to use the defaults", path)
	}
	var document map[string]any
	var section any
	var err error
	var expected string
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		if document, err = unmarshalYAML(data); err != nil {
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

// unmarshalYAML keeps every scalar as it is spelt, for its key to make sense of: a folder may be called 2024, or 1.10.
func unmarshalYAML(data []byte) (document map[string]any, err error) {
	var top yaml.Node
	if err := yaml.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	var keepSpelling func(*yaml.Node)
	keepSpelling = func(n *yaml.Node) {
		if n.Kind == yaml.ScalarNode && n.Tag != "!!null" && n.Tag != "!!merge" {
			n.Tag = "!!str"
		}
		for _, child := range n.Content {
			keepSpelling(child)
		}
	}
	keepSpelling(&top)
	err = top.Decode(&document)
	return document, err
}
