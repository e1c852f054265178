package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/solhint-mcp/solhint-mcp/internal/app"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf"
	"github.com/solhint-mcp/solhint-mcp/internal/report"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

func newLintProtoCommand() *cobra.Command {
	var job app.Job
	var fix bool
	var format string
	cmd := &cobra.Command{
		Use:   "lint-proto [PATH...]",
		Short: "Lint .proto files with protolint's rules and config",
		Long: `Lint .proto files with protolint's rules and config. A PATH is a file, a folder
or a glob; the default is the working directory.

With --fix, a rename follows its uses through every .proto file of the Git
repository, or outside one, of the working directory.

Exit status: 0 if clean, 1 with findings, 2 if something could not be linted.`,
		Example: `  solhint-mcp lint-proto proto
  solhint-mcp lint-proto -c ci/protolint.yaml -f github
  solhint-mcp lint-proto --fix proto/shop/order.proto`,
		RunE: func(cmd *cobra.Command, args []string) error {
			formatter, err := report.Lookup(format)
			if err != nil {
				return err
			}
			if job.Mode = modeOf(fix, job.Unsafe); len(args) == 0 {
				args = []string{"."}
			}
			return withApp(app.Options{}, func(project *app.App, files *workspace.Snapshot) error {
				outcome, err := project.LintProto(cmd.Context(), args, job)
				if err != nil {
					return err
				}
				return printProto(cmd, formatter, files.Dir(), outcome, job.Mode)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&job.ConfigFile, "config", "c", "", "use this config `FILE` rather than the nearest one")
	flags.StringVarP(&format, "formatter", "f", "stylish", "print the findings in this `FORMAT`: "+report.Names())
	flags.BoolVar(&fix, "fix", false, "write the safe fixes, then report what remains")
	flags.BoolVar(&job.Unsafe, "unsafe-fixes", false, "fix, even where a rename changes a JSON name or a gRPC path")
	return cmd
}

func printProto(cmd *cobra.Command, formatter report.Formatter, dir string, outcome *protobuf.Report, mode app.Mode) error {
	out, notices := cmd.OutOrStdout(), slices.Concat(outcome.Degraded, outcome.Caveats)
	if err := formatter.Write(out, report.Report{Files: outcome.Files, Degraded: notices, Dir: dir, Color: wantsColor(out)}); err != nil {
		return err
	}
	for _, notice := range notices {
		fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", report.OneLine(notice))
	}
	if mode == app.Write {
		printProtoFixes(cmd.ErrOrStderr(), outcome)
	}
	if code := outcome.ExitCode(); code != protobuf.ExitClean {
		return &exitError{code: code}
	}
	return nil
}

func printProtoFixes(stderr io.Writer, outcome *protobuf.Report) {
	out := bufio.NewWriter(stderr)
	line := func(format string, args ...any) { fmt.Fprintln(out, report.OneLine(fmt.Sprintf(format, args...))) }
	for _, file := range outcome.Files {
		for _, finding := range file.Findings {
			if finding.Fix != nil {
				line("Withheld %s:%d:%d %s: %s", file.Path, finding.Line, finding.Column, finding.Rule, finding.Fix.Withheld)
			}
		}
	}
	for _, done := range outcome.Renames {
		line("Renamed the %s %s to %s in %s", done.Kind, done.From, done.To, done.Path)
	}
	for _, path := range outcome.Changed() {
		line("Wrote %s", path)
	}
	line("%s", outcome.FixSummary())
	_ = out.Flush() // The exit status still tells what remains.
}
