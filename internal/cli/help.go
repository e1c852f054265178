package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

// addBuiltInCommands adds Cobra's help and completion, with the examples that it leaves out.
// It needs root's streams to be set.
func addBuiltInCommands(root *cobra.Command) {
	examples := map[string]string{
		"help":       "  solhint-mcp help tools pin",
		"completion": "  source <(solhint-mcp completion bash)",
		"bash":       "  source <(solhint-mcp completion bash)",
		"zsh":        "  source <(solhint-mcp completion zsh)",
		"fish":       "  solhint-mcp completion fish | source",
		"powershell": "  solhint-mcp completion powershell | Out-String | Invoke-Expression",
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Args, cmd.RunE = noArguments, showHelp
			for _, shell := range cmd.Commands() {
				shell.Args, shell.Example = noArguments, examples[shell.Name()]
			}
			fallthrough
		case "help":
			cmd.Example = examples[cmd.Name()]
		}
	}
}

// pointToHelp makes every complaint about the arguments of cmd and its subcommands name the help.
func pointToHelp(cmd *cobra.Command) {
	if validate := cmd.Args; validate != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			err := validate(cmd, args)
			if err != nil && !strings.Contains(err.Error(), " --help'") {
				return usageError(cmd, err)
			}
			return err
		}
	}
	for _, child := range cmd.Commands() {
		pointToHelp(child)
	}
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// noArguments is cobra.NoArgs with errors that say what to do.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !cmd.HasSubCommands() {
		return usageError(cmd, fmt.Errorf("%s takes no arguments, and was given %q", cmd.Name(), args[0]))
	}
	var names []string
	for _, child := range cmd.Commands() {
		names = append(names, child.Name())
	}
	return usageError(cmd, fmt.Errorf("unknown command %q%s", args[0], suggest.Hint(args[0], names)))
}
