package jsts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/fingerprint"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// tsc checks whole programs: that of every tsconfig.json above a requested file.
type tsc struct{ *project }

// program is what one run of tsc checks: one project, or one with all that it references.
type program []*tsconfig

func (*tsc) Name() string { return "tsc" }

func (*tsc) Handles(name string) bool {
	base := path.Base(name)
	return isScript(name) || strings.HasPrefix(base, "tsconfig") && hasExtension(base, ".json")
}

// InUse reports whether a tsconfig.json governs any of paths.
func (t *tsc) InUse(paths []string) bool { return len(t.configsAbove(paths)) > 0 }

func (t *tsc) Lint(ctx context.Context, request lint.Request) (lint.Result, error) {
	configs := t.configsAbove(request.Paths)
	if len(configs) == 0 {
		return t.withoutConfig(request)
	}
	if t.NoProjectCode {
		return withheld(request.Paths), nil
	}
	programs := plan(configs)
	rootTree := sync.OnceValue(func() fingerprint.Print { return t.treePrint(t.Root.Dir()) })
	outcomes := make([]outcome, len(programs))
	errs := parallel.Each(ctx, len(programs), func(i int) (err error) {
		outcomes[i], err = t.check(ctx, programs[i], rootTree)
		return err
	})
	result := t.merge(outcomes, request)
	for i, err := range errs {
		if err != nil {
			result.Degraded = append(result.Degraded, t.rel(programs[i][0].path)+": "+err.Error())
		}
	}
	if len(result.Degraded) > 0 {
		result.Uncovered = nil // What the failed programs would have covered is unknown.
	}
	return result, nil
}

func (t *tsc) withoutConfig(request lint.Request) (lint.Result, error) {
	typed := slices.IndexFunc(request.Paths, isTypeScript)
	if typed >= 0 && !t.NoProjectCode {
		dir := filepath.Dir(t.Root.Abs(request.Paths[typed]))
		if request.Required || findPackage(dir, "typescript") != "" || declares(dir, t.Root.Dir(), "typescript") {
			return lint.Result{}, fmt.Errorf("there is no tsconfig.json between %s and the project root; run npx tsc --init, or set engines.tsc to false", request.Paths[typed])
		}
	}
	return lint.Result{Idle: "no tsconfig.json", Uncovered: scriptsIn(request.Paths), Cure: "install typescript and add a tsconfig.json"}, nil
}

// configsAbove lists the tsconfig.json files in and above the folders of paths, outermost first.
func (t *tsc) configsAbove(paths []string) (configs []string) {
	visited := map[string]bool{}
	for _, name := range paths {
		for dir := range upwards(filepath.Dir(t.Root.Abs(name))) {
			if visited[dir] || !contains(t.Root.Dir(), dir) {
				break
			}
			visited[dir] = true
			if config := filepath.Join(dir, "tsconfig.json"); isFile(config) {
				configs = append(configs, config)
			}
		}
	}
	slices.SortFunc(configs, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return configs
}

// plan covers each config once.
func plan(configs []string) (programs []program) {
	graphs, loaded := make([]program, len(configs)), tsconfigs{}
	for i, config := range configs {
		graphs[i] = loaded.graph(config)
	}
	slices.SortStableFunc(graphs, func(a, b program) int { return len(b) - len(a) })
	planned := map[string]bool{}
	for _, graph := range graphs {
		if planned[graph[0].path] {
			continue
		}
		if graph.needsBuild() {
			programs = append(programs, graph)
		}
		for _, config := range graph {
			if !graph.needsBuild() && !planned[config.path] && config.hasSources() {
				programs = append(programs, program{config})
			}
			planned[config.path] = true
		}
	}
	return programs
}

// needsBuild is false if no project can depend on another's output. Then
// --build would only check them one by one, which --project does without writing.
func (p program) needsBuild() bool {
	return len(p) > 1 && slices.ContainsFunc(p, func(c *tsconfig) bool {
		return c.err != nil || c.hasSources() && (len(c.references) > 0 || !c.flags["noEmit"])
	})
}

// merge joins the programs' outcomes, less the files that the user ignores.
func (t *tsc) merge(outcomes []outcome, request lint.Request) lint.Result {
	result := lint.Result{Engine: t.Name(), Cure: "include it in a tsconfig.json"}
	files := map[string]lint.File{}
	fresh := map[string]bool{}
	for _, o := range outcomes {
		for name, findings := range o.Files {
			if request.Ignored != nil && request.Ignored(name) {
				if i := slices.IndexFunc(findings, func(f lint.Finding) bool { return stopsChecking(name, f) }); i >= 0 {
					result.Degraded = append(result.Degraded, fmt.Sprintf("an error in an ignored file keeps tsc from checking types: %s:%d %s", name, findings[i].Line, findings[i].Message))
				}
				continue
			}
			findings = slices.Concat(files[name].Findings, findings)
			slices.SortFunc(findings, compareFindings)
			files[name] = lint.File{Path: name, Findings: slices.Compact(findings), Partial: files[name].Partial || o.Stopped}
			fresh[name] = fresh[name] || !o.cached
		}
	}
	slices.Sort(result.Degraded)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		result.Files = append(result.Files, files[name])
		if !fresh[name] {
			result.Cached++
		}
	}
	result.Uncovered = slices.DeleteFunc(scriptsIn(request.Paths), func(name string) bool { return files[name].Path != "" })
	return result
}
