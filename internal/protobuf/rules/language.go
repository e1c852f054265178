package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// The rules about which version of the language a file is in.

var proto3FieldsAvoidRequired = &Rule{
	ID: "PROTO3_FIELDS_AVOID_REQUIRED", Default: true, category: languageCategory,
	summary: "Do not mark a field `required` in proto3, which has no such label.",
	fix:     "Removes the word.",
	bad:     "syntax = \"proto3\";\nmessage Order {\n  required string id = 1;\n}",
	good:    "syntax = \"proto3\";\nmessage Order {\n  string id = 1;\n}",
	run: func(p *pass) {
		for n := range p.All(syntax.Field) {
			if n.Label.Text == "required" && p.IsProto3() {
				label := n.Label.Span
				label.End = len(p.Text) - len(strings.TrimLeft(p.Text[label.End:], whitespace))
				p.report(n, fmt.Sprintf("The field %q is required, which proto3 does not allow.", n.Name.Text), lint.SafeFix(replace(label, "")))
			}
		}
	},
}

var proto3GroupsAvoid = &Rule{
	ID: "PROTO3_GROUPS_AVOID", Default: true, category: languageCategory,
	summary: "Do not use groups in proto3, which has none.",
	bad:     "syntax = \"proto3\";\nmessage Order {\n  repeated group Notes = 1 {\n  }\n}",
	good:    "syntax = \"proto3\";\nmessage Order {\n  message Note {\n  }\n  repeated Note notes = 1;\n}",
	run: func(p *pass) {
		for n := range p.All(syntax.Group) {
			if p.IsProto3() {
				p.report(n, fmt.Sprintf("The group %q is not allowed in proto3; use a nested message.", n.Name.Text), nil)
			}
		}
	},
}

var syntaxConsistent = &Rule{
	ID: "SYNTAX_CONSISTENT", category: languageCategory,
	summary: "Declare the same syntax in every file.",
	notes:   "A file that declares an edition passes.",
	Options: []Option{{"version", "the syntax, `proto3` by default", func(s *Settings, value any) error {
		return setText(&s.syntaxVersion, value)
	}}},
	bad:  `syntax = "proto2";`,
	good: `syntax = "proto3";`,
	run: func(p *pass) {
		for n := range p.All(syntax.Syntax) {
			if version := cmp.Or(p.settings.syntaxVersion, "proto3"); n.Name.Text != version {
				p.report(n, fmt.Sprintf("The syntax is %q, and this project uses %q.", n.Name.Text, version), nil)
			}
		}
	},
}
