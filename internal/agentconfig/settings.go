package agentconfig

import (
	"regexp"
	"slices"
	"strings"
)

// checkConfig checks the tools that a config names: Claude Code's permissions
// and hooks, and the lists of tools and servers to turn on or off.
func (c *checker) checkConfig() {
	for _, verdict := range []string{"allow", "ask", "deny"} {
		for _, permission := range c.config.get("permissions").get(verdict).items() {
			c.checkPermission(permission, verdict != "allow")
		}
	}
	for _, event := range c.config.get("hooks").members() {
		for _, group := range event.items() {
			if matcher := group.get("matcher"); strings.Contains(matcher.value(), qualifier) {
				c.checkMatcher(matcher)
			}
		}
	}
	for _, name := range slices.Concat(c.config.get("enabledMcpjsonServers").items(), c.config.get("disabledMcpjsonServers").items()) {
		if name.is(text) && c.byName[hostName(name.text)] == nil && c.mustBeDefined(name.text) {
			c.noteUnknownServer(name.at, name.text)
		}
	}
	for _, e := range c.entries {
		s := c.server(e.key)
		var names []*node
		for _, key := range toolListKeys {
			names = append(names, e.get(key).items()...)
		}
		for _, name := range names {
			tool, _, _ := strings.Cut(name.text, "(") // Gemini CLI allows a pattern of arguments.
			if !s.listed {
				s.needed = true
			} else if _, found := slices.BinarySearch(s.names.names, tool); !found && name.is(text) {
				c.reportMissingTool(name.at, s, tool)
			}
		}
	}
}

func (c *checker) checkPermission(permission *node, forbids bool) {
	// The host skips an MCP rule that has parentheses.
	if name, ok := strings.CutPrefix(permission.text, qualifier); ok && len(name) <= maxNameSize && !strings.Contains(name, "(") {
		c.checkReference(reference{at: permission.at, name: name, forbids: forbids})
	}
}

// These bound the work of multiplying a matcher's groups out. Real matchers are far below them.
const (
	maxMatcherSize  = 16 << 10
	maxAlternatives = 256
)

// checkMatcher checks each alternative of a hook's matcher. A matcher is a list
// of exact names, or, if it has other characters, a regular expression.
func (c *checker) checkMatcher(matcher *node) {
	const regexpSyntax = `.*+?()[]{}\^$`
	source := matcher.text
	if len(source) > maxMatcherSize {
		return
	}
	isRegexp := strings.ContainsAny(source, regexpSyntax)
	if !isRegexp {
		source = strings.NewReplacer(",", "|", " ", "").Replace(source)
	} else if _, err := regexp.Compile(source); err != nil {
		return // JavaScript has forms that Go has not, such as lookahead.
	}
	for _, alternative := range alternatives(source) {
		name, ok := strings.CutPrefix(strings.TrimPrefix(alternative, "^"), qualifier)
		if !ok || len(name) > maxNameSize {
			continue
		}
		name, exact := strings.CutSuffix(name, "$")
		literal := name
		if end := strings.IndexAny(name, regexpSyntax); end >= 0 {
			literal = name[:end]
		}
		if literal == name && (exact || !isRegexp) {
			c.checkReference(reference{at: matcher.at, name: name})
			continue
		}
		c.checkToolPattern(matcher.at, literal, alternative)
	}
}

// checkToolPattern checks a regular expression that starts with the qualifier and then literal.
func (c *checker) checkToolPattern(at int, literal, expression string) {
	s, serverName, _ := c.split(literal + "*")
	pattern, err := regexp.Compile(expression)
	if s == nil || !s.listed || err != nil {
		c.checkServer(reference{at: at, name: literal + "*"})
		return
	}
	prefix := qualifier + serverName + "__"
	if !s.has(func(tool string) bool { return pattern.MatchString(prefix + tool) }) {
		_, toolPart, _ := strings.Cut(expression, prefix)
		c.reportEmptyPattern(at, s, toolPart)
	}
}

// alternatives multiplies a regular expression out, so that a(b|c) is ab and ac.
// A group that is repeated, optional or has flags stays as it is.
func alternatives(source string) []string {
	done := []string{}
	for pending := []string{source}; len(pending) > 0 && len(done)+len(pending) <= maxAlternatives; {
		expression := pending[0]
		pending = pending[1:]
		bars, open, closing := structureOf(expression)
		switch {
		case len(bars) > 0:
			pending = append(pending, splitAt(expression, bars)...)
		case open >= 0:
			inside := strings.TrimPrefix(expression[open+1:closing], "?:")
			bars, _, _ = structureOf(inside)
			for _, part := range splitAt(inside, bars) {
				pending = append(pending, expression[:open]+part+expression[closing+1:])
			}
		default:
			done = append(done, expression)
		}
	}
	return done
}

// structureOf finds the bars at the top level of a regular expression, and its first plain group or -1.
func structureOf(source string) (bars []int, open, closing int) {
	open = -1
	depth, start := 0, 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '[':
			i = after(source, i, "]") - 1
		case '|':
			if depth == 0 {
				bars = append(bars, i)
			}
		case '(':
			if depth++; depth == 1 {
				start = i
			}
		case ')':
			repeated := i+1 < len(source) && strings.IndexByte("*+?{", source[i+1]) >= 0
			flagged := strings.HasPrefix(source[start:], "(?") && !strings.HasPrefix(source[start:], "(?:")
			if depth--; depth == 0 && open < 0 && !repeated && !flagged {
				open, closing = start, i
			}
		}
	}
	return bars, open, closing
}

func splitAt(source string, separators []int) []string {
	var parts []string
	start := 0
	for _, at := range separators {
		parts, start = append(parts, source[start:at]), at+1
	}
	return append(parts, source[start:])
}
