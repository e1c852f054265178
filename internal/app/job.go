package app

import (
	"cmp"
	"context"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf"
)

// Mode says how far a job goes.
type Mode int

const (
	// Report only lints.
	Report Mode = iota
	// Preview works out the fixes, and reports what would remain.
	Preview
	// Write also saves them, all or none.
	Write
)

// Job is a request to an engine, less the paths, which come from the user's targets.
type Job struct {
	lint.Request
	Mode Mode
	// SinceRef, a Git ref, limits a Report on Solidity files to what is new.
	SinceRef string
	// SolhintOnly leaves out the other engines for Solidity, as a stand-in for Solhint must.
	SolhintOnly bool
}

// run takes one engine through a job.
func (a *App) run(ctx context.Context, engine lint.Fixer, job Job) (lint.Fixed, error) {
	if job.Mode == Report {
		result, err := engine.Lint(ctx, job.Request)
		return lint.Fixed{Result: result}, err
	}
	fixed, err := engine.Fix(ctx, job.Request)
	if err != nil {
		return fixed, err
	}
	return fixed, a.save(ctx, job, fixed)
}

// save writes the fixes of a job that asks for that.
func (a *App) save(ctx context.Context, job Job, fixed lint.Fixed) error {
	if ctx.Err() != nil || job.Mode != Write { // A caller who has left would not hear what was written.
		return ctx.Err()
	}
	return a.root.Write(fixed.Changes...)
}

// LintProto does a job on the .proto files of some files, folders and globs. A target that cannot be
// read goes into the report; the error is for a job that produced nothing, and wrote nothing.
func (a *App) LintProto(ctx context.Context, targets []string, job Job) (*protobuf.Report, error) {
	if a.root == nil {
		return nil, a.rootErr
	}
	paths, failed, err := a.protobuf.Targets(ctx, targets)
	if err != nil { // A mistake in the config is told first.
		_, configErr := a.protobuf.Lint(ctx, job.Request)
		return nil, cmp.Or(configErr, err)
	}
	job.Paths = paths
	outcome, err := a.run(ctx, a.protobuf, job)
	return protobuf.NewReport(outcome, failed), err
}
