package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/solhint-mcp/solhint-mcp/release"
)

func newReleasePublishCommand() *cobra.Command {
	options := release.PublishOptions{Dir: "."}
	cmd := &cobra.Command{
		Use:   "publish",
		Short: "Publish the build in dist/; safe to run again",
		Long: `Publish the build in dist/, in this order: a draft GitHub release with its assets,
the npm platform packages, the npm root package, the GitHub release, the MCP
Registry entry, the Homebrew formula.

Credentials and names are checked before the first write. After any failure, run it
again: what is published already is left alone.

GitHub takes GITHUB_TOKEN or GH_TOKEN, and the tap HOMEBREW_TAP_TOKEN if that is set.
npm uses its own login. The Registry uses --login, or the login saved by
'registry login'. In GitHub Actions, npm and the Registry use OIDC.`,
		Example: `  solhint-mcp release publish --dry-run
  GITHUB_TOKEN=$(gh auth token) solhint-mcp release publish --login github --skip homebrew`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.GitHubToken, options.TapToken = githubToken(), os.Getenv("HOMEBREW_TAP_TOKEN")
			options.Log = cmd.ErrOrStderr()
			options.Report = func(outcome release.Outcome) { printOutcome(cmd.OutOrStdout(), outcome) }
			err := release.Publish(cmd.Context(), options)
			if err == nil && options.DryRun {
				fmt.Fprintln(cmd.ErrOrStderr(), "This was a dry run: every check passed, and nothing was published.")
			}
			return checkExit(err)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "make every check and show the steps, but write nothing")
	flags.DurationVar(&options.NPMWait, "npm-wait", release.DefaultNPMWait, "how long to wait for npm to serve a new version")
	destinationFlags(flags, &options.Selection, &options.Endpoints)
	loginFlags(flags, &options.Login)
	return cmd
}

func newReleaseVerifyCommand() *cobra.Command {
	options := release.VerifyOptions{Dir: "."}
	cmd := &cobra.Command{
		Use:   "verify [VERSION]",
		Short: "Try a published version from outside, as a user would",
		Long: `Run the published package with npx from an empty cache, look the version up in the
MCP Registry, and download the release's assets to compare their hashes with the
checksums, the Registry entry and the formula. It needs no build and no credential.

Exits 1 if anything is missing or does not match.`,
		Example: `  solhint-mcp release verify
  solhint-mcp release verify 1.2.0 --only npm`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Version, options.GitHubToken, options.Log = strings.Join(args, ""), githubToken(), cmd.ErrOrStderr()
			outcomes, err := release.Verify(cmd.Context(), options)
			if err != nil {
				return checkExit(err)
			}
			for _, outcome := range outcomes {
				printOutcome(cmd.OutOrStdout(), outcome)
			}
			if slices.ContainsFunc(outcomes, func(outcome release.Outcome) bool { return outcome.Status == release.Failed }) {
				return &exitError{code: exitFindings}
			}
			return nil
		},
	}
	destinationFlags(cmd.Flags(), &options.Selection, &options.Endpoints)
	return cmd
}

func githubToken() string {
	return strings.TrimSpace(cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN")))
}

func destinationFlags(flags *pflag.FlagSet, selection *release.Selection, endpoints *release.Endpoints) {
	flags.StringSliceVar(&selection.Only, "only", nil, "take only these `STEPS`: github, npm, registry, homebrew")
	flags.StringSliceVar(&selection.Skip, "skip", nil, "leave out these `STEPS`")
	flags.StringSliceVar(&selection.PrereleaseTo, "prerelease-to", nil, "take these `STEPS` for a prerelease too: registry, homebrew")
	registryFlag(flags, &endpoints.Registry)
	npmRegistryFlag(flags, &endpoints.NPM)
	flags.StringVar(&endpoints.GitHub, "github-api", os.Getenv("GITHUB_API_URL"), "the `URL` of GitHub's API, if not github.com's; also GITHUB_API_URL")
}

func registryFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "registry", os.Getenv("MCP_REGISTRY_URL"), "the `URL` of the MCP Registry, if not the official one; also MCP_REGISTRY_URL")
}

func npmRegistryFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "npm-registry", "", "the `URL` of the npm registry, if not the one that npm is configured with")
}

func printOutcome(out io.Writer, outcome release.Outcome) {
	text := strings.Trim(outcome.Subject+": "+outcome.Detail, ": ")
	fmt.Fprintf(out, "%-9s  %-8s  %s\n", outcome.Status, outcome.Destination, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 21)))
}
