// Package protobuf lints and fixes .proto files, in protolint's place.
package protobuf

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/config"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/rules"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

const (
	extension   = ".proto"
	description = "native Protobuf engine"
	// maxBytesInParsers keeps large files from being parsed at once, so that more cores do not mean more memory.
	maxBytesInParsers = 5 << 20
)

// Engine lints the .proto files of one project.
type Engine struct {
	Root *workspace.Root
	// AllowOutside accepts paths outside Root, which must then be a trusted one,
	// and lets a rename follow its uses through the whole Git repository.
	AllowOutside bool
}

// Job is one run as a user asks for it.
type Job struct {
	// Targets are files, folders or globs.
	Targets []string
	// ConfigPath takes the place of the search for a config.
	ConfigPath string
	// Fix writes the safe fixes, and with Unsafe also those that change JSON names or gRPC paths.
	Fix, Unsafe bool
	// UnsafeFlag is how the user asks for Unsafe, for the reasons of withheld fixes.
	UnsafeFlag string
	Progress   func(done, total int)
}

// Docs explains every rule.
func Docs() []lint.RuleDoc {
	docs := make([]lint.RuleDoc, len(rules.All))
	for i, rule := range rules.All {
		docs[i] = rule.Doc()
	}
	return docs
}

// Name implements lint.Engine.
func (Engine) Name() string { return "protolint" }

// Handles implements lint.Engine.
func (Engine) Handles(name string) bool { return strings.EqualFold(path.Ext(name), extension) }

// Lint implements lint.Engine.
func (e Engine) Lint(ctx context.Context, request lint.Request) (lint.Result, error) {
	cfg, err := config.Find(e.Root.Dir())
	if err != nil {
		return lint.Result{}, err
	}
	report := newReport(cfg)
	paths := slices.DeleteFunc(slices.Clone(request.Paths), cfg.Excludes)
	report.add(paths, e.check(ctx, cfg, paths, request.Progress))
	return report.Result, ctx.Err()
}

// Run does a job. A target that cannot be read goes into the report; the error
// is for a job that produced nothing, and then no file has been written.
func (e Engine) Run(ctx context.Context, job Job) (*Report, error) {
	cfg, err := e.loadConfig(job.ConfigPath)
	if err != nil {
		return nil, err
	}
	paths, failed, err := e.find(ctx, job.Targets)
	if err != nil {
		return nil, err
	}
	report := newReport(cfg)
	report.Files = failed
	found := len(paths)
	if paths = slices.DeleteFunc(paths, cfg.Excludes); found > 0 && len(paths) == 0 {
		report.Caveats = append(report.Caveats, "nothing was linted: "+cfg.Path+" excludes every file that was given")
	}
	if job.Fix {
		return report, e.fix(ctx, job, cfg, paths, report)
	}
	report.add(paths, e.check(ctx, cfg, paths, job.Progress))
	return report, ctx.Err()
}

func (e Engine) loadConfig(target string) (*config.Config, error) {
	if target == "" {
		return config.Find(e.Root.Dir())
	}
	name, _, err := e.rel(target)
	if err != nil {
		return nil, err
	}
	text, err := e.Root.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w; correct its path, or give none to use the nearest one", err)
	}
	return config.Parse(name, text)
}

// rel is Root.Rel, except that an allowed path outside the root starts with "../".
func (e Engine) rel(target string) (name string, outside bool, err error) {
	if name, err = e.Root.Rel(target); err == nil || !e.AllowOutside {
		return name, false, err
	}
	if !filepath.IsAbs(target) {
		target = e.Root.Abs(target)
	}
	name, err = filepath.Rel(e.Root.Dir(), target)
	return filepath.ToSlash(name), true, err
}

// find lists the .proto files of targets, and the targets that could not be searched.
func (e Engine) find(ctx context.Context, targets []string) (paths []string, failed []lint.File, err error) {
	for _, target := range targets {
		found, err := e.findOne(ctx, target)
		if errors.Is(err, workspace.ErrOutside) || ctx.Err() != nil {
			return nil, nil, errors.Join(err, ctx.Err())
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; paths start from %s", err, e.Root.Dir())
		}
		if err != nil {
			failed = append(failed, lint.File{Path: filepath.ToSlash(target), Err: err})
		}
		paths = append(paths, found...)
	}
	// As in protolint, other files are passed over, so that a list of changed files can be given.
	paths = slices.DeleteFunc(paths, func(name string) bool { return !e.Handles(name) })
	if len(paths)+len(failed) == 0 {
		return nil, nil, fmt.Errorf("no .proto file was found in %s; give .proto files or a folder that holds some", strings.Join(targets, ", "))
	}
	slices.Sort(paths)
	return slices.Compact(paths), failed, nil
}

func (e Engine) findOne(ctx context.Context, target string) ([]string, error) {
	name, outside, err := e.rel(target)
	if err != nil {
		return nil, err
	}
	if !outside {
		return e.Root.Find(ctx, target, extension)
	}
	if info, err := e.Root.Stat(name); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{name}, nil
	}
	return e.Root.Walk(ctx, name, workspace.Visible, e.Handles)
}

// checked is the outcome for one file.
type checked struct {
	rules.Result
	err error
}

// check reads and lints files side by side, and keeps only their findings.
func (e Engine) check(ctx context.Context, cfg *config.Config, paths []string, progress func(done, total int)) []checked {
	room := semaphore.NewWeighted(maxBytesInParsers)
	return checkEach(ctx, len(paths), progress, func(i int) (rules.Result, error) {
		text, err := e.Root.ReadFile(paths[i])
		if err != nil {
			return rules.Result{}, err
		}
		size := min(int64(len(text)), maxBytesInParsers)
		if err := room.Acquire(ctx, size); err != nil {
			return rules.Result{}, err
		}
		defer room.Release(size)
		result := rules.Check(paths[i], text, cfg.Rules(paths[i]), &cfg.Settings)
		for _, rename := range result.Renames {
			if rename.Risk == "" {
				result.Findings[rename.Finding].Fix = &lint.Fix{External: true} // Only a fix job reads the whole project.
			}
		}
		result.Renames = nil // Their names are slices of text, which would stay in memory.
		return result, nil
	})
}

func checkEach(ctx context.Context, n int, progress func(done, total int), check func(i int) (rules.Result, error)) []checked {
	results := make([]checked, n)
	var done atomic.Int64
	errs := parallel.Each(ctx, n, func(i int) (err error) {
		results[i].Result, err = check(i)
		if progress != nil {
			progress(int(done.Add(1)), n)
		}
		return err
	})
	for i, err := range errs {
		results[i].err = err
	}
	return results
}
