package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rules"
	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

// decoder fills a Config from a decoded file of any format.
type decoder struct {
	*Config
	// strict makes an unknown key an error, as protolint does for YAML alone.
	strict bool
	// keys leads to the value that is being read.
	keys []string
	err  error

	noDefault, allDefault bool
	added, removed        []string
	severities            map[string]lint.Severity
}

// fields says how to read each key of a mapping.
type fields map[string]func(value any) error

func decode(path string, document map[string]any, strict bool) (*Config, error) {
	d := &decoder{Config: &Config{Path: path, ignored: map[string]rules.Paths{}}, strict: strict, severities: map[string]lint.Severity{}}
	_ = d.mapping(fields{"lint": d.mapping(fields{ // A map is always a mapping; other errors go to d.err.
		"ignores":     d.ignores,
		"files":       d.mapping(fields{"exclude": d.excludedFiles.Add}),
		"directories": d.mapping(fields{"exclude": d.excludedFolders.Add}),
		"rules": d.mapping(fields{
			"no_default":  func(value any) error { return rules.SetFlag(&d.noDefault, value) },
			"all_default": func(value any) error { return rules.SetFlag(&d.allDefault, value) },
			"add":         func(value any) error { return rules.SetList(&d.added, value) },
			"remove":      func(value any) error { return rules.SetList(&d.removed, value) },
		}),
		"rules_option": d.ruleOptions,
	})})(document)
	if d.err != nil {
		return nil, d.err
	}
	d.chooseRules()
	return d.Config, nil
}

// mapping returns a reader of a mapping with the given keys. A null is the same as no key.
func (d *decoder) mapping(known fields) func(any) error {
	return func(value any) error {
		entries, ok := value.(map[string]any)
		if !ok {
			return errors.New("must be a mapping of keys to values")
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			d.keys = append(d.keys, key)
			if read := known[key]; read == nil {
				d.unknownKey(suggest.Hint(key, slices.Sorted(maps.Keys(known))))
			} else if entries[key] != nil {
				if err := read(entries[key]); err != nil {
					d.err = cmp.Or(d.err, errors.New(d.about(err.Error())))
				}
			}
			d.keys = d.keys[:len(d.keys)-1]
		}
		return nil
	}
}

// about makes a sentence of what is wrong with the value that is being read.
func (d *decoder) about(problem string) string {
	keys := d.keys
	if !d.strict && len(keys) > 1 {
		keys = keys[1:] // Only YAML has the lint key.
	}
	return fmt.Sprintf("%s: %s %s", d.Path, strings.Join(keys, "."), problem)
}

func (d *decoder) unknownKey(hint string) {
	if len(d.keys) == 1 {
		hint = `; everything goes under "lint"`
	}
	if problem := d.about("is not a known key" + hint); d.strict {
		d.err = cmp.Or(d.err, errors.New(problem))
	} else {
		d.Warnings = append(d.Warnings, problem)
	}
}

func (d *decoder) ignores(value any) error {
	entries, ok := value.([]any)
	if !ok {
		return errors.New("must be a list of entries with an id and files")
	}
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		var id string
		var listed any
		if err := d.mapping(fields{
			"id":    func(value any) error { id = fmt.Sprint(value); return nil },
			"files": func(value any) error { listed = value; return nil },
		})(entry); err != nil {
			return errors.New("must be a list of entries with an id and files")
		}
		d.Warnings = append(d.Warnings, d.unknownRules("ignores", id)...)
		if files := d.ignored[id]; listed != nil {
			if err := files.Add(listed); err != nil {
				return fmt.Errorf("has an entry whose files %w", err)
			}
			d.ignored[id] = files
		}
	}
	return nil
}

// severity takes any word, as protolint does: there a finding fails the run whatever its severity is called.
func (d *decoder) severity(word string) lint.Severity {
	switch strings.ToLower(word) {
	case "error", "":
	case "warning", "warn":
		return lint.Warning
	case "note", "info":
		return lint.Note
	default:
		d.Warnings = append(d.Warnings, d.about(fmt.Sprintf("is %q, which counts as error; choose error, warning or note", word)))
	}
	return lint.Error
}

func (d *decoder) ruleOptions(value any) error {
	byRule := fields{}
	for _, rule := range rules.All {
		options := fields{"severity": func(value any) error {
			d.severities[rule.ID] = d.severity(fmt.Sprint(value))
			return nil
		}}
		for _, option := range rule.Options {
			options[option.Name] = func(value any) error { return option.Set(&d.Settings, value) }
		}
		byRule[strings.ToLower(rule.ID)] = d.mapping(options)
	}
	// protolint accepts only this spelling, so existing configs have it.
	byRule["service_names_upper_caml_case"] = byRule["service_names_upper_camel_case"]
	return d.mapping(byRule)(value)
}

func (d *decoder) chooseRules() {
	d.Missing = d.unknownRules("rules.add", slices.DeleteFunc(slices.Clone(d.added), func(id string) bool {
		return slices.Contains(d.removed, id)
	})...)
	d.Warnings = append(d.Warnings, d.unknownRules("rules.remove", d.removed...)...)
	for _, rule := range rules.All {
		on := !d.noDefault && (rule.Default || d.allDefault) || slices.Contains(d.added, rule.ID)
		if on && !slices.Contains(d.removed, rule.ID) {
			d.enabled = append(d.enabled, rules.Enabled{Rule: rule, Severity: cmp.Or(d.severities[rule.ID], lint.Error)})
		}
	}
	if len(d.enabled) == 0 {
		d.Warnings = append(d.Warnings, d.Path+": no rule is on, so only the syntax is checked")
	}
}

func (d *decoder) unknownRules(key string, ids ...string) (problems []string) {
	known := rules.IDs()
	for _, id := range ids {
		if !slices.Contains(known, id) {
			problems = append(problems, fmt.Sprintf("%s: %s names the unknown rule %q%s; correct or delete the entry", d.Path, key, id, suggest.Hint(id, known)))
		}
	}
	return problems
}
