package protobuf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/config"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rename"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rules"
)

// fixer runs the fix loop. Its sources keep the paths that they have on disk.
type fixer struct {
	Engine
	request lint.Request
	config  *config.Config
	project *project
	targets []string
	// blind says why the rest of the project could not be read, which rules out every rename.
	blind error
	// latest holds the last result for each target, which most rounds can use again.
	latest []version
}

type version struct {
	path, text string
	rules.Result
}

// Fix implements lint.Fixer. Its unsafe fixes are those that change JSON names or gRPC paths.
func (e Engine) Fix(ctx context.Context, request lint.Request) (lint.Fixed, error) {
	cfg, paths, result, err := e.start(request)
	if err != nil {
		return lint.Fixed{}, err
	}
	f := &fixer{Engine: e, request: request, config: cfg, project: newProject(e.Root)}
	for i, err := range f.project.read(ctx, paths) {
		if err != nil {
			result.Files = append(result.Files, lint.File{Path: paths[i], Err: err})
		}
	}
	f.targets = slices.Sorted(maps.Keys(f.project.sources))
	f.latest = make([]version, len(f.targets))
	for _, result := range f.check(ctx, f.project.sources, nil) {
		if slices.ContainsFunc(result.Renames, f.wants) {
			f.blind = f.project.readTheRest(ctx, e.AllowOutside)
			break
		}
	}
	outcome, err := lint.ApplyFixes(ctx, f.project.sources, f.lint, request.Unsafe)
	if err != nil {
		return lint.Fixed{}, err
	}

	moved := outcome.Moved()
	results, paths := make([]checked, len(f.targets)), make([]string, len(f.targets))
	for i, file := range outcome.Remaining {
		paths[i] = cmp.Or(moved[file.Path], file.Path)
		results[i] = checked{rules.Result{Findings: file.Findings, Warnings: f.latest[i].Warnings}, file.Err}
	}
	for i, done := range outcome.Renames {
		outcome.Renames[i].Path = cmp.Or(moved[done.Path], done.Path)
	}
	addFiles(&result, paths, results)
	return lint.Fixed{Result: result, Counts: outcome.Fixed, Changes: outcome.ChangesFrom(f.project.sources), Renames: outcome.Renames}, nil
}

func (f *fixer) wants(r rules.Rename) bool { return r.Risk == "" || f.request.Unsafe }

// check lints the targets that differ from the last time. Each result has its own copy of the findings.
func (f *fixer) check(ctx context.Context, sources lint.Sources, moved map[string]string) []checked {
	return checkEach(ctx, len(f.targets), f.request.Progress, func(i int) (rules.Result, error) {
		name, text := cmp.Or(moved[f.targets[i]], f.targets[i]), sources[f.targets[i]]
		if f.latest[i].path != name || f.latest[i].text != text {
			f.latest[i] = version{name, text, rules.Check(name, text, f.config.Rules(name), &f.config.Settings)}
		}
		result := f.latest[i].Result
		result.Findings = slices.Clone(result.Findings)
		return result, nil
	})
}

// lint is the fix loop's linter.
func (f *fixer) lint(ctx context.Context, draft lint.Draft) ([]lint.File, error) {
	sources, moved := draft.Sources, draft.Moved()
	files := make([]lint.File, len(f.targets))
	var requests []rename.Request
	var asking []*lint.Finding
	for i, result := range f.check(ctx, sources, moved) {
		name := f.targets[i]
		files[i] = lint.File{Path: name, Findings: result.Findings, Err: result.err}
		for _, r := range result.Renames {
			switch finding := &result.Findings[r.Finding]; {
			case !f.wants(r):
				finding.Fix = lint.NoFix(fmt.Sprintf("%s; %s allows that", r.Risk, f.UnsafeFlag))
			case f.blind != nil:
				finding.Fix = lint.NoFix("not every file that may use it could be read: " + f.blind.Error())
			default:
				request := rename.Request{Path: cmp.Or(moved[name], name), Statement: r.Statement, From: r.From, To: f.names(r)}
				requests, asking = append(requests, request), append(asking, finding)
			}
		}
	}
	if len(requests) == 0 {
		return files, ctx.Err()
	}
	fix, withheld, err := f.planRenames(ctx, sources, moved, requests)
	if err != nil {
		return nil, err
	}
	for i, finding := range asking {
		if finding.Fix = fix; withheld[i] != "" {
			finding.Fix = lint.NoFix(withheld[i])
		}
	}
	return files, nil
}

// names lists what r may be renamed to, best first. No client is broken for a name that still has a finding.
func (f *fixer) names(r rules.Rename) []string {
	var names []string
	if f.request.Unsafe {
		names = append(names, r.Final)
	}
	if r.Risk == "" {
		names = append(names, r.To)
	}
	return names
}

// planRenames returns one fix for all the renames that can be made, and for each request why it cannot, or "".
func (f *fixer) planRenames(ctx context.Context, sources lint.Sources, moved map[string]string, requests []rename.Request) (*lint.Fix, []string, error) {
	project := rename.Project{
		Dir: filepath.ToSlash(f.project.root.Dir()), Sources: lint.Sources{}, Aliases: f.project.aliases, RefuseMove: f.refuseMove,
	}
	onDisk := map[string]string{}
	for name := range f.project.sources {
		now := cmp.Or(moved[name], name)
		project.Sources[now], onDisk[now] = sources[name], name
	}
	plan, err := rename.Prepare(ctx, project, requests)
	if err != nil {
		return nil, nil, err
	}
	for i, edit := range plan.Edits {
		plan.Edits[i].Path = onDisk[edit.Path]
	}
	return &lint.Fix{Edits: plan.Edits, Renames: plan.Done}, plan.Withheld, nil
}

func (f *fixer) refuseMove(from, to string) string {
	if f.config.TellsApart(from, to) {
		return f.config.Path + " lists the file by its path; rename it by hand, there too"
	}
	return f.project.refuseMove(from, to)
}
