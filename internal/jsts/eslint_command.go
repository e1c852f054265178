package jsts

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// eslintCommand is what counts of the ESLint command in a package's scripts: the options that decide
// its findings. Its paths are left out, as the check has its own, and so is all that writes.
type eslintCommand struct {
	found        bool
	options, env []string
	config       string
	// extensions are those in --ext and in the paths.
	extensions []string
	// quiet is applied to the report, since ESLint would also drop its word on the files that it ignores.
	quiet bool
	// isOld is true if the command is for the configs from before eslint.config.js.
	isOld bool
}

var (
	eslintValueOptions = []string{
		"-c", "--config", "--ext", "--ignore-path", "--ignore-pattern", "--rulesdir", "--resolve-plugins-relative-to", "--rule", "--parser",
		"--parser-options", "--plugin", "--env", "--global", "--flag", "--suppressions-location",
		"--report-unused-disable-directives-severity", "--report-unused-inline-configs",
	}
	eslintSwitches = []string{"--no-eslintrc", "--no-config-lookup", "--no-ignore", "--no-inline-config", "--report-unused-disable-directives", "--pass-on-unpruned-suppressions"}
)

// findESLintCommand takes the script called lint before others, one that checks before one that fixes, and one for the usual config first of all.
func findESLintCommand(m manifest) (best eslintCommand) {
	bestRank := 0
	for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
		if !strings.Contains(m.Scripts[name], "eslint") {
			continue
		}
		for _, words := range shellCommands(m.Scripts[name]) {
			command, rank := parseESLintCommand(words), 1
			for _, merit := range []bool{command.config == "", !slices.Contains(words, "--fix"), name == "lint"} {
				if rank *= 2; merit {
					rank++
				}
			}
			if command.found && rank > bestRank {
				best, bestRank = command, rank
			}
		}
	}
	return best
}

func parseESLintCommand(words []string) (command eslintCommand) {
	for len(words) > 0 && !command.found {
		switch word := words[0]; {
		case strings.TrimSuffix(path.Base(word), ".js") == "eslint":
			command.found, command.extensions = true, []string{}
		case word == "ESLINT_USE_FLAT_CONFIG=false":
			command.isOld = true
		case strings.HasPrefix(word, "NODE_OPTIONS=") || strings.HasPrefix(word, "NODE_ENV="):
			if !strings.Contains(word, "$") {
				command.env = append(command.env, word)
			}
		case !strings.Contains(word, "=") && word[0] != '-' && !slices.Contains([]string{"npx", "pnpm", "yarn", "bunx", "exec", "node", "env", "cross-env"}, word):
			return eslintCommand{}
		}
		words = words[1:]
	}
	for i := 0; i < len(words); i++ {
		option, value, hasValue := strings.Cut(words[i], "=")
		switch {
		case slices.Contains(eslintValueOptions, option):
			if !hasValue && i+1 < len(words) {
				i++
				value = words[i]
			}
			command.set(option, value)
		case slices.Contains(eslintSwitches, words[i]):
			command.options = append(command.options, option)
		case option == "--quiet":
			command.quiet = true
		case slices.Contains([]string{"-f", "--format", "-o", "--output-file", "--cache-location"}, words[i]):
			i++ // Its value is no path to lint.
		case words[i][0] != '-':
			command.addExtensions(path.Ext(strings.ReplaceAll(words[i], ",.", ",")))
		}
	}
	return command
}

func (c *eslintCommand) set(option, value string) {
	if strings.ContainsAny(value, "$`") {
		return // Only a shell knows what it stands for.
	}
	switch c.options = append(c.options, option, value); option {
	case "-c", "--config":
		c.config = value
	case "--ext":
		c.addExtensions(value)
	}
}

// addExtensions takes a list such as ".js,.ts" or ".{js,ts}".
func (c *eslintCommand) addExtensions(list string) {
	for extension := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(".,{}()|@+ ", r) }) {
		c.extensions = append(c.extensions, "."+extension)
	}
}

// forVersion settles which kind of config a named file is. ESLint 8 takes it for an old one, unless the project has the new.
func (c eslintCommand) forVersion(version, dir string) eslintCommand {
	c.isOld = c.isOld || c.config != "" && strings.HasPrefix(version, "8.") &&
		!anyFile(dir, eslintFlatConfigs) && !strings.HasPrefix(path.Base(c.config), "eslint.config.")
	return c
}

var shellToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[;&|]+|(?:"[^"]*"|'[^']*'|[^\s;&|"'])+`)
})

var shellQuote = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"]*)"|'([^']*)'`) })

// shellCommands splits a script into its commands, and those into words. No word is empty.
func shellCommands(script string) [][]string {
	commands := [][]string{nil}
	for _, token := range shellToken().FindAllString(script, -1) {
		if strings.ContainsAny(token[:1], ";&|") {
			commands = append(commands, nil)
		} else {
			commands[len(commands)-1] = append(commands[len(commands)-1], cmp.Or(shellQuote().ReplaceAllString(token, "$1$2"), " "))
		}
	}
	return commands
}
