package setup

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func unmarshalTOML(text string, value any) error {
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), value)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// putTOML edits the text, which keeps its comments, and then reads it back:
// TOML has other ways to spell a table than the one that is edited here.
func putTOML(text, section, name string, old *entry, next entry) (string, error) {
	encoded, err := toml.Marshal(next)
	if err != nil {
		return "", err
	}
	end := lineEnd(text)
	fields := strings.ReplaceAll(string(encoded), "\n", end)
	header := regexp.MustCompile(`(?m)^[ \t]*\[\s*` + section + `\s*\.\s*["']?` + name + `["']?\s*\].*\n`).FindStringIndex(text)
	var edited string
	if old != nil && header != nil {
		body, rest := text[header[1]:], ""
		if following := regexp.MustCompile(`(?m)^[ \t]*\[`).FindStringIndex(body); following != nil {
			body, rest = body[:following[0]], body[following[0]:]
		}
		oldFields := regexp.MustCompile(`(?m)^[ \t]*(command\s*=\s*("(\\.|[^"\\])*"|'[^']*')|args\s*=\s*\[(?s:.*?)\])[ \t]*(\r?\n|\z|(?P<comment>#.*\n?))`)
		edited = text[:header[1]] + fields + oldFields.ReplaceAllString(body, "$comment") + rest
	} else {
		if edited = strings.TrimRight(text, "\r\n"); edited != "" {
			edited += end + end
		}
		edited += "[" + section + "." + name + "]" + end + fields
	}

	var want, got, ours map[string]any
	if errors.Join(unmarshalTOML(text, &want), unmarshalTOML(edited, &got), unmarshalTOML(fields, &ours)) == nil {
		if want == nil {
			want = map[string]any{}
		}
		maps.Copy(table(table(want, section), name), ours)
		if reflect.DeepEqual(want, got) {
			return edited, nil
		}
	}
	return "", fmt.Errorf("its servers are not written as [%s.NAME] tables", section)
}

// table returns the table under key, and makes it if there is none.
func table(parent map[string]any, key string) map[string]any {
	child, ok := parent[key].(map[string]any)
	if !ok {
		child = map[string]any{}
		parent[key] = child
	}
	return child
}
