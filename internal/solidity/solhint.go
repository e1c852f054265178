package solidity

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/config"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/worker"
)

// solhintVersion is the release whose rules the native engine has.
const solhintVersion = "6.2.4"

const useBundled = "or pass --bundled-solhint to use the native engine"

func (r *run) isNative() bool { return r.solhint == worker.Install{} }

func (r *run) engineName() string {
	if r.isNative() {
		return "native engine (rules of Solhint " + solhintVersion + ")"
	}
	return "the project's Solhint " + r.solhint.Version
}

// chooseSolhint lets a project's own Solhint take precedence, so that an agent sees what CI sees.
func (r *run) chooseSolhint() error {
	if r.options.Bundled {
		return nil
	}
	switch found := worker.Find(r.options.Root); {
	case found == worker.Install{}:
	case r.options.NoProjectCode:
		r.degrade("the project's Solhint " + found.Version + " did not run, because of --no-project-code; the native engine ran instead")
	case !found.IsSupported():
		return fmt.Errorf("the project's Solhint %s in %s is not supported; install one within %s, %s", found.Version, found.Dir, worker.Supported, useBundled)
	default:
		if _, err := exec.LookPath("node"); err != nil {
			return fmt.Errorf("the project's Solhint in %s needs Node, but %w; install Node, %s", found.Dir, worker.ErrNoNode, useBundled)
		}
		r.solhint = found
	}
	return nil
}

func (r *run) evaluate(module, dir string) (any, string, error) {
	if r.options.NoProjectCode {
		return nil, "", fmt.Errorf("%w, because of --no-project-code", config.ErrSkipped)
	}
	value, file, err := r.session.Evaluate(r.ctx, module, dir)
	if errors.Is(err, worker.ErrNoNode) {
		err = fmt.Errorf("this config needs Node, but %w; install Node, or write the config as .solhint.json", err)
	}
	return value, file, err
}

func solhintConfig(own *config.Config) worker.Config {
	return worker.Config{Rules: own.Rules, Plugins: own.Plugins, PluginPaths: own.PluginPaths}
}

// lintWithSolhint takes the fixes of built-in rules from native, since Solhint's own damage code.
func (r *run) lintWithSolhint(t *target, source string, native []lint.Finding) lint.File {
	own := solhintConfig(t.config)
	if t.path == "" && own.Rules[importCheck] != nil {
		// Solhint would look wherever inline code points it; the native rule stays inside the root.
		own.Rules = maps.Clone(own.Rules)
		delete(own.Rules, importCheck)
	}
	report, err := r.askSolhint(t.path, lint.WithoutLoneCR(source), own)
	switch {
	case err != nil && r.ctx.Err() == nil && !(lint.File{Findings: native}).Parses():
		return lint.File{Findings: native} // Some syntax errors crash Solhint's parser.
	case err != nil:
		return lint.File{Err: fmt.Errorf("the project's Solhint failed: %w", err)}
	}
	for _, warning := range report.Warnings {
		r.degrade("Solhint warns: " + warning)
	}
	file := lint.File{Findings: report.Findings()}
	copyFixes(file.Findings, native)
	if t.path == "" {
		file.Findings = append(file.Findings, slices.DeleteFunc(slices.Clone(native), func(f lint.Finding) bool { return f.Rule != importCheck })...)
		lint.Sort(file.Findings)
	}
	if report.Failure != "" {
		file.Err = errors.New(report.Failure)
	}
	return file
}

// askSolhint goes through the cache, unless a plugin runs: it may look at anything.
func (r *run) askSolhint(path, source string, own worker.Config) (worker.Report, error) {
	cache := r.options.Cache
	if cache == nil || len(own.Plugins) > 0 {
		return r.session.Lint(r.ctx, r.solhint, cmp.Or(path, "input.sol"), source, own)
	}
	key := lint.NewKey("solhint", r.solhint.Dir, r.solhint.Version, r.options.Root.Dir(), config.JSON(own), path, source)
	var kept worker.Report
	if json.Unmarshal(cache.Get(key)[0], &kept) == nil && kept.StillHolds() {
		r.cached.Add(1)
		return kept, nil
	}
	report, err := r.session.Lint(r.ctx, r.solhint, cmp.Or(path, "input.sol"), source, own)
	if err == nil {
		cache.Put(map[lint.Key][]byte{key: []byte(config.JSON(report))})
	}
	return report, err
}

// copyFixes gives each finding the fix of its counterpart in from, which has the same rule and place.
func copyFixes(findings, from []lint.Finding) {
	type place struct {
		rule         string
		line, column int
	}
	fixes := map[place]*lint.Fix{}
	for _, f := range from {
		if f.Fix != nil {
			fixes[place{f.Rule, f.Line, f.Column}] = f.Fix
		}
	}
	for i, f := range findings {
		findings[i].Fix = cmp.Or(fixes[place{f.Rule, f.Line, f.Column}], f.Fix)
	}
}
