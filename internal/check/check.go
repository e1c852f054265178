// Package check runs every engine on a project, side by side, and sums up what they find.
package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/check/loops"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Engine is a lint.Engine with what the check needs to know about it.
type Engine struct {
	lint.Engine
	// FixWith names the tool or command that applies the engine's safe fixes.
	FixWith string
	// Timeout is the engine's deadline unless the config sets one. Zero means none.
	Timeout time.Duration
	// ByName is true if a file's name decides how it is judged, so that the engine gets every link to it too.
	ByName bool
	// Unrated keeps the engine's files out of the cache's hit rate, where another engine counts them already.
	Unrated bool
	// Compiler is true if all that the engine finds keeps the code from building, and so is never hidden as old.
	Compiler bool
}

// IsNative reports whether the engine can do without other programs.
func (e Engine) IsNative() bool {
	_, isNative := e.Engine.(lint.Native)
	return isNative
}

// Checker checks one project. It is safe for concurrent use.
type Checker struct {
	Root    *workspace.Snapshot
	Engines []Engine
	// Quick is for a check after every edit. It keeps the engines that run other programs idle,
	// and with since, looks at no file that the change cannot affect.
	Quick bool
	// History is nil if checks are not recorded.
	History *loops.History
	// Warn is told of trouble that does not affect a result.
	Warn func(error)
}

// Progress is told which engines are still running: at the start, when one ends, and every heartbeat.
type Progress func(running []string, total int)

const heartbeat = 2 * time.Second

// turnedOff starts the message of an engine that the config turns off.
const turnedOff = "off in "

// run is one engine's part in a check.
type run struct {
	Engine
	request lint.Request
	result  lint.Result
	err     error
}

// Check checks the files and folders in paths. With since, a Git ref, it reports only what is new. The
// error is a *Refusal, or that of ctx; a failed engine is part of the report. progress may be nil.
func (c *Checker) Check(ctx context.Context, paths []string, since string, progress Progress) (*Report, error) {
	start := time.Now()
	settings, err := c.loadConfig()
	if err != nil {
		return nil, err
	}
	chosen, err := c.selectFiles(ctx, paths, settings)
	if err != nil {
		return nil, err
	}
	runs, targets := c.plan(chosen, settings), make([]string, len(paths))
	for i, path := range paths {
		targets[i], _ = c.Root.Rel(path) // It has been vetted.
	}
	for _, r := range runs {
		r.request.Targets = targets
	}
	var past *Comparison
	if since != "" {
		// A wrong ref is worth knowing of before tsc runs. A quick check would only lose the time that git takes to start.
		if past, err = c.compare(ctx, since, !c.Quick); err != nil {
			return nil, err
		}
		defer past.Close()
		for _, r := range runs {
			r.request.Since, r.request.OnlyChanged = past, c.Quick
		}
	}
	runAll(ctx, runs, settings, progress)
	checked := checkedToTheEnd(runs) // Before any finding is hidden, or it would pass for fixed.
	if past != nil {
		if err := past.wait(ctx); err != nil {
			return nil, err
		}
		past.hideAll(ctx, runs)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report := newReport(runs, chosen, settings, past)
	report.remark(c.lintersNotRun(targets, chosen))
	if c.History != nil {
		c.record(report, runs, checked, time.Since(start))
	}
	return report, nil
}

func (c *Checker) engineNames() []string {
	names := make([]string, len(c.Engines))
	for i, engine := range c.Engines {
		names[i] = engine.Name()
	}
	return names
}

// plan gives each engine its files. One that gets none is idle from the start.
func (c *Checker) plan(chosen workspace.Selection, settings config) []*run {
	runs := make([]*run, len(c.Engines))
	for i, engine := range c.Engines {
		on, configured := settings.engines[engine.Name()]
		r := &run{Engine: engine, request: lint.Request{Required: on, Ignored: settings.ignores, Levels: settings.levels}}
		runs[i] = r
		if configured && !on {
			r.result.Idle = turnedOff + settings.file
			continue
		}
		if c.Quick && !engine.IsNative() {
			r.result.Idle = lint.ProjectCodeSkipped
			continue
		}
		files := slices.Clone(chosen.Files)
		if engine.ByName {
			files = append(files, chosen.Aliases...)
		}
		r.request.Paths = slices.DeleteFunc(files, func(file string) bool { return !engine.Handles(file) })
		slices.Sort(r.request.Paths)
		if len(r.request.Paths) == 0 {
			r.result.Idle = lint.NoFiles
		}
		if timeout, ok := settings.timeouts[engine.Name()]; ok {
			r.Timeout = timeout
		}
	}
	return runs
}

func runAll(ctx context.Context, runs []*run, settings config, progress Progress) {
	var running []string
	ended := make(chan string)
	for _, r := range runs {
		if len(r.request.Paths) > 0 {
			running = append(running, r.Name())
			go func() {
				r.err = parallel.Guard(func() error { return r.lint(ctx, settings) })
				ended <- r.Name()
			}()
		}
	}
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for total := len(running); len(running) > 0; {
		if progress != nil {
			progress(running, total)
		}
		select {
		case name := <-ended:
			running = slices.DeleteFunc(running, func(other string) bool { return other == name })
		case <-ticker.C:
		}
	}
	results := make([]*lint.Result, len(runs))
	for i, r := range runs {
		results[i] = &r.result
	}
	lint.SayOnce(results...)
}

func (r *run) lint(ctx context.Context, settings config) (err error) {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	r.result, err = r.Lint(ctx, r.request)
	unfinished := err != nil || len(r.result.Degraded) > 0 || lint.Count(r.result.Files).Failed > 0
	if unfinished && ctx.Err() != nil {
		return fmt.Errorf("timed out after %v; raise timeoutsMs.%s in %s", r.Timeout, r.Name(), settings.file)
	}
	return err
}

// checkedToTheEnd lists the files in which a finding that is absent has been fixed. It leaves
// out the findings about a change, which the next check may lack only because it has no since.
func checkedToTheEnd(runs []*run) (checked []loops.Checked) {
	isOfChange := func(f lint.Finding) bool { return f.OfChange }
	for _, r := range runs {
		if r.err != nil || len(r.result.Degraded) > 0 {
			continue
		}
		for _, file := range r.result.Files {
			if slices.ContainsFunc(file.Findings, isOfChange) {
				file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), isOfChange)
			}
			if file.Parses() && !file.Partial {
				checked = append(checked, loops.Checked{Engine: r.Name(), File: file})
			}
		}
	}
	return checked
}

// record adds the check to the history, and the loop that the history shows to the report.
func (c *Checker) record(report *Report, runs []*run, checked []loops.Checked, elapsed time.Duration) {
	usage := loops.Usage{Milliseconds: float64(elapsed.Microseconds()) / 1000}
	for _, r := range runs {
		usage.Cached += r.result.Cached
		if !r.Unrated {
			usage.Files += len(r.result.Files)
		}
	}
	for _, group := range report.AllClusters {
		usage.RawBytes += len("[")
		for i := range group.Issues { // One at a time, since all may take far more room than the reply.
			usage.RawBytes += jsonSize(&group.Issues[i]) + len(",")
		}
	}
	usage.ReplyBytes = jsonSize(report.Response)
	warnings, err := c.History.Record(checked, usage)
	if err != nil {
		c.Warn(err)
	}
	if len(warnings) > 0 {
		report.LoopWarning = &warnings[0]
	}
}

func jsonSize(value any) int {
	data, _ := json.Marshal(value) // Plain data always encodes.
	return len(data)
}

// Loops lists the project's loops, less those in files that are gone.
func (c *Checker) Loops() ([]loops.Warning, error) {
	warnings, err := c.History.Loops()
	return slices.DeleteFunc(warnings, func(warning loops.Warning) bool {
		return !c.Root.Exists(warning.File)
	}), err
}

// Detector is an engine that needs more than files of its kind in order to run.
type Detector interface {
	// InUse reports whether the project has set the engine up for any of the files at paths, and for all of them.
	InUse(paths []string) (anywhere, everywhere bool)
}

// EnginesInUse names the engines that have work in the project, and those of them that a config can require
// without sending them into folders where they are not set up. It runs none of them.
func (c *Checker) EnginesInUse(ctx context.Context) (used, throughout []string, err error) {
	settings, err := c.loadConfig()
	if err != nil {
		return nil, nil, err
	}
	chosen, err := c.selectFiles(ctx, []string{"."}, settings)
	for _, r := range c.plan(chosen, settings) {
		anywhere, everywhere := len(r.request.Paths) > 0, true
		if detector, detects := r.Engine.Engine.(Detector); detects && anywhere {
			anywhere, everywhere = detector.InUse(r.request.Paths)
		}
		if anywhere {
			used = append(used, r.Name())
		}
		if anywhere && everywhere {
			throughout = append(throughout, r.Name())
		}
	}
	return used, throughout, err
}

// Configure applies the check's config to a request that an engine gets outside a check, and reports
// whether the engine is on. A config that cannot be read changes nothing: a check tells of it.
func (c *Checker) Configure(engine string, request *lint.Request) (on bool) {
	settings, err := c.loadConfig()
	if err != nil {
		return true
	}
	request.Ignored, request.Levels = settings.ignores, settings.levels
	on, configured := settings.engines[engine]
	return on || !configured
}
