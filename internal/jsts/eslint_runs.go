package jsts

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/npmscript"
)

// eslintRun is one start of ESLint.
type eslintRun struct {
	command eslintCommand
	files   []string
}

// planESLintRuns shares out files among the commands of the package in dir. Commands that lint alike share a run.
func planESLintRuns(commands []eslintCommand, dir string, files []string) (runs []eslintRun) {
	for _, file := range files {
		rel, _ := filepath.Rel(dir, file) // Both are absolute.
		for _, command := range commandsFor(commands, filepath.ToSlash(rel)) {
			i := slices.IndexFunc(runs, func(r eslintRun) bool { return r.command.lintsLike(command) })
			if i < 0 {
				runs = append(runs, eslintRun{command, []string{file}})
			} else if taken := runs[i].files; taken[len(taken)-1] != file {
				runs[i].files = append(runs[i].files, file)
			}
		}
	}
	return runs
}

// commandsFor picks the commands of one script that take in the file: of the lint script, or else of the best that has any.
// Other scripts may be stricter than the project is. A file that no command takes in gets the best of all.
func commandsFor(commands []eslintCommand, file string) []eslintCommand {
	covering := slices.DeleteFunc(slices.Clone(commands), func(c eslintCommand) bool {
		return c.leavesPathsToShell() || !npmscript.Covers(c.paths, file)
	})
	if len(covering) == 0 {
		covering = slices.DeleteFunc(slices.Clone(commands), func(c eslintCommand) bool { return !npmscript.Covers(c.paths, file) })
	}
	if len(covering) == 0 {
		return []eslintCommand{bestOf(commands)}
	}
	script := bestOf(covering).script
	if slices.ContainsFunc(covering, func(c eslintCommand) bool { return c.script == lintScript }) {
		script = lintScript
	}
	return slices.DeleteFunc(covering, func(c eslintCommand) bool { return c.script != script })
}

func (c eslintCommand) leavesPathsToShell() bool {
	return slices.ContainsFunc(c.paths, func(path string) bool { return strings.ContainsAny(path, "$`") })
}

func (c eslintCommand) lintsLike(other eslintCommand) bool {
	return c.quiet == other.quiet && c.isOld == other.isOld &&
		slices.Equal(c.options, other.options) && slices.Equal(c.env, other.env) && slices.Equal(c.extensions, other.extensions)
}

// mergeRuns joins what two runs say of a file. It is outside the config only if both say so, and a finding of both counts once.
func mergeRuns(a, b lint.File) lint.File {
	if errors.Is(a.Err, errOutsideConfig) {
		return b
	}
	for _, finding := range b.Findings {
		i := slices.IndexFunc(a.Findings, func(f lint.Finding) bool {
			return f.Line == finding.Line && f.Column == finding.Column && f.Rule == finding.Rule && f.Message == finding.Message
		})
		if i < 0 {
			a.Findings = append(a.Findings, finding)
		} else if finding.Severity == lint.Error {
			a.Findings[i].Severity = lint.Error
		}
	}
	slices.SortStableFunc(a.Findings, func(x, y lint.Finding) int { return cmp.Or(x.Line-y.Line, x.Column-y.Column) })
	return a
}
