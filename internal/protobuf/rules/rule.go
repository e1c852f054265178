// Package rules holds the Protobuf rules, under protolint's ids, and runs them on one file.
package rules

import (
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// Rule is one check, with its documentation.
type Rule struct {
	ID string
	// Default is true for a rule that is on unless the config says otherwise.
	Default bool
	Options []Option

	summary, category, fix, notes, good, bad string

	// A rule has either run, or names if its fix is a rename.
	run   func(p *pass)
	names *naming
}

// naming is a rule that knows what a declaration should be called.
type naming struct {
	kinds []syntax.Kind
	// want returns what n should be called if it were called name.
	want func(p *pass, n *syntax.Node, name string) string
	// problem completes "The field x ...".
	problem string
}

// The categories.
const (
	namingCategory   = "Naming"
	layoutCategory   = "Layout"
	languageCategory = "Language"
	commentCategory  = "Comments"
)

// All lists every rule.
var All = []*Rule{
	enumFieldNamesPrefix,
	enumFieldNamesUpperSnakeCase,
	enumFieldNamesZeroValueEndWith,
	enumNamesUpperCamelCase,
	fieldNamesExcludePrepositions,
	fieldNamesLowerSnakeCase,
	fileNamesLowerSnakeCase,
	messageNamesExcludePrepositions,
	messageNamesUpperCamelCase,
	packageNameLowerCase,
	repeatedFieldNamesPluralized,
	rpcNamesCase,
	rpcNamesUpperCamelCase,
	serviceNamesEndWith,
	serviceNamesUpperCamelCase,

	fieldNumbersOrderAscending,
	importsSorted,
	indent,
	maxLineLength,
	order,
	quoteConsistent,

	proto3FieldsAvoidRequired,
	proto3GroupsAvoid,
	syntaxConsistent,

	enumFieldsHaveComment,
	enumsHaveComment,
	fieldsHaveComment,
	fileHasComment,
	messagesHaveComment,
	rpcsHaveComment,
	servicesHaveComment,
}

// IDs lists the id of every rule.
func IDs() []string {
	ids := make([]string, len(All))
	for i, rule := range All {
		ids[i] = rule.ID
	}
	return ids
}

// Doc explains the rule.
func (r *Rule) Doc() lint.RuleDoc {
	doc := lint.RuleDoc{
		ID: r.ID, Summary: r.summary, Category: r.category, Default: "off", Fix: r.fix, Notes: r.notes,
		Language: "proto", Good: r.good, Bad: r.bad,
	}
	if r.Default {
		doc.Default = "error"
	}
	var options []string
	for _, option := range r.Options {
		options = append(options, fmt.Sprintf("`%s`: %s.", option.Name, option.doc))
	}
	doc.Options = strings.Join(options, " ")
	return doc
}
