package protobuf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/config"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rename"
	"github.com/solhint-mcp/solhint-mcp/internal/report"
)

// Report is the outcome of a job. After a fix, its findings are those that
// remain, and each one that has a Fix says why that was withheld.
type Report struct {
	// Its Caveats are the config entries and disable comments that have no effect.
	lint.Result
	// Fixed counts the findings that were fixed, by rule.
	Fixed map[string]int
	// Changed lists the files that were written, under their new paths.
	Changed []string
	Renamed []rename.Done
}

// The exit codes, which are protolint's.
const (
	ExitClean = iota
	ExitFindings
	ExitCouldNotLint
)

func newReport(cfg *config.Config) *Report {
	return &Report{Result: lint.Result{Engine: description, Degraded: cfg.Missing, Caveats: slices.Clone(cfg.Warnings)}}
}

func (r *Report) add(paths []string, results []checked) {
	for i, result := range results {
		r.Files = append(r.Files, lint.File{Path: paths[i], Findings: result.Findings, Err: result.err})
		for _, warning := range result.Warnings {
			r.Caveats = append(r.Caveats, paths[i]+": "+warning)
		}
	}
}

// ExitCode is never ExitClean if a rule that the config asks for could not run.
func (r *Report) ExitCode() int {
	switch {
	case slices.ContainsFunc(r.Files, func(file lint.File) bool { return !file.Parses() }):
		return ExitCouldNotLint
	case lint.Count(r.Files).Findings() > 0:
		return ExitFindings
	case len(r.Degraded) > 0:
		return ExitCouldNotLint
	}
	return ExitClean
}

// Failures says, for each file that could not be linted, where and why.
func (r *Report) Failures() []string {
	var failures []string
	for _, file := range r.Files {
		if file.Err != nil {
			failures = append(failures, file.Path+": "+strings.TrimPrefix(file.Err.Error(), file.Path+": "))
		} else if !file.Parses() {
			mistake := file.Findings[0]
			failures = append(failures, fmt.Sprintf("%s:%d:%d: %s", file.Path, mistake.Line, mistake.Column, mistake.Message))
		}
	}
	return failures
}

// FixSummary says in one line what a fix did and left.
func (r *Report) FixSummary() string {
	fixed, withheld := 0, 0
	for _, count := range r.Fixed {
		fixed += count
	}
	for _, file := range r.Files {
		for _, finding := range file.Findings {
			if finding.Fix != nil {
				withheld++
			}
		}
	}
	summary := fmt.Sprintf("Fixed %s and wrote %s; %d left", report.Count(fixed, "finding"), report.Count(len(r.Changed), "file"), lint.Count(r.Files).Findings())
	if withheld > 0 {
		summary += fmt.Sprintf(", %d of them with a withheld fix", withheld)
	}
	return summary + "."
}
