package agentconfig

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
)

// What the rules understand of English. Wherever a sentence can be read two
// ways, they take the reading that reports nothing.

func (t token) negates() bool {
	switch t.word {
	case "no", "not", "never", "nor", "neither", "cannot", "dont", "don'ts", "donts", "avoid", "without", "stop", "refrain",
		"forbidden", "prohibited", "banned", "disallowed", "disallowedtools", "disallowed-tools",
		"anti-pattern", "anti-patterns", "antipatterns", "mistake", "mistakes", "pitfalls", "🚫", "⛔":
		return !t.quoted
	}
	return strings.HasSuffix(t.word, "n't") || t.condemns()
}

// condemns reports whether the token can mark an example of what not to write.
func (t token) condemns() bool {
	switch t.word {
	case "wrong", "bad", "incorrect", "❌", "✗", "✘":
		return true
	}
	return false
}

// isCompound reports whether the token is written like a tool's name of several words.
func (t token) isCompound() bool {
	return t.text != "" && t.text[0] >= 'a' && t.text[0] <= 'z' && !strings.Contains(t.text, ".") &&
		(strings.ContainsAny(t.text, "_-") || t.text != t.word)
}

func (s sentence) isUse(i int) bool { return s.is(i, "use", "call", "run", "invoke") }

// isCondemned reports whether the sentence opens with a label such as "Wrong:" or a cross.
func (s sentence) isCondemned() bool {
	first := s.skip(0, 1, "-", "+", "|")
	return first < len(s) && s[first].condemns() && (s[first].text == "" || s.is(first+1, "", ":", "-", "—", "example", "examples", "usage"))
}

// disowns reports whether the sentence says that what it names is wrong or gone.
func (s sentence) disowns() bool {
	if s.isCondemned() {
		return true
	}
	for i := range s {
		subject := s.skip(i-1, -1, "was", "is", "were", "are", "has", "have", "been", "now", "tool", "server", "(", ":")
		named := subject >= 0 && subject < i-1 && (s[subject].qualified || s[subject].quoted)
		if named && s.is(i, "removed", "renamed", "replaced", "dropped", "retired", "gone", "deprecated", "obsolete") ||
			s.is(i, "formerly") || s.is(i, "longer") && s.is(i-1, "no") && s.is(i+1, "exists", "exist", "available", "works") ||
			s.is(i, "exist") && i > 0 && s[i-1].negates() && !s.is(0, "if", "when") && !s.is(1, "if", "when") {
			return true
		}
	}
	return false
}

// negations tells for each token whether a negation before it still holds.
func (s sentence) negations() []bool {
	lastOr := -1
	for i := range s {
		if s.is(i, "or", "nor") {
			lastOr = i
		}
	}
	holds := make([]bool, len(s))
	var negated, forGood bool
	for i, t := range s {
		switch {
		case s.is(i, "forget", "hesitate") && negated && s.is(i+1, "to"):
			negated = false
		case t.negates() || s.is(i, "instead") && s.is(i+1, "of") || s.is(i, "rather") && s.is(i+1, "than"):
			// As in "Do not, under any circumstances, use ...".
			negated, forGood = true, forGood || s.is(i+1, ",", ":", "—", "-")
		case s.isUse(i) && s.is(i-1, ",", "—", "–", "but", "always", "then") && i > lastOr && !forGood:
			// As in "If there is no ticket, call ...".
			negated = false
		}
		holds[i] = negated
	}
	return holds
}

// quotedAsTools tells for each token whether it is a quoted name that the
// sentence calls a tool: "the `x` tool", "the tool `x`", "the `x` and `y` tools".
func (s sentence) quotedAsTools() []bool {
	called := make([]bool, len(s))
	isName := func(i int) bool { return i >= 0 && i < len(s) && (s[i].quoted || s[i].qualified) }
	for i := range s {
		if s[i].quoted || !s.is(i, "tool", "tools") || s.is(i+1, "argument", "arguments", "parameter", "parameters", "option", "group", "groups", "prefix") {
			continue
		}
		name, step := s.skip(i-1, -1, "mcp", "(", ")"), -1
		if !isName(name) {
			name, step = s.skip(i+1, 1, "called", "named", ":"), 1
		}
		for ; isName(name); name = s.skip(name+step, step, ",", "and", "or", "/") {
			called[name] = s[name].isCompound()
			if s.is(i, "tool") {
				break
			}
		}
	}
	return called
}

// purposeOf returns the verb, in its plain form, that the sentence tells the
// agent to do with the tool at i. It is empty unless the verb clearly reads or writes.
func (s sentence) purposeOf(i int) string {
	before, next := s.beforeTool(i), s.pastTool(i)
	first := s.skip(0, 1, "-", "+", "always")
	verb := -1
	switch ends := next >= len(s); {
	case s.is(len(s)-1, "?"):
	case s.isUse(before) && s.is(before-2, "if", "when", "whenever", "unless"):
		// "If you use x to delete, ..." tells of a consequence.
	case s.isUse(before) && s.is(next, "to", "for"): // Use x to delete notes.
		if verb = next + 1; strings.HasSuffix(s.word(verb), "ly") {
			verb++
		}
		if s.is(next, "for") && !strings.HasSuffix(s.word(verb), "ing") && !s.is(verb, "lookup", "lookups", "deletion", "removal") {
			return ""
		}
	case s.isUse(before) && ends && s.is(first, "to") && s.isOneClause(first+2, before-1) && s.is(before-1, ",", ":"): // To delete notes, use x.
		verb = first + 1
	case s.is(before, "with", "using", "via") && ends && s.isOneClause(first+1, before): // Delete notes with x.
		// "Update the docs with x" may well mean "with what x says".
		if effect := toolset.EffectOf(s.word(first)); effect == toolset.Deletes || effect == toolset.Reads {
			verb = first
		}
	}
	if plain := plainVerb(s.word(verb)); plain != "" && s.isMeantLiterally(verb, toolset.EffectOf(plain)) {
		return plain
	}
	return ""
}

// beforeTool returns the index before the tool at i and words such as "the notes server's".
func (s sentence) beforeTool(i int) int {
	before := s.skip(i-1, -1, "mcp", "tool")
	if s.is(before, "s") && s.is(before-1, "server") {
		if before = s.skip(before-2, -1, "mcp"); s.is(before-1, "the") {
			before--
		}
	}
	return s.skip(before, -1, "the", "only")
}

// pastTool returns the index after the tool at i, its arguments and the word "tool".
func (s sentence) pastTool(i int) int {
	next := i + 1
	if s.is(next, "(") {
		if length := slices.IndexFunc(s[next:min(len(s), next+20)], func(t token) bool { return t.word == ")" }); length >= 0 {
			next += length + 1
		}
	}
	return s.skip(next, 1, "mcp", "tool", "only", "in", "order")
}

// isOneClause reports whether the tokens from one index up to another are a short object, with no verb of its own.
func (s sentence) isOneClause(from, to int) bool {
	return from <= to && to-from <= 5 && !slices.ContainsFunc(s[from:to], func(t token) bool {
		return t.text == "" || strings.HasSuffix(t.word, "ed") ||
			slices.Contains([]string{"you", "that", "which", "what", "whatever", "and", "or", "after", "before", "found", "seen", "made", "written", "shown"}, t.word)
	})
}

// plainVerb turns "deleting" or "deletion" into "delete". It is empty for a word with no known effect.
func plainVerb(word string) string {
	candidates := []string{word}
	switch stem, isGerund := strings.CutSuffix(word, "ing"); {
	case isGerund && stem != "":
		candidates = []string{stem, stem + "e", stem[:len(stem)-1]}
	case word == "deletion":
		return "delete"
	case word == "removal":
		return "remove"
	case word == "lookups":
		return "lookup"
	}
	for _, verb := range candidates {
		if toolset.EffectOf(verb) != "" {
			return verb
		}
	}
	return ""
}

// isMeantLiterally rules out "get rid of", "find and delete" and "create a summary".
func (s sentence) isMeantLiterally(verb int, effect toolset.Effect) bool {
	if effect == toolset.Reads {
		for i := verb + 1; i < verb+10; i++ {
			if s.is(i, "and", "or", "then", ",", "/") && isChange(s.word(i+1)) {
				return false
			}
		}
		return !s.is(verb+1, "rid", "to")
	}
	for i := verb + 1; i <= verb+4 && !s.is(i, "in", "from", "to", "with", "of", "for", ",", "and"); i++ {
		if isAbstract(s.word(i)) || effect != toolset.Deletes && isOwnWork(s.word(i)) {
			return false
		}
	}
	return !s.is(verb+1, "on", "up", "into", "through", "forward")
}

func isChange(word string) bool {
	effect := toolset.EffectOf(plainVerb(word))
	return effect == toolset.Writes || effect == toolset.Deletes ||
		slices.Contains([]string{"fix", "replace", "clean", "apply", "correct", "rewrite", "reset"}, strings.TrimSuffix(word, "ing"))
}

// isAbstract reports whether a noun is something that no tool holds.
func isAbstract(noun string) bool {
	switch strings.TrimSuffix(noun, "s") {
	case "context", "understanding", "knowledge", "yourself", "doubt", "ambiguity", "guesswork", "time":
		return true
	}
	return false
}

// isOwnWork reports whether a noun is something that an agent can make from what a read-only tool tells it.
func isOwnWork(noun string) bool {
	switch strings.TrimSuffix(noun, "s") {
	case "summary", "summarie", "report", "overview", "plan", "list", "picture", "draft", "preview", "diff", "backup", "copy", "snapshot",
		"answer", "response", "query", "querie", "request", "token", "code", "test":
		return true
	}
	return false
}
