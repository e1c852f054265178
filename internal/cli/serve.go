package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
	"github.com/solhint-mcp/solhint-mcp/server"
)

func newServeCommand() *cobra.Command {
	var (
		rootDir string
		groups  []string
		engines engineFlags
	)
	cmd := &cobra.Command{
		Use:   buildinfo.Name,
		Short: "A lint server for coding agents, and a release toolkit for MCP servers",
		Long: `A lint server for coding agents, and a release toolkit for MCP servers.

With no command, it serves MCP on standard input and output.`,
		Example: `  solhint-mcp --root ~/work/vault
  solhint-mcp lint 'contracts/**/*.sol'`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := server.Options{Version: buildinfo.Version, Groups: groups}
			// Without a root the server still starts, so that its tools can say what is wrong.
			options.Root, options.RootErr = openServerRoot(rootDir)
			if options.Root != nil {
				defer options.Root.Close()
				var release func()
				options.Checker, options.Solidity, release = engines.newEngines(options.Root, cmd.ErrOrStderr())
				defer release()
			} else {
				options.Solidity = solidity.New(engines.solidityOptions(nil))
			}
			options.AgentConfig = newAgentConfigEngine(options.Root)
			if isTerminal(cmd.InOrStdin()) {
				fmt.Fprintln(cmd.ErrOrStderr(), "Serving MCP on standard input. Press Ctrl-C to stop; see --help for the commands.")
			}
			return server.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options)
		},
	}
	flags := cmd.Flags()
	flags.Bool("mcp", false, "serve MCP on stdio, as with no command")
	flags.StringVar(&rootDir, "root", "", "the project `DIR` that tools may read (default: the working directory)")
	flags.StringSliceVar(&groups, "tools", nil, "offer only these tool `GROUPS`: "+strings.Join(server.Groups(), ", "))
	engines.register(flags)
	return cmd
}

// openServerRoot refuses to take the home folder or the filesystem root for a
// project: clients with no working directory start servers there.
func openServerRoot(dir string) (*workspace.Root, error) {
	if dir != "" {
		root, err := workspace.Open(dir)
		if err != nil {
			return nil, fmt.Errorf("%w; correct --root in this server's entry in the client", err)
		}
		return root, nil
	}
	root, err := workspace.Open(".")
	if err != nil {
		return nil, err
	}
	if dir = root.Dir(); filepath.Dir(dir) == dir || isHome(dir) {
		root.Close()
		return nil, errors.New("the server was started in " + dir + ", which is not a project; add --root DIR to its arguments in the client")
	}
	return root, nil
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return isSameFile(home, dir)
}

func isSameFile(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}
