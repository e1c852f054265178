package agentconfig

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
)

// checkInstructions checks every mention of a tool in an instruction file.
func (c *checker) checkInstructions() {
	c.localServers = localServers(c.text)
	// A heading such as "Never" negates its section, and a line such as "Do not:" the list or code below it.
	var inNegatedSection, afterNegatedLeadIn bool
	for _, b := range blocksOf(c.text) {
		if b.form == heading || b.form == paragraph {
			afterNegatedLeadIn = false
		}
		negated := afterNegatedLeadIn || inNegatedSection && b.form != heading
		if b.form == code {
			if !negated {
				c.checkCode(b)
			}
			continue
		}
		var hasNegation, leadsIn bool
		for s := range sentencesOf(c.text, b) {
			c.checkSentence(s, negated)
			hasNegation, leadsIn = slices.ContainsFunc(s, token.negates), s.is(len(s)-1, ":") || len(s) <= 2
		}
		if b.form == heading {
			inNegatedSection = hasNegation
		} else if leadsIn && (hasNegation || strings.HasSuffix(strings.TrimRight(c.text[b.start:b.end], "* \n"), ":") && !isIndented(c.text[b.start:])) {
			afterNegatedLeadIn = hasNegation
		}
	}
}

func isIndented(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// checkCode takes fenced code for an example, which may name anything. The
// exception is a call to a server whose tools we know: that is there to be copied.
func (c *checker) checkCode(b block) {
	if !strings.Contains(c.text[b.start:b.end], qualifier) {
		return
	}
	var calls []reference
	for s := range sentencesOf(c.text, b) {
		if slices.ContainsFunc(s, token.condemns) {
			return
		}
		for _, t := range s {
			if name, _ := strings.CutPrefix(t.text, qualifier); t.qualified && strings.HasPrefix(c.text[t.at:], t.text+"(") {
				if s, _, _ := c.split(name); s != nil {
					calls = append(calls, reference{at: t.at, name: name, forbids: true})
				}
			}
		}
	}
	for _, call := range calls {
		c.checkReference(call)
	}
}

func (c *checker) checkSentence(s sentence, inNegatedBlock bool) {
	if s.disowns() {
		return
	}
	negations := s.negations()
	quotedAsTool := s.quotedAsTools()
	for i, t := range s {
		negated := inNegatedBlock || negations[i]
		var tools []toolset.Tool
		switch {
		case t.qualified:
			if tool, ok := c.checkQualified(s, i, negated); ok {
				tools = append(tools, tool)
			}
		case quotedAsTool[i] && !negated:
			c.checkQuotedTool(t.at, t.text)
		}
		if negated || !t.qualified && !t.quoted && !t.isCompound() && !s.is(i+1, "tool") {
			continue
		}
		if verb := s.purposeOf(i); verb != "" {
			if !t.qualified {
				tools = c.toolsCalled(t.text)
			}
			c.checkPurpose(t.at, tools, verb)
		}
	}
}

func (c *checker) checkQualified(s sentence, i int, negated bool) (toolset.Tool, bool) {
	t := s[i]
	ref := reference{at: t.at, name: strings.TrimPrefix(t.text, qualifier), inProse: !t.quoted, forbids: negated}
	server, _, _ := c.split(ref.name)
	switch afterSlash := strings.HasSuffix(c.text[:t.at], "/"); {
	case s.is(i-1, "no", "not"):
		// The sentence says that there is no such tool.
	case negated && server == nil:
		// It is sensible to forbid a server that only some of the team have.
	case afterSlash && (i < 2 || !s[i-2].qualified):
		// It is a path, or the command for one of a server's prompts.
	default:
		return c.checkReference(ref)
	}
	return toolset.Tool{}, false
}
