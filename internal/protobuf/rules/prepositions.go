package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

const (
	prepositionsDoc = "the words to report, in place of the built-in list"
	excludesDoc     = "text to remove from a name first, such as a fixed phrase"
)

var fieldNamesExcludePrepositions = &Rule{
	ID: "FIELD_NAMES_EXCLUDE_PREPOSITIONS", category: namingCategory,
	summary: "Keep prepositions out of field names.",
	notes:   "The built-in list is: " + defaultPrepositions + ".",
	Options: []Option{
		{"prepositions", prepositionsDoc, func(s *Settings, value any) error { return SetList(&s.fieldPrepositions.words, value) }},
		{"excludes", excludesDoc, func(s *Settings, value any) error { return SetList(&s.fieldPrepositions.excludes, value) }},
	},
	bad:  "message Refund {\n  string reason_for_return = 1;\n}",
	good: "message Refund {\n  string return_reason = 1;\n}",
	run: func(p *pass) {
		split := func(name string) []string { return strings.Split(name, "_") }
		p.settings.fieldPrepositions.check(p, split, syntax.Field, syntax.MapField)
	},
}

var messageNamesExcludePrepositions = &Rule{
	ID: "MESSAGE_NAMES_EXCLUDE_PREPOSITIONS", category: namingCategory,
	summary: "Keep prepositions out of message names.",
	notes:   "The built-in list is that of FIELD_NAMES_EXCLUDE_PREPOSITIONS.",
	Options: []Option{
		{"prepositions", prepositionsDoc, func(s *Settings, value any) error { return SetList(&s.messagePrepositions.words, value) }},
		{"excludes", excludesDoc, func(s *Settings, value any) error { return SetList(&s.messagePrepositions.excludes, value) }},
	},
	bad:  "message ReasonForReturn {\n}",
	good: "message ReturnReason {\n}",
	run:  func(p *pass) { p.settings.messagePrepositions.check(p, words, syntax.Message) },
}

const defaultPrepositions = "about, against, among, at, by, concerning, despite, during, for, from, in, including, " +
	"into, of, on, throughout, to, towards, until, upon, with"

type prepositions struct{ words, excludes []string }

func (s prepositions) check(p *pass, split func(string) []string, kinds ...syntax.Kind) {
	if len(s.words) == 0 {
		s.words = strings.Split(defaultPrepositions, ", ")
	}
	for n := range p.All(kinds...) {
		name := n.Name.Text
		for _, exclude := range s.excludes {
			name = strings.ReplaceAll(name, exclude, "")
		}
		for _, word := range split(name) {
			if slices.ContainsFunc(s.words, func(preposition string) bool { return strings.EqualFold(preposition, word) }) {
				p.report(n, fmt.Sprintf("The %s %q has the preposition %q in its name.", n.Kind, n.Name.Text, word), nil)
			}
		}
	}
}
