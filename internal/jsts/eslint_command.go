package jsts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/npmscript"
)

// eslintCommand is what counts of an ESLint command in a package's scripts. All that writes is left out.
type eslintCommand struct {
	found bool
	// script has the command, or is "lint" if that script calls the one that has it.
	script string
	fixes  bool
	// options and env decide the findings, or the time that they take.
	options, env []string
	config       string
	paths        []string
	// extensions are those in --ext and in the paths.
	extensions []string
	// quiet is applied to the report, since ESLint would also drop its word on the files that it ignores.
	quiet bool
	// isOld is true if the command is for the configs from before eslint.config.js.
	isOld bool
	// rank is higher for the command that speaks better for the project.
	rank int
}

const lintScript = "lint"

var (
	eslintValueOptions = []string{
		"-c", "--config", "--ext", "--ignore-path", "--ignore-pattern", "--rulesdir", "--resolve-plugins-relative-to", "--rule", "--parser",
		"--parser-options", "--plugin", "--env", "--global", "--flag", "--suppressions-location", "--concurrency",
		"--report-unused-disable-directives-severity", "--report-unused-inline-configs",
	}
	eslintSwitches = []string{"--no-eslintrc", "--no-config-lookup", "--no-ignore", "--no-inline-config", "--report-unused-disable-directives", "--pass-on-unpruned-suppressions"}
	// eslintDroppedOptions are listed because their values are no paths to lint.
	eslintDroppedOptions = []string{
		"-f", "--format", "-o", "--output-file", "--max-warnings", "--fix-type", "--suppress-rule", "--cache-file", "--cache-location", "--cache-strategy",
	}
	// eslintOtherJobs make ESLint do something else than lint the project's files.
	eslintOtherJobs = []string{"--print-config", "--inspect-config", "--init", "--env-info", "--mcp", "--stdin", "--version", "-v"}
)

// eslintCommands lists the commands of all scripts. The best is for the usual config, checks and does not fix, and is in the script called lint.
func eslintCommands(m manifest) (commands []eslintCommand) {
	ofLint := npmscript.Reached(m.Scripts, lintScript)
	for _, name := range slices.Sorted(maps.Keys(m.Scripts)) {
		if !strings.Contains(m.Scripts[name], "eslint") {
			continue
		}
		for _, words := range npmscript.Commands(m.Scripts[name]) {
			at := npmscript.Find(words, "eslint", m.Scripts["eslint"] != "")
			if at < 0 || slices.ContainsFunc(words[at:], func(word string) bool { return slices.Contains(eslintOtherJobs, word) }) {
				continue
			}
			command := parseESLintCommand(words[:at], words[at+1:])
			command.script, command.fixes = name, slices.Contains(words, "--fix")
			if ofLint[name] {
				command.script = lintScript
			}
			for _, merit := range []bool{command.config == "", !command.fixes, ofLint[name]} {
				if command.rank *= 2; merit {
					command.rank++
				}
			}
			commands = append(commands, command)
		}
	}
	return withoutFixers(commands)
}

// withoutFixers drops the commands that fix where others check, since nobody holds the project to them.
// One in the lint script stays, unless another script checks with its config.
func withoutFixers(commands []eslintCommand) []eslintCommand {
	return slices.DeleteFunc(slices.Clone(commands), func(c eslintCommand) bool {
		return c.fixes && slices.ContainsFunc(commands, func(other eslintCommand) bool {
			return !other.fixes && (c.script != lintScript || other.config == c.config && other.script != lintScript)
		})
	})
}

// findESLintCommand returns the best command, or the zero value if there is none.
func findESLintCommand(m manifest) eslintCommand { return bestOf(eslintCommands(m)) }

func bestOf(commands []eslintCommand) eslintCommand {
	if len(commands) > 0 {
		return slices.MaxFunc(commands, func(a, b eslintCommand) int { return a.rank - b.rank })
	}
	return eslintCommand{}
}

// parseESLintCommand takes the words before the program's name, and those after it.
func parseESLintCommand(before, args []string) eslintCommand {
	command := eslintCommand{found: true, extensions: []string{}, isOld: slices.Contains(before, "ESLINT_USE_FLAT_CONFIG=false")}
	for _, word := range before {
		name, value, isVariable := strings.Cut(word, "=")
		// TIMING and DEBUG only print, and the kind of config is settled apart.
		if isVariable && name == strings.ToUpper(name) && !strings.HasPrefix(name, "-") && !strings.ContainsAny(value, "$`") &&
			!slices.Contains([]string{"TIMING", "DEBUG", "ESLINT_USE_FLAT_CONFIG"}, name) {
			command.env = append(command.env, word)
		}
	}
	for i := 0; i < len(args); i++ {
		option, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case slices.Contains(eslintValueOptions, option):
			if !hasValue && i+1 < len(args) {
				i++
				value = args[i]
			}
			command.set(option, value)
		case slices.Contains(eslintSwitches, args[i]):
			command.options = append(command.options, option)
		case option == "--quiet":
			command.quiet = true
		case slices.Contains(eslintDroppedOptions, args[i]):
			i++
		case args[i][0] != '-':
			command.paths = append(command.paths, args[i])
			command.addExtensions(path.Ext(strings.ReplaceAll(args[i], ",.", ",")))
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
