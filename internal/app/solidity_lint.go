package app

import (
	"context"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/check"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

// LintSolidity does a job on its Paths or its Code, less the files that Solhint's config excludes.
// The result may also have files that import them.
func (a *App) LintSolidity(ctx context.Context, job Job) (lint.Fixed, error) {
	var past *check.Comparison
	if job.SinceRef != "" {
		checker, err := a.Checker()
		if err == nil {
			past, err = checker.Compare(ctx, job.SinceRef)
		}
		if err != nil {
			return lint.Fixed{}, err
		}
		defer past.Close()
		job.Since = past
	}
	if job.SolhintOnly || a.checker != nil && !a.checker.Configure(a.analysis.Name(), &job.Request) {
		styled, err := a.run(ctx, a.solhint, job)
		if err != nil {
			return styled, err
		}
		styled.Result = onlyNew(ctx, past, a.solhint, job.Request, styled.Result)
		return styled, ctx.Err()
	}
	styled, err := a.style(ctx, job)
	if err != nil {
		return lint.Fixed{}, err
	}
	request := job.Request
	request.Paths, request.Progress, request.Edited = nil, nil, styled.Sources()
	for _, file := range styled.Files {
		request.Paths = append(request.Paths, file.Path)
	}
	analysed, err := a.analysis.Lint(ctx, request)
	if err != nil {
		return lint.Fixed{}, err
	}
	lint.SayOnce(&analysed, &styled.Result)
	styled.Result = lint.Merge(onlyNew(ctx, past, a.analysis, request, analysed), onlyNew(ctx, past, a.solhint, job.Request, styled.Result))
	return styled, a.save(ctx, job, styled)
}

// onlyNew leaves the result as it is if past is nil.
func onlyNew(ctx context.Context, past *check.Comparison, engine lint.Engine, request lint.Request, result lint.Result) lint.Result {
	if past == nil {
		return result
	}
	result = past.Hide(ctx, engine, request, result)
	result.Since, result.Degraded = past.Base(), slices.Concat(result.Degraded, past.TakeProblems())
	return result
}

// style runs Solhint, and writes nothing. Fixes for compile errors go first, since Solhint
// needs code that parses, and would remove the import of a name that is only misspelt.
func (a *App) style(ctx context.Context, job Job) (lint.Fixed, error) {
	request := job.Request
	if request.Rule != "" && slices.ContainsFunc(a.analysis.Rules(), func(doc lint.RuleDoc) bool { return doc.ID == request.Rule }) {
		request.Rule = "syntax" // Solhint then only says which files the project excludes.
	}
	if job.Mode == Report {
		result, err := a.solhint.Lint(ctx, request)
		return lint.Fixed{Result: result}, err
	}
	mended, err := a.analysis.Fix(ctx, job.Request)
	if err != nil {
		return lint.Fixed{}, err
	}
	request.Edited = mended.Sources()
	styled, err := a.solhint.Fix(ctx, request)
	mended.Changes = slices.DeleteFunc(mended.Changes, func(change lint.Change) bool {
		return !slices.ContainsFunc(styled.Files, func(file lint.File) bool { return file.Path == change.Path })
	})
	return styled.After(mended), err
}
