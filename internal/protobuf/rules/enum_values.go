package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// The rules about the names of enum values.

const valueRename = "Renames it and every use in defaults and options. Unsafe: JSON holds the value's name."

var enumFieldNamesPrefix = &Rule{
	ID: "ENUM_FIELD_NAMES_PREFIX", Default: true, category: namingCategory,
	summary: "Start each enum value with the enum's name in UPPER_SNAKE_CASE.",
	notes: "Values share a scope with their enum's siblings, so two enums cannot both have `PAID`. " +
		"Around acronyms and digits either spelling passes: `OAUTH_` or `O_AUTH_`, and `TIER2_` or `TIER_2_`.",
	fix:  valueRename,
	bad:  "enum OrderState {\n  ORDER_STATE_UNSPECIFIED = 0;\n  PAID = 1;\n}",
	good: "enum OrderState {\n  ORDER_STATE_UNSPECIFIED = 0;\n  ORDER_STATE_PAID = 1;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.EnumValue},
		problem: "does not start with its enum's name",
		want: func(_ *pass, n *syntax.Node, name string) string {
			enum := n.Parent.Name.Text
			if hasEnumPrefix(name, enum) {
				return name
			}
			// A prefix in the wrong case, or with the wrong underscores, is corrected and not doubled.
			snake := upperSnake(name)
			if hasEnumPrefix(snake, enum) {
				return snake
			}
			if rest, ok := cutLoosePrefix(snake, enum); ok {
				return prefixInUse(n.Parent) + rest
			}
			return prefixInUse(n.Parent) + "_" + strings.TrimLeft(name, "_")
		},
	},
}

// prefixInUse spells the prefix as the enum's first value does, if that has it.
func prefixInUse(enum *syntax.Node) string {
	first := upperSnake(enum.Body[slices.IndexFunc(enum.Body, func(n *syntax.Node) bool { return n.Kind == syntax.EnumValue })].Name.Text)
	if rest, ok := cutLoosePrefix(first, enum.Name.Text); ok && hasEnumPrefix(first, enum.Name.Text) {
		return strings.TrimSuffix(first, rest)
	}
	return upperSnake(enum.Name.Text)
}

// hasEnumPrefix reports whether name starts with enum in UPPER_SNAKE_CASE. Where words
// end is a matter of taste in an acronym and around a digit, so there an underscore is optional.
func hasEnumPrefix(name, enum string) bool {
	name, enum = strings.TrimLeft(name, "_"), strings.Trim(enum, "_")
	for i := range len(enum) {
		if i > 0 && enum[i] != '_' && enum[i-1] != '_' {
			rest, parted := strings.CutPrefix(name, "_")
			startsWord := isLower(enum[i-1]) && isUpper(enum[i]) && !strings.Contains(enum, "_")
			continuesWord := isLower(enum[i]) && (isLower(enum[i-1]) || isUpper(enum[i-1]))
			if name = rest; startsWord && !parted || continuesWord && parted {
				return false
			}
		}
		var found bool
		if name, found = strings.CutPrefix(name, strings.ToUpper(enum[i:i+1])); !found {
			return false
		}
	}
	return true
}

// cutLoosePrefix cuts whole words that have the letters of enum from the start of an UPPER_SNAKE_CASE name.
func cutLoosePrefix(name, enum string) (rest string, found bool) {
	for _, letter := range strings.ToUpper(strings.ReplaceAll(enum, "_", "")) {
		if name, found = strings.CutPrefix(strings.TrimLeft(name, "_"), string(letter)); !found {
			return "", false
		}
	}
	return name, name == "" || name[0] == '_'
}

var enumFieldNamesUpperSnakeCase = &Rule{
	ID: "ENUM_FIELD_NAMES_UPPER_SNAKE_CASE", Default: true, category: namingCategory,
	summary: "Name enum values in UPPER_SNAKE_CASE.",
	fix:     valueRename,
	bad:     "enum State {\n  stateUnspecified = 0;\n}",
	good:    "enum State {\n  STATE_UNSPECIFIED = 0;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.EnumValue},
		problem: "is not UPPER_SNAKE_CASE",
		want: func(_ *pass, _ *syntax.Node, name string) string {
			if isUpperSnake(name) {
				return name
			}
			return upperSnake(name)
		},
	},
}

var enumFieldNamesZeroValueEndWith = &Rule{
	ID: "ENUM_FIELD_NAMES_ZERO_VALUE_END_WITH", Default: true, category: namingCategory,
	summary: "End the enum value numbered 0 with `UNSPECIFIED`.",
	notes:   "A field that was never set reads as 0, so that value should mean nothing else.",
	fix:     valueRename,
	Options: []Option{{"suffix", "the ending, `UNSPECIFIED` by default", func(s *Settings, value any) error {
		return setText(&s.zeroSuffix, value)
	}}},
	bad:  "enum State {\n  STATE_PAID = 0;\n}",
	good: "enum State {\n  STATE_UNSPECIFIED = 0;\n  STATE_PAID = 1;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.EnumValue},
		problem: "is numbered 0 and lacks the suffix for that",
		want: func(p *pass, n *syntax.Node, name string) string {
			suffix := cmp.Or(p.settings.zeroSuffix, "UNSPECIFIED")
			if n.Number != 0 || strings.HasSuffix(name, suffix) {
				return name
			}
			if snake := upperSnake(name); strings.HasSuffix(snake, suffix) {
				return snake
			}
			return strings.TrimRight(name, "_") + "_" + strings.TrimPrefix(suffix, "_")
		},
	},
}
