package rules

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

var repeatedFieldNamesPluralized = &Rule{
	ID: "REPEATED_FIELD_NAMES_PLURALIZED", Default: true, category: namingCategory,
	summary: "Give repeated fields and groups plural names.",
	notes: "Maps are exempt, and a name that ends in `info` counts as plural. In the options, a key that starts with `(` " +
		"is a regular expression, and any other is a whole name.",
	fix: "Renames it and every use in options. Unsafe, unless `json_name` keeps the JSON name.",
	Options: []Option{
		{"plural_rules", "a map from pattern to plural ending", func(s *Settings, value any) error {
			return setPatterns(&s.plurals.plural, value)
		}},
		{"singular_rules", "a map from pattern to singular ending", func(s *Settings, value any) error {
			return setPatterns(&s.plurals.singular, value)
		}},
		{"irregular_rules", "a map from singular to plural", func(s *Settings, value any) error {
			return setPairs(&s.plurals.irregular, value)
		}},
		{"uncountable_rules", "a list of names or patterns that have no plural", func(s *Settings, value any) error {
			err := SetList(&s.plurals.uncountable, value)
			for _, pattern := range s.plurals.uncountable {
				err = errors.Join(err, checkPattern(pattern, ""))
			}
			return err
		}},
	},
	bad:  "message Order {\n  repeated string tag = 1;\n}",
	good: "message Order {\n  repeated string tags = 1;\n}",
	names: &naming{
		kinds:   []syntax.Kind{syntax.Field, syntax.Group},
		problem: "is repeated and not plural",
		want: func(p *pass, n *syntax.Node, name string) string {
			if n.Label.Text != "repeated" {
				return name
			}
			if plural := p.settings.plurals.of(name); !strings.EqualFold(plural, name) {
				return plural
			}
			return name
		},
	},
}

// plurals finds plurals with go-pluralize, and remembers them: each takes dozens of regular expressions.
type plurals struct {
	plural, singular, irregular [][2]string
	uncountable                 []string

	once   sync.Once
	client *pluralize.Client
	known  sync.Map
}

func (p *plurals) of(name string) string {
	// The built-in rules look no further back than the last underscore.
	stem, ending := "", name
	if last := strings.LastIndexByte(name, '_'); last > 0 && len(p.plural)+len(p.singular)+len(p.irregular)+len(p.uncountable) == 0 {
		stem, ending = name[:last], name[last:]
	}
	plural, ok := p.known.Load(ending)
	if !ok {
		p.once.Do(p.start)
		ending = strings.Clone(ending) // A slice would keep its whole file in memory.
		plural = p.client.Plural(p.client.Singular(ending))
		p.known.Store(ending, plural)
	}
	return stem + plural.(string)
}

func (p *plurals) start() {
	p.client = pluralize.NewClient()
	p.client.AddPluralRule("(?i)uri$", "uris")
	p.client.AddSingularRule("(?i)uris$", "uri")
	p.client.AddUncountableRule("(?i)info$")
	for _, rule := range p.plural {
		p.client.AddPluralRule(rule[0], rule[1])
	}
	for _, rule := range p.singular {
		p.client.AddSingularRule(rule[0], rule[1])
	}
	for _, word := range p.uncountable {
		p.client.AddUncountableRule(word)
	}
	for _, rule := range p.irregular {
		p.client.AddIrregularRule(rule[0], rule[1])
	}
}

func setPatterns(target *[][2]string, value any) error {
	err := setPairs(target, value)
	for _, pair := range *target {
		err = errors.Join(err, checkPattern(pair[0], pair[1]))
	}
	return err
}

// checkPattern refuses what go-pluralize would panic on.
func checkPattern(pattern, replacement string) error {
	expression, err := regexp.Compile(pattern)
	if err != nil || pattern == "" {
		return fmt.Errorf("holds %q, which is neither a name nor a regular expression", pattern)
	}
	for _, group := range regexp.MustCompile(`\$\d\d?`).FindAllString(replacement, -1) {
		if number, _ := strconv.Atoi(group[1:]); number > expression.NumSubexp() {
			return fmt.Errorf("uses %q, and %q has no such group", group, pattern)
		}
	}
	return nil
}
