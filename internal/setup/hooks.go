package setup

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/hook"
)

// Hook is where and how a client is told to run a command after each edit.
type Hook struct {
	File string
	// Remark says what else the user must do, if anything.
	Remark string

	event, matcher string
	// timeout is ten seconds, in the client's unit.
	timeout int
}

// HookOf is false for a client that has no such hook.
func (m Machine) HookOf(client Client) (Hook, bool) {
	h, ok := map[string]Hook{
		"claude-code": {File: ".claude/settings.json", event: hook.PostToolUse, matcher: "Edit|Write", timeout: 10},
		"codex":       {File: ".codex/hooks.json", event: hook.PostToolUse, matcher: "apply_patch", timeout: 10, Remark: "Codex runs the hook once you trust it in /hooks."},
		"gemini":      {File: ".gemini/settings.json", event: hook.AfterTool, matcher: "write_file|replace", timeout: 10_000},
		"cursor":      {File: ".cursor/hooks.json", event: hook.CursorPostToolUse, matcher: "Write", timeout: 10},
	}[client.ID]
	h.File = filepath.Join(m.Project, h.File)
	return h, ok
}

// Install works out the change that adds the hook after the user's others. One that runs this program already stays as it is.
func (m Machine) Install(h Hook) (Change, error) {
	return changeOf(h.File, func(text string) (Change, error) { return m.addHook(h, text) })
}

// HookSnippet is the text of a file that has this hook alone.
func (m Machine) HookSnippet(h Hook) string {
	change, _ := m.addHook(h, "") // An empty file has nothing that could be wrong.
	return change.After
}

type hookEntry struct {
	Type    string      `json:"type,omitempty"`
	Command string      `json:"command,omitempty"`
	Matcher string      `json:"matcher,omitempty"`
	Timeout int         `json:"timeout,omitempty"`
	Hooks   []hookEntry `json:"hooks,omitempty"`
}

func (m Machine) addHook(h Hook, text string) (Change, error) {
	document, err := jsonFormat.read(text)
	if err != nil {
		return Change{}, err
	}
	change := Change{Path: h.File, Before: text, After: text, secrets: texts(document["env"])}
	servers, _ := document["mcpServers"].(map[string]any)
	for _, server := range servers {
		change.secrets = append(change.secrets, secretsOf(server)...)
	}
	events, _ := document["hooks"].(map[string]any)
	if m.runsHook(events[h.event]) {
		return change, nil
	}
	body := withObject(strings.TrimPrefix(text, byteOrderMark))
	entry := hookEntry{Matcher: h.matcher, Hooks: []hookEntry{{Type: "command", Command: m.hookCommand(), Timeout: h.timeout}}}
	if h.event == hook.CursorPostToolUse {
		entry = hookEntry{Command: m.hookCommand(), Matcher: h.matcher, Timeout: h.timeout}
		if document["version"] == nil {
			body, _ = setJSON(body, []string{"version"}, 1) // It holds an object.
		}
	}
	switch _, isList := events[h.event].([]any); {
	case !isList && events[h.event] != nil:
		return Change{}, fmt.Errorf("hooks.%s is not a list", h.event)
	case !isList:
		body, err = setJSON(body, []string{"hooks", h.event}, []hookEntry{entry})
	default:
		body, err = appendJSON(body, []string{"hooks", h.event}, entry)
	}
	change.After = withMarkOf(text, body)
	return change, err
}

// runsHook searches a list of hooks, or of groups of them.
func (m Machine) runsHook(list any) bool {
	entries, _ := list.([]any)
	return slices.ContainsFunc(entries, func(entry any) bool {
		fields, _ := entry.(map[string]any)
		command, _ := fields["command"].(string)
		return command == m.hookCommand() || callsHook(command) || m.runsHook(fields["hooks"])
	})
}

// callsHook reports whether a line for the shell has this program, by any path or version, with hook as its first argument.
func callsHook(line string) bool {
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|()\n", r) }) {
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", `\`, "/").Replace(command))
		for i := 1; i < len(words); i++ {
			program, _, _ := strings.Cut(path.Base(words[i-1]), "@")
			if words[i] == "hook" && strings.TrimSuffix(program, path.Ext(program)) == buildinfo.Name {
				return true
			}
		}
	}
	return false
}

// hookCommand is a line for the shell, which is all that the clients take.
func (m Machine) hookCommand() string {
	if m.IsDependency() {
		return "npx --no-install " + buildinfo.Name + " hook"
	}
	program := m.Program
	if m.OS == "windows" {
		program = strings.ReplaceAll(program, `\`, "/") // Git Bash would drop the backslashes.
	}
	isPlain := !strings.ContainsFunc(program, func(r rune) bool { return r < 0x80 && !strings.ContainsRune(plainInShell, r) })
	switch {
	case isPlain:
	case m.OS == "windows":
		program = `"` + program + `"`
	default:
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	return program + " hook"
}

const plainInShell = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:@+"

// appendJSON puts a value last in the list at keys, which must exist.
func appendJSON(text string, keys []string, value any) (string, error) {
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return "", err
	}
	at := &root
	for _, key := range keys {
		at = findMember(at.Value.(*hujson.Object), key)
	}
	var last *hujson.Value
	if elements := at.Value.(*hujson.Array).Elements; len(elements) > 0 {
		last = &elements[len(elements)-1]
	}
	return addLast(text, at, last, "", value, stepOf(text, root)), nil
}
