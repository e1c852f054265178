package npmscript

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	// scriptRunners take the name of a script where others take that of a program.
	scriptRunners = []string{"npm", "yarn", "pnpm", "bun", "run-s", "run-p", "npm-run-all", "turbo", "lerna"}
	// mentioners are words after which a program's name is only spoken of.
	mentioners = []string{"echo", "printf", "rm", "rimraf", "install", "i", "add"}
)

// Find gives the place of program in a command, past whatever starts it, such as npx or a variable, or else -1.
// isScript says whether a script has the same name, since a call of that script is read in its turn.
func Find(words []string, program string, isScript bool) int {
	for i, word := range words {
		name, _, _ := strings.Cut(path.Base(word), "@")
		switch {
		case slices.Contains(mentioners, word):
			return -1
		case strings.TrimSuffix(name, ".js") != program:
		case isScript && word == program && !slices.Contains(words[:i], "exec") &&
			slices.ContainsFunc(words[:i], func(word string) bool { return slices.Contains(scriptRunners, word) }):
			return -1
		default:
			return i
		}
	}
	return -1
}

// Reached is the set of scripts that run with the named one: itself, and those that it calls, however deeply.
func Reached(scripts map[string]string, name string) map[string]bool {
	reached := map[string]bool{}
	var visit func(pattern string)
	visit = func(pattern string) {
		for name, script := range scripts {
			if matches, _ := path.Match(pattern, name); matches && !reached[name] {
				reached[name] = true
				for _, called := range calledScripts(script) {
					visit(called)
				}
			}
		}
	}
	visit(name)
	return reached
}

// calledScripts lists the names, or patterns of names, that a script gives to a runner of scripts.
func calledScripts(script string) (names []string) {
	for _, words := range Commands(script) {
		at := slices.IndexFunc(words, func(word string) bool { return word == "concurrently" || slices.Contains(scriptRunners, word) })
		if at < 0 {
			continue
		}
		args := slices.DeleteFunc(slices.Clone(words[at+1:]), func(word string) bool { return word[0] == '-' || word == "run" || word == "run-script" })
		switch words[at] {
		case "concurrently":
			for _, command := range args {
				if runner, name, isShort := strings.Cut(command, ":"); isShort && slices.Contains(scriptRunners, runner) {
					command = runner + " " + name
				}
				names = append(names, calledScripts(command)...)
			}
		case "run-s", "run-p", "npm-run-all":
			names = append(names, args...)
		default:
			names = append(names, args[:min(1, len(args))]...)
		}
	}
	return names
}

// Covers reports whether the paths and globs of a command may take in a file, given from the command's
// folder. A command with none takes in every file, and so does one that leaves them to the shell.
func Covers(globs []string, file string) bool {
	return len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool {
		if before, _, isExtended := strings.Cut(glob, "("); isExtended {
			glob = path.Dir(before) + "/**"
		}
		glob = path.Clean(glob)
		return glob == "." || strings.ContainsAny(glob, "$`") || doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
