package agentconfig

import (
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// frontMatter returns the YAML at the top of a file, and the offset of what follows.
func frontMatter(source string) (matter string, end int) {
	start := after(source, 0, "\n")
	length := strings.Index(source[max(start-1, 0):], "\n---")
	if strings.TrimSpace(source[:start]) != "---" || length < 0 {
		return "", 0
	}
	return source[start : start+length], after(source, start+length, "\n")
}

// localServers names the servers that a subagent defines in its front matter.
func localServers(source string) []string {
	matter, _ := frontMatter(source)
	// The other keys are often not valid YAML, which hosts forgive.
	_, definitions, found := strings.Cut("\n"+matter, "\nmcpServers:")
	if !found {
		return nil
	}
	own := after(definitions, 0, "\n")
	for own < len(definitions) && !isAlphanumeric(definitions[own]) {
		own = after(definitions, own, "\n")
	}
	var parsed struct{ Servers any }
	_ = yaml.Unmarshal([]byte("servers:"+definitions[:own]), &parsed) // The host would find no servers either.

	// An item is a definition, or the mere name of a server that a config must define.
	items, isList := parsed.Servers.([]any)
	if !isList {
		items = []any{parsed.Servers}
	}
	var names []string
	for _, item := range items {
		definition, _ := item.(map[string]any)
		for name := range definition {
			names = append(names, hostName(name))
		}
	}
	return names
}

// checkFrontMatter reports a skill that a host could not describe to its model.
func (f *file) checkFrontMatter() {
	start := after(f.text, 0, "\n")
	if path.Base(f.path) != "SKILL.md" || strings.TrimSpace(f.text[:start]) != "---" {
		return
	}
	matter, end := frontMatter(f.text)
	if end == 0 {
		f.report(frontMatterInvalid, 0, "The front matter has no end, so a host may skip this skill.", "Close it with a line of three hyphens.")
		return
	}
	var parsed any
	if err := yaml.Unmarshal([]byte(matter), &parsed); err != nil {
		reason, line := strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "yaml: "), 1
		reason = strings.TrimPrefix(reason, "unmarshal errors: ")
		if _, err := fmt.Sscanf(reason, "line %d:", &line); err == nil {
			_, reason, _ = strings.Cut(reason, ": ")
		}
		f.report(frontMatterInvalid, start+offsetOf(matter, line, 1), fmt.Sprintf("The front matter is not YAML, so a host may skip this skill: %.120s.", reason),
			"Put quotes around a value that has a colon in it, or that starts with a mark.")
	} else if _, isMapping := parsed.(map[string]any); !isMapping && parsed != nil {
		f.report(frontMatterInvalid, start, "The front matter has no keys, so a host may skip this skill.", `Write it as "name: ..." and "description: ...".`)
	}
}
