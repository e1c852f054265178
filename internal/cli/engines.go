package cli

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// engineFlags choose how the engines run. Every command that lints Solidity takes them.
type engineFlags struct {
	bundledSolhint bool
	noProjectCode  bool
	lintTimeout    time.Duration
}

func (f *engineFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.bundledSolhint, "bundled-solhint", false, "use the native engine even if the project has its own Solhint")
	flags.BoolVar(&f.noProjectCode, "no-project-code", false, "run no Solhint, plugin, config script or JS/TS tool that the project supplies")
	flags.DurationVar(&f.lintTimeout, "lint-timeout", 30*time.Second, "time allowed per file for the project's own Solhint")
}

func (f *engineFlags) solidityOptions(root *workspace.Root) solidity.Options {
	return solidity.Options{Root: root, Bundled: f.bundledSolhint, NoProjectCode: f.noProjectCode, Timeout: f.lintTimeout}
}
