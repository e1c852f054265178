package rules

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

var maxLineLength = &Rule{
	ID: "MAX_LINE_LENGTH", Default: true, category: layoutCategory,
	summary: "Keep lines to 80 characters, comments included.",
	notes:   "For this rule, `disable:next` means the next line and `disable:this` the comment's own.",
	Options: []Option{
		{"max_chars", "the limit in code points, 80 by default", func(s *Settings, value any) error { return setCount(&s.maxChars, value) }},
		{"tab_chars", "what a tab counts for, 4 by default", func(s *Settings, value any) error { return setCount(&s.tabChars, value) }},
	},
	bad:  "// An order is one purchase by one customer, from the basket through to its delivery.",
	good: "// An order is one purchase by one customer, from the basket through to its\n// delivery.",
	run: func(p *pass) {
		limit, tab := cmp.Or(p.settings.maxChars, 80), cmp.Or(p.settings.tabChars, 4)
		number, end := 0, p.Start()
		for line := range strings.Lines(p.Text[end:]) {
			start := end
			number, end = number+1, end+len(line)
			line = strings.TrimRight(line, "\r\n")
			extra := strings.Count(line, "\t") * (tab - 1)
			if len(line)+extra <= limit {
				continue
			}
			length := utf8.RuneCountInString(line) + extra
			if length > limit && !p.directives.offAt(p.rule.ID, end-1) && !p.directives.singleLines[ruleLine{p.rule.ID, number}] {
				p.reportAt(start, fmt.Sprintf("The line has %d characters; the limit is %d.", length, limit), nil)
			}
		}
	},
}
