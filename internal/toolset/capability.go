package toolset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Effect is what a verb does to data, under the name that a lock gives it.
type Effect string

// The effects.
const (
	Reads   Effect = "read"
	Writes  Effect = "write"
	Deletes Effect = "delete"
)

// EffectOf classifies an English verb in its plain, lower-case form. It is
// empty for any other word, and for verbs such as "fix" that can go either way.
func EffectOf(verb string) Effect {
	switch verb {
	case "get", "list", "search", "read", "look", "lookup", "see", "explore", "investigate",
		"find", "fetch", "view", "inspect", "retrieve", "browse", "query":
		return Reads
	case "create", "update", "send", "write", "edit", "modify", "overwrite", "rename", "insert",
		"save", "upload", "publish", "add", "change", "move", "append":
		return Writes
	case "delete", "remove", "drop", "erase", "purge", "wipe", "destroy", "clear":
		return Deletes
	}
	return ""
}

// Words splits a name in snake, kebab, dotted or camel case into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// capabilities guesses what a tool can do from its annotations and its name, with
// the grounds for each guess. They are for a lock's reviewer: Compare does not use them.
func capabilities(tool Tool, override []string) (names []string, sources map[string][]string) {
	sources = map[string][]string{}
	if len(override) > 0 {
		for _, name := range override {
			sources[name] = []string{"override"}
		}
		return override, sources
	}
	note := func(applies bool, capability Effect, source string) {
		if applies {
			sources[string(capability)] = append(sources[string(capability)], source)
		}
	}
	note(tool.ReadOnly(), Reads, "readOnlyHint is true")
	note(tool.Annotations["readOnlyHint"] == false, Writes, "readOnlyHint is false")
	note(tool.Destructive(), Deletes, "destructiveHint is true")
	note(tool.Annotations["openWorldHint"] == true, "network", "openWorldHint is true")

	words := Words(tool.Name)
	for i, word := range words {
		source := fmt.Sprintf("the name says %q", word)
		// After a reading verb the others are nouns, as in get_update.
		if effect := EffectOf(word); effect == Reads {
			note(i == 0, Reads, source)
		} else if effect != "" && EffectOf(words[0]) != Reads {
			note(effect == Deletes || !tool.ReadOnly(), effect, source)
		}
		note(slices.Contains([]string{"exec", "execute", "eval", "shell", "bash", "command", "terminal", "spawn"}, word), "exec", source)
		note(slices.Contains([]string{"fetch", "http", "url", "web", "download", "upload", "browser"}, word), "network", source)
	}
	note(len(sources) == 0, "unknown", "neither the annotations nor the name say")
	return slices.DeleteFunc([]string{"read", "write", "delete", "network", "exec", "unknown"},
		func(name string) bool { return sources[name] == nil }), sources
}
