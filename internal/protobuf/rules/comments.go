package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// The rules that ask for comments.

var (
	messagesHaveComment = commentRule("MESSAGES_HAVE_COMMENT", "Give every message a comment.",
		"message Order {\n}",
		"// Order is one purchase.\nmessage Order {\n}", syntax.Message)
	enumsHaveComment = commentRule("ENUMS_HAVE_COMMENT", "Give every enum a comment.",
		"enum State {\n  STATE_UNSPECIFIED = 0;\n}",
		"// State is how far an order has got.\nenum State {\n  STATE_UNSPECIFIED = 0;\n}", syntax.Enum)
	enumFieldsHaveComment = commentRule("ENUM_FIELDS_HAVE_COMMENT", "Give every enum value a comment.",
		"enum State {\n  STATE_UNSPECIFIED = 0;\n}",
		"enum State {\n  STATE_UNSPECIFIED = 0; // Never sent.\n}", syntax.EnumValue)
	fieldsHaveComment = commentRule("FIELDS_HAVE_COMMENT", "Give every field a comment.",
		"message Order {\n  int64 total = 1;\n}",
		"message Order {\n  // In cents, tax included.\n  int64 total = 1;\n}", syntax.Field, syntax.MapField)
	servicesHaveComment = commentRule("SERVICES_HAVE_COMMENT", "Give every service a comment.",
		"service Orders {\n}",
		"// Orders takes and tracks purchases.\nservice Orders {\n}", syntax.Service)
	rpcsHaveComment = commentRule("RPCS_HAVE_COMMENT", "Give every rpc a comment.",
		"service Orders {\n  rpc Cancel(Query) returns (Order);\n}",
		"service Orders {\n  // Cancel fails once the order has shipped.\n  rpc Cancel(Query) returns (Order);\n}", syntax.RPC)
)

func commentRule(id, summary, bad, good string, kinds ...syntax.Kind) *Rule {
	setStyle := func(s *Settings, value any) error {
		var on bool
		err := SetFlag(&on, value)
		if on {
			s.golangStyle = append(s.golangStyle, id)
		}
		return err
	}
	return &Rule{
		ID: id, category: commentCategory, summary: summary, bad: bad, good: good,
		notes:   "The comment may stand above it or beside it.",
		Options: []Option{{"should_follow_golang_style", "if true, the comment must stand above and open with the name", setStyle}},
		run: func(p *pass) {
			golangStyle := slices.Contains(p.settings.golangStyle, id)
			for n := range p.All(kinds...) {
				switch name := n.Name.Text; {
				case golangStyle && (len(n.Leading) == 0 || !strings.HasPrefix(p.Source(n.Leading[0])[len("//"):], " "+name)):
					p.report(n, fmt.Sprintf("The %s %q needs a comment above it that opens with its name.", n.Kind, name), nil)
				case len(n.Leading)+len(n.Opening)+len(n.Trailing) == 0:
					p.report(n, fmt.Sprintf("The %s %q has no comment.", n.Kind, name), nil)
				}
			}
		},
	}
}

var fileHasComment = &Rule{
	ID: "FILE_HAS_COMMENT", category: commentCategory,
	summary: "Open the file with a comment, above its syntax or edition.",
	bad:     `syntax = "proto3";`,
	good:    "// Orders and their states.\nsyntax = \"proto3\";",
	run: func(p *pass) {
		for n := range p.All(syntax.Syntax, syntax.Edition) {
			if len(n.Leading) == 0 {
				p.report(n, "The file does not open with a comment.", nil)
			}
		}
	},
}
