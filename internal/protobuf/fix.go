package protobuf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/config"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rename"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rules"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// journal is one more source in the fix loop, under a path that no file can
// have. Each plan of renames adds its number there, in the same fix as its edits.
// That tells which plans the loop took, and so what each file is now called.
const journal = "\x00journal"

// fixer runs the fix loop. Its sources keep the paths that they have on disk.
type fixer struct {
	job     Job
	config  *config.Config
	project *project
	targets []string
	// blind says why the rest of the project could not be read, which rules out every rename.
	blind error
	// latest holds the last result for each target, which most rounds can use again.
	latest []version
	// plans holds every plan of renames that was offered to the loop.
	plans [][]rename.Done
}

type version struct {
	path, text string
	rules.Result
}

func (e Engine) fix(ctx context.Context, job Job, cfg *config.Config, paths []string, report *Report) error {
	f := &fixer{job: job, config: cfg, project: newProject(e.Root)}
	for i, err := range f.project.read(ctx, paths) {
		if err != nil {
			report.Files = append(report.Files, lint.File{Path: paths[i], Err: err})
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

	sources := maps.Clone(f.project.sources)
	sources[journal] = ""
	outcome, err := lint.ApplyFixes(ctx, sources, f.lint, job.Unsafe)
	if err != nil {
		return err
	}
	renamed, moved := f.readJournal(outcome.Sources[journal])
	var changes []workspace.Change
	for _, name := range slices.Sorted(maps.Keys(f.project.sources)) {
		change := workspace.Change{Path: name, Before: sources[name], After: outcome.Sources[name]}
		if moved[name] != "" {
			change.NewName = path.Base(moved[name])
		}
		if change.Before != change.After || change.NewName != "" {
			changes, report.Changed = append(changes, change), append(report.Changed, cmp.Or(moved[name], name))
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := e.Root.Write(changes...); err != nil {
		return err
	}

	results, paths := make([]checked, len(f.targets)), make([]string, len(f.targets))
	for i, file := range outcome.Remaining {
		paths[i] = cmp.Or(moved[file.Path], file.Path)
		results[i] = checked{rules.Result{Findings: file.Findings, Warnings: f.latest[i].Warnings}, file.Err}
	}
	for i, done := range renamed {
		renamed[i].Path = cmp.Or(moved[done.Path], done.Path)
	}
	report.add(paths, results)
	report.Fixed, report.Renamed = outcome.Fixed, renamed
	return nil
}

// readJournal returns the renames made so far, and the new path of each file that moved.
func (f *fixer) readJournal(text string) (renamed []rename.Done, moved map[string]string) {
	moved = map[string]string{}
	for entry := range strings.FieldsSeq(text) {
		number, _ := strconv.Atoi(entry) // planRenames wrote it.
		for _, done := range f.plans[number] {
			if renamed = append(renamed, done); done.Kind == rename.FileKind {
				moved[done.From] = done.To
			}
		}
	}
	return renamed, moved
}

func (f *fixer) wants(r rules.Rename) bool { return r.Risk == "" || f.job.Unsafe }

// check lints the targets that differ from the last time. Each result has its own copy of the findings.
func (f *fixer) check(ctx context.Context, sources lint.Sources, moved map[string]string) []checked {
	return checkEach(ctx, len(f.targets), f.job.Progress, func(i int) (rules.Result, error) {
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
func (f *fixer) lint(ctx context.Context, sources lint.Sources) ([]lint.File, error) {
	_, moved := f.readJournal(sources[journal])
	files := make([]lint.File, len(f.targets))
	var requests []rename.Request
	var asking []*lint.Finding
	for i, result := range f.check(ctx, sources, moved) {
		name := f.targets[i]
		files[i] = lint.File{Path: name, Findings: result.Findings, Err: result.err}
		for _, r := range result.Renames {
			switch finding := &result.Findings[r.Finding]; {
			case !f.wants(r):
				finding.Fix = lint.NoFix(fmt.Sprintf("%s; %s allows that", r.Risk, f.job.UnsafeFlag))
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
	if f.job.Unsafe {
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
	end := len(sources[journal])
	entry := lint.Edit{Path: journal, Start: end, End: end, Text: fmt.Sprintln(len(f.plans))}
	f.plans = append(f.plans, plan.Done)
	return lint.SafeFix(append(plan.Edits, entry)...), plan.Withheld, nil
}

func (f *fixer) refuseMove(from, to string) string {
	if f.config.Names(from) || f.config.Names(to) {
		return f.config.Path + " lists the file by its path; rename it by hand, there too"
	}
	return f.project.refuseMove(from, to)
}
