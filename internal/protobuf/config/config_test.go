package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

func mustParse(t *testing.T, path, text string) *Config {
	t.Helper()
	config, err := Parse(path, text)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func describeRules(config *Config, path string) string {
	var rules []string
	for _, rule := range config.Rules(path) {
		rules = append(rules, fmt.Sprint(rule.ID, ":", rule.Severity))
	}
	return strings.Join(rules, " ")
}

func TestEveryFormatSaysTheSame(t *testing.T) {
	for path, text := range map[string]string{
		"a.yml": `
lint:
  ignores: [{id: ORDER, files: [./old.proto]}]
  files: {exclude: ['gen\one.proto']}
  directories: {exclude: [vendor/]}
  rules: {no_default: yes, add: [INDENT, ORDER, QUOTE_CONSISTENT], remove: [QUOTE_CONSISTENT]}
  rules_option:
    indent: {severity: warning, style: 4} # A comment.
    max_line_length: {max_chars: 100}
    order:
`,
		"package.json": `{"name": "x", "protolint": { // A comment.
  "ignores": [{"id": "ORDER", "files": ["old.proto"]}],
  "files": {"exclude": ["gen/one.proto"]}, "directories": {"exclude": ["vendor"]},
  "rules": {"no_default": true, "add": ["INDENT", "ORDER"]},
  "rules_option": {"indent": {"severity": "warning", "style": "\t"}, "max_line_length": {"max_chars": 1000000}},
}}`,
		"pyproject.toml": `
[tools.protolint]
files.exclude = ["gen/one.proto"]
directories.exclude = ["vendor"]
rules = {no_default = true, add = ["INDENT", "ORDER"]}
rules_option.indent = {severity = "warning", style = "4"}
rules_option.max_line_length.max_chars = 100
[[tools.protolint.ignores]]
id = "ORDER"
files = ["old.proto"]
`,
	} {
		for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			config := mustParse(t, path, workspace.Decode(text))
			got := fmt.Sprint(describeRules(config, "new.proto"), "|", describeRules(config, "old.proto"), "|", config.Warnings,
				config.Excludes("gen/one.proto"), config.Excludes("vendor/a/b.proto"), config.Excludes("vendored.proto"))
			if want := "INDENT:warning ORDER:error|INDENT:warning|[] true true false"; got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
}

func TestChoiceOfRules(t *testing.T) {
	for rules, want := range map[string]int{
		"{}":                                    18,
		"{all_default: true}":                   31,
		"{all_default: true, no_default: true}": 0,
		"{add: [FILE_HAS_COMMENT, INDENT]}":     19,
		"{add: [ORDER], remove: [ORDER]}":       17,
	} {
		if got := len(mustParse(t, "a.yaml", "lint: {rules: "+rules+"}").Rules("a.proto")); got != want {
			t.Errorf("%s turns on %d rules, want %d", rules, got, want)
		}
	}
}

func TestEachRuleHasItsOwnSeverity(t *testing.T) {
	for _, key := range []string{"service_names_upper_caml_case", "service_names_upper_camel_case"} {
		got := describeRules(mustParse(t, "a.yaml", "lint: {rules_option: {"+key+": {severity: note}, enum_names_upper_camel_case: {severity: warning}}}"), "a.proto")
		for _, want := range []string{"SERVICE_NAMES_UPPER_CAMEL_CASE:note", "ENUM_NAMES_UPPER_CAMEL_CASE:warning", "ENUM_FIELD_NAMES_UPPER_SNAKE_CASE:error"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %s lacks %s", key, got, want)
			}
		}
	}
}

func TestSearchOrder(t *testing.T) {
	const yaml, json, toml = "lint:\n", `{"protolint": {}}`, "[tool.protolint]\n"
	for want, files := range map[string]map[string]string{
		".protolint.yml":    {"a/.protolint.yml": yaml, "a/protolint.yaml": yaml, ".protolint.yaml": yaml},
		"../protolint.yml":  {"protolint.yml": yaml, "a/package.json": json},
		"../package.json":   {"package.json": json, "a/pyproject.toml": toml},
		"../pyproject.toml": {"pyproject.toml": toml, "a/b/.protolint.yaml": yaml},
		"":                  {"a/package.json": "{}", "package.json": json, "a/pyproject.toml": toml},
	} {
		dir := t.TempDir()
		harness.WriteFiles(t, dir, files)
		root, err := workspace.OpenTrusted(filepath.Join(dir, "a"))
		if err != nil {
			t.Fatal(err)
		}
		if config, err := Find(root.Snapshot); err != nil || config.Path != want {
			t.Errorf("with %v: got %+v (%v), want %q", files, config, err, want)
		}
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	option := func(text string) string { return "lint: {rules_option: {" + text + "}}" }
	for _, test := range []struct{ path, text, want string }{
		{"a.yaml", "", "a.yaml is empty"},
		{"a.ini", "x", "must end in .yaml, .yml, .json or .toml"},
		{"a.yaml", "lint:\n\trules:", "line 2"},
		{"a.json", "{\n\"protolint\": }", "line 2"},
		{"a.toml", "\n[tools", "line 2"},
		{"a.json", "{}", `lacks a "protolint" key`},
		{"a.yaml", "rules: {}", `rules is not a known key; everything goes under "lint"`},
		{"a.yaml", "lint: {rule: {}}", `lint.rule is not a known key (did you mean "rules"?)`},
		{"a.yaml", "lint: {rules: {add: ORDER}}", "lint.rules.add must be a list of strings"},
		{"a.yaml", "lint: {rules: {no_default: 3}}", "must be true or false"},
		{"a.yaml", "lint: {ignores: [ORDER]}", "lint.ignores must be a list of entries"},
		{"a.json", `{"protolint": {"files": []}}`, "a.json: files must be a mapping"},
		{"a.yaml", option("indent: {style: 3}"), "indent.style must be one of"},
		{"a.yaml", option("max_line_length: {max_chars: wide}"), "max_chars must be a number"},
		{"a.yaml", option(`repeated_field_names_pluralized: {plural_rules: {"(": x}}`), `holds "("`},
		{"a.yaml", option(`repeated_field_names_pluralized: {plural_rules: {"(a)": $2}}`), `"$2"`},
	} {
		if _, err := Parse(test.path, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestEntriesWithoutEffectAreReported(t *testing.T) {
	config := mustParse(t, "package.json", `{"protolint": {
		"file": {}, "ignores": [{"id": "ODER"}], "rules_option": {"order": {"severity": "fatal"}},
		"rules": {"add": ["INDNT"], "remove": ["PLUGIN_RULE"]}}}`)
	want := []string{
		`package.json: rules.add names the unknown rule "INDNT" (did you mean "INDENT"?); correct or delete the entry`,
		`package.json: file is not a known key (did you mean "files"?)`,
		`package.json: ignores names the unknown rule "ODER" (did you mean "ORDER"?); correct or delete the entry`,
		`package.json: rules_option.order.severity is "fatal", which counts as error; choose error, warning or note`,
		`package.json: rules.remove names the unknown rule "PLUGIN_RULE"; correct or delete the entry`,
	}
	if !slices.Equal(config.Missing, want[:1]) || !slices.Equal(config.Warnings, want[1:]) {
		t.Errorf("got %q and %q", config.Missing, config.Warnings)
	}
}

func TestYAMLIsReadAsLenientlyAsByProtolint(t *testing.T) {
	config := mustParse(t, "a.yaml", `
lint:
  ignores:
    -
    - {id: ORDER, files: [7.proto, ~]}
  directories:
    exclude:
      - 2024
      - 1.10
      - 2024-01-01
      -
      - ""
  rules: {no_default: Y, add: [INDENT, ORDER, MAX_LINE_LENGTH, null]}
  rules_option:
    indent: &quiet {severity: warn}
    max_line_length: {<<: *quiet, max_chars: 0x50, tab_chars: 2.0}
    service_names_end_with: {text: 2}
    message_names_exclude_prepositions:
      excludes:
        - BillOfLading
        -
`)
	got := fmt.Sprint(describeRules(config, "7.proto"), config.Warnings, config.Missing,
		config.Excludes("2024/a.proto"), config.Excludes("1.10/a.proto"), config.Excludes("2024-01-01/a.proto"), config.Excludes("a.proto"))
	if want := "INDENT:warning MAX_LINE_LENGTH:warning[] [] true true true false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, blank := range []string{"\n", "# Nothing yet.\n", "---\n"} {
		if got := len(mustParse(t, "a.yaml", blank).Rules("a.proto")); got != 18 {
			t.Errorf("%q turns on %d rules", blank, got)
		}
	}
}

func TestPathsMayBeGlobs(t *testing.T) {
	config := mustParse(t, "a.yaml", `lint: {files: {exclude: ["**/*_gen.proto", "[a.proto", "x[1].proto"]}, directories: {exclude: ["**/vendor", "old/*"]},
  ignores: [{id: ORDER, files: ["api/*.proto"]}]}`)
	for file, want := range map[string]bool{
		"a_gen.proto": true, "a/b/c_gen.proto": true, "[a.proto": true, "x[1].proto": true, "vendor/a.proto": true, "a/vendor/b/c.proto": true,
		"old/v1/a.proto": true, "a.proto": false, "vendor.proto": false, "older/v1/a.proto": false,
	} {
		if config.Excludes(file) != want {
			t.Errorf("%s is excluded: %v", file, !want)
		}
	}
	if strings.Contains(describeRules(config, "api/a.proto"), "ORDER") || !strings.Contains(describeRules(config, "api/v1/a.proto"), "ORDER") {
		t.Error("the glob in ignores is not followed")
	}
	if config.TellsApart("api/A.proto", "api/a.proto") || !config.TellsApart("AGen.proto", "a_gen.proto") {
		t.Error("a rename is judged by more than what it changes")
	}
}
