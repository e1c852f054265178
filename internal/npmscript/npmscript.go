// Package npmscript reads the scripts of a package.json, so that an engine can run a project's tool as they do.
package npmscript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Commands splits a script into its commands, and those into words. It expands nothing, and gives no empty
// word. It ends at a change of folder, since the paths after that are another folder's.
func Commands(script string) [][]string {
	all := slices.DeleteFunc(split(script), func(words []string) bool { return words == nil })
	if i := slices.IndexFunc(all, func(words []string) bool { return words[0] == "cd" || words[0] == "pushd" }); i >= 0 {
		return all[:i]
	}
	return all
}

func split(script string) [][]string {
	all := [][]string{nil}
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			all[len(all)-1] = append(all[len(all)-1], word.String())
			word.Reset()
		}
	}
	var quote rune
	escaped := false
	for _, c := range script {
		switch {
		case escaped:
			escaped = false
			word.WriteRune(c)
		case c == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(c)
		case c == '"' || c == '\'':
			quote = c
		case c == ' ' || c == '\t':
			endWord()
		case strings.ContainsRune(";&|<>()\n", c):
			endWord()
			all = append(all, nil)
		default:
			word.WriteRune(c)
		}
	}
	endWord()
	return all
}

// Env holds the variables that a package manager adds for a tool that a script starts in dir. pnpm keeps the
// dependencies of dependencies out of node_modules, and a shared config's plugins are found only through NODE_PATH.
func Env(dir string) []string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		hoisted := filepath.Join(dir, "node_modules", ".pnpm", "node_modules")
		if _, err := workspace.Disk.Stat(hoisted); err == nil {
			folders := append([]string{hoisted}, filepath.SplitList(os.Getenv("NODE_PATH"))...)
			return []string{"NODE_PATH=" + strings.Join(folders, string(filepath.ListSeparator))}
		}
	}
	return nil
}
