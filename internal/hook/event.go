// Package hook reads the event that a coding agent's host sends after an edit, and writes the reply that the host expects.
package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// The events that follow an edit, and take a reply.
const (
	// PostToolUse is Claude Code's and Codex's.
	PostToolUse = "PostToolUse"
	// AfterTool is Gemini CLI's.
	AfterTool = "AfterTool"
	// CursorPostToolUse is Cursor's.
	CursorPostToolUse = "postToolUse"
)

// maxEventSize allows for an event that holds a large file's text several times.
const maxEventSize = 8 << 20

// Event is an edit.
type Event struct {
	Name string
	// Files are the absolute paths of those that were written.
	Files []string
	// Folders may each be the project, the likeliest first.
	Folders []string
}

// Read reads one event, and does not wait for the end of input. projectDir is the project that the
// environment names, if any. An event that is not about an edit, or takes no reply, has no Files.
func Read(in io.Reader, projectDir, workingDir string) (Event, error) {
	var given struct {
		Name  string          `json:"hook_event_name"`
		Cwd   string          `json:"cwd"`
		Roots []string        `json:"workspace_roots"`
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	}
	text := bufio.NewReader(io.LimitReader(in, maxEventSize))
	if first, _, err := text.ReadRune(); err == nil && first != '\ufeff' { // PowerShell puts a byte order mark into a pipe.
		_ = text.UnreadRune()
	}
	if err := json.NewDecoder(text).Decode(&given); err != nil {
		return Event{}, fmt.Errorf("standard input must be a host's event, as one JSON object of at most 8 MiB: %w", err)
	}
	if given.Name == "" {
		return Event{}, errors.New("the event has no hook_event_name")
	}
	var input struct {
		FilePath string `json:"file_path"`
		// Path is what some of Cursor's tools call it, and Command holds a patch of Codex's.
		Path, Command string
	}
	event := Event{Name: given.Name}
	if !slices.Contains([]string{PostToolUse, AfterTool, CursorPostToolUse}, given.Name) || isReader(given.Tool) || json.Unmarshal(given.Input, &input) != nil {
		return event, nil
	}
	if given.Name == CursorPostToolUse {
		input.FilePath = cmp.Or(input.FilePath, input.Path)
	}
	if given.Cwd == "" && len(given.Roots) == 0 {
		given.Cwd = workingDir
	}
	for _, dir := range slices.Concat([]string{projectDir}, given.Roots, []string{given.Cwd}) {
		if dir != "" {
			event.Folders = append(event.Folders, absolute(workingDir, dir))
		}
	}
	for _, file := range append(patched(input.Command), input.FilePath) {
		if file != "" && len(event.Folders) > 0 {
			event.Files = append(event.Files, absolute(event.Folders[len(event.Folders)-1], file))
		}
	}
	return event, nil
}

// isReader tells the tools that name a file and leave it alone, for a hook that has no matcher.
func isReader(tool string) bool { return tool == "Read" || tool == "read_file" || tool == "Grep" }

func absolute(dir, path string) string {
	if volume := filepath.VolumeName(strings.TrimPrefix(path, "/")); strings.HasSuffix(volume, ":") {
		path = strings.TrimPrefix(path, "/") // Cursor writes /c:/project.
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// patched lists the files that one of Codex's patches writes.
func patched(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, heading := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(line, heading); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// ProjectOf is the folder from which to check one of the event's files, or "" if it is no part of what the agent works on.
// A worktree inside the project is a project of its own.
func (e Event) ProjectOf(file string) string {
	repository := workspace.RepositoryOf(filepath.Dir(file))
	for _, dir := range e.Folders {
		if holds(dir, file) && workspace.RepositoryOf(dir) == repository && !workspace.IsAboveProjects(dir) {
			return dir
		}
	}
	if repository != "" && slices.ContainsFunc(e.Folders, func(dir string) bool { return holds(dir, file) || holds(repository, dir) }) {
		return repository
	}
	return ""
}

// holds allows for two spellings of one folder, as through a link.
func holds(dir, path string) bool {
	for ; !workspace.SameFile(dir, path); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}
