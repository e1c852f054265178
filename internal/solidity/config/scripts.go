package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/solhint-mcp/solhint-mcp/internal/jsonc"
	"github.com/solhint-mcp/solhint-mcp/internal/npmscript"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// manifest is what a package.json says about Solhint.
type manifest struct {
	Scripts                       map[string]any
	Dependencies, DevDependencies map[string]any
}

// readManifest gives an empty manifest for a package.json that is missing or broken, which is for npm to report.
func readManifest(root *workspace.Snapshot, dir string) manifest {
	var m manifest
	if text, err := root.ReadText(path.Join(dir, "package.json")); err == nil && strings.Contains(text, "solhint") {
		_ = jsonc.Unmarshal(text, &m)
	}
	return m
}

// ListsSolhint reports whether the root's package.json depends on Solhint.
func ListsSolhint(root *workspace.Snapshot) bool {
	m := readManifest(root.Trusted(), ".")
	return m.Dependencies["solhint"] != nil || m.DevDependencies["solhint"] != nil
}

// lintLine is one call of Solhint, or of this program in its place, in a script.
type lintLine struct {
	script string
	files
	globs []string
	fixes bool
}

// files are the values of --config and --ignore-path.
type files struct{ config, ignore string }

// covers is true of every file if the shell works out what the line lints.
func (l lintLine) covers(file string) bool {
	return file == "" || len(l.globs) == 0 || slices.ContainsFunc(l.globs, func(glob string) bool {
		glob = path.Clean(glob)
		return glob == "." || strings.ContainsAny(glob, "$`") || doublestar.MatchUnvalidated(glob, file) || strings.HasPrefix(file, glob+"/")
	})
}

// lintLines puts first the line that speaks best for the project: one that names no config, since the same
// line must mean the same here, then one that does not fix, then that of the script with the plainest name.
func (m manifest) lintLines() []lintLine {
	var lines []lintLine
	for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
		script, _ := m.Scripts[name].(string)
		for _, words := range npmscript.Commands(script) {
			if line, isLint := newLintLine(name, m.solhintArguments(words)); isLint {
				lines = append(lines, line)
			}
		}
	}
	rank := func(l lintLine) int {
		rank := 0
		if l.config != "" {
			rank += 2
		}
		if l.fixes {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(lines, func(a, b lintLine) int { return cmp.Or(rank(a)-rank(b), len(a.script)-len(b.script)) })
	return lines
}

// solhintArguments looks past whatever starts the program, such as npx or a variable.
func (m manifest) solhintArguments(words []string) []string {
	for i, word := range words {
		program, _, _ := strings.Cut(path.Base(word), "@")
		switch {
		case program == "solhint-mcp" && i+1 < len(words) && words[i+1] == "lint":
			return words[i+2:]
		case i > 0 && m.Scripts[word] != nil && slices.Contains([]string{"run", "yarn", "pnpm", "bun"}, words[i-1]):
			return nil // It calls another script, which is read in its turn.
		case program == "solhint" || program == "solhint.js":
			return words[i+1:]
		}
	}
	return nil
}

func newLintLine(script string, args []string) (line lintLine, isLint bool) {
	line.script = script
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		switch flag {
		case "-c", "--config", "--ignore-path", "-f", "--formatter", "-w", "--max-warnings", "--cache-location", "--lint-timeout":
			if !hasValue && i+1 < len(args) {
				i++
				value = args[i]
			}
		}
		switch {
		case flag == "stdin" || flag == "list-rules" || flag == "init-config":
			return line, false
		case flag == "-c" || flag == "--config":
			line.config = value
		case flag == "--ignore-path":
			line.ignore = value
		case flag == "--fix":
			line.fixes = true
		case !strings.HasPrefix(flag, "-"):
			line.globs = append(line.globs, args[i])
		}
	}
	return line, line.config != "" || len(line.globs) > 0
}
