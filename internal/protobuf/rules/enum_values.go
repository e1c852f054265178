package rules

import (
	"cmp"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// The rules about the names of enum values.

const valueRename = "Renames it and every use in defaults and options. Unsafe: JSON holds the value's name."

var enumFieldNamesPrefix = &Rule{
	ID: "ENUM_FIELD_NAMES_PREFIX", Default: true, category: namingCategory,
	summary: "Start each enum value with the enum's name in UPPER_SNAKE_CASE.",
	notes:   "Values share a scope with their enum's siblings, so two enums cannot both have `PAID`.",
	fix:     valueRename,
	bad:     "enum OrderState {\n  ORDER_STATE_UNSPECIFIED = 0;\n  PAID = 1;\n}",
	good:    "enum OrderState {\n  ORDER_STATE_UNSPECIFIED = 0;\n  ORDER_STATE_PAID = 1;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.EnumValue},
		problem: "does not start with its enum's name",
		want: func(_ *pass, n *syntax.Node, name string) string {
			prefix := upperSnake(n.Parent.Name.Text)
			if strings.HasPrefix(name, prefix) {
				return name
			}
			// A prefix in the wrong case is corrected, not doubled.
			return prefix + "_" + strings.TrimPrefix(snakeIfPrefixed(name, prefix), prefix+"_")
		},
	},
}

func snakeIfPrefixed(name, prefix string) string {
	if snake := upperSnake(name); strings.HasPrefix(snake, prefix+"_") {
		return snake
	}
	return strings.TrimLeft(name, "_")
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
