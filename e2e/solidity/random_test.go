//go:build e2e

package solidity

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// randomProject is a monorepo of two packages that compiles, once its broken file is mended.
type randomProject struct {
	*rand.Rand
	files   map[string]string
	sources []randomSource
	// broken has a mistake, which solc is spared.
	broken string
}

type randomSource struct {
	path string
	// names are those that another file can import from it, and lineage numbers its contract and that one's ancestors.
	names   []string
	lineage []int
}

const (
	coreSources = "packages/core/src/"
	dependency  = "packages/core/lib/dep/src/Dep.sol"
	mistake     = "contract Unfinished {"
)

// routes are the ways from the package app to the sources of core. Solc is told of each, and the product is not told of the last.
var routes = []string{"../../core/src/", "@acme/core/src/", "./linked/", "core/", "@unread/"}

var routesForSolc = []string{"@acme/core/=packages/core/", "packages/app/contracts/linked/=" + coreSources, "core/=" + coreSources, "@unread/=" + coreSources}

func pick[T any](p *randomProject, choices ...T) T { return choices[p.IntN(len(choices))] }

func newRandomProject(seed uint64) *randomProject {
	p := &randomProject{Rand: rand.New(rand.NewPCG(seed, 1)), files: map[string]string{
		".solhint.json": `{"rules": {"no-unused-import": "warn", "imports-order": "warn", "explicit-types": "warn",
			"private-vars-leading-underscore": "warn", "avoid-tx-origin": "error"}}`,
		"packages/core/foundry.toml":  "",
		"packages/app/remappings.txt": "core/=../core/src/",
		dependency:                    "contract Dep { uint a; address b = tx.origin; }",

		"packages/app/contracts/linked -> ../../core/src": "",
	}}
	p.files[pick(p, ".git/HEAD", "pnpm-workspace.yaml")] = ""
	p.files[pick(p, "packages/app/hardhat.config.js", "packages/app/foundry.toml", "packages/app/package.json")] = ""
	p.files[pick(p, "node_modules/@acme/core -> ../../packages/core", "packages/app/node_modules/@acme/core -> ../../../core", "not-installed")] = ""
	inCore := 2 + p.IntN(3)
	for i := range inCore + 1 + p.IntN(3) {
		if i < inCore {
			p.addSource(coreSources)
		} else {
			p.addSource(pick(p, "packages/app/contracts/", "packages/app/test/"))
		}
	}
	if p.IntN(2) == 0 {
		p.broken = pick(p, p.sources...).path
		p.files[p.broken] += mistake
	}
	return p
}

func (p *randomProject) addSource(dir string) {
	number := len(p.sources)
	own := randomSource{path: fmt.Sprintf("%sF%d.sol", dir, number), lineage: []int{number}}
	text := "pragma solidity ^0.8.24;\n"
	for range min(number, 1+p.IntN(3)) {
		from := pick(p, p.sources...)
		route := "../" + path.Base(path.Dir(from.path)) + "/"
		if dir != coreSources && path.Dir(from.path)+"/" == coreSources {
			route = strings.Replace(pick(p, routes...), "./linked", "../contracts/linked", 1)
		}
		target := route + path.Base(from.path)
		if name := pick(p, from.names...); p.IntN(3) == 0 {
			text, own.names = text+fmt.Sprintf("import %q;\n", target), append(own.names, from.names...)
		} else {
			text, own.names = text+fmt.Sprintf("import {%s} from %q;\n", name, target), append(own.names, name)
		}
	}
	var base, members string
	for i, name := range own.names {
		var other int
		if _, err := fmt.Sscanf(name, "C%d", &other); err == nil && base == "" && p.IntN(2) == 0 {
			base, own.lineage = "is "+name, append(own.lineage, p.sources[other].lineage...)
		} else if p.IntN(3) == 0 {
			members += fmt.Sprintf("%s internal _v%d_%d;\n", name, number, i)
		}
	}
	if len(own.lineage) > 1 { // The name that a fix would give to a private function of an ancestor.
		if function := fmt.Sprintf("function _f%d() private pure {}\n", pick(p, own.lineage[1:]...)); !p.isDeclared(function) {
			members += function
		}
	}
	p.files[own.path] = text + fmt.Sprintf("struct S%[1]d { uint a; }\ncontract C%[1]d %[2]s {\naddress private _o = tx.origin;\n%[3]sfunction f%[1]d() private pure {}\n}\n", number, base, members)
	own.names = append(own.names, fmt.Sprint("S", number), fmt.Sprint("C", number))
	p.sources = append(p.sources, own)
}

func (p *randomProject) isDeclared(function string) bool {
	return slices.ContainsFunc(p.sources, func(s randomSource) bool { return strings.Contains(p.files[s.path], function) })
}

// job has solc compile the sources as they stand in dir, with the broken one mended.
func (p *randomProject) job(t *testing.T, dir string) compileJob {
	job := compileJob{Folder: dir, Remappings: routesForSolc}
	for _, source := range p.sources {
		job.Files = append(job.Files, source.path)
	}
	if p.broken != "" {
		harness.WriteFiles(t, dir, map[string]string{p.broken: strings.TrimSuffix(read(t, dir, p.broken), mistake)})
	}
	return job
}

var reportedFile = regexp.MustCompile(`packages/[\w/]+\.sol`)

func (p *randomProject) checkChoiceOfFiles(t *testing.T, dir string) {
	own := map[string]bool{}
	for _, source := range p.sources {
		own[source.path] = true
	}
	client := harness.Connect(t, dir)
	byTool, _ := client.Text(t, "lint_project", map[string]any{"rule": "avoid-tx-origin"})
	for command, report := range map[string]string{
		"lint":         harness.Run(t, dir, harness.Binary(), "lint", "-q", "-f", "github").Stdout,
		"check":        harness.Run(t, dir, harness.Binary(), "check", "-f", "github").Stdout,
		"lint_project": byTool,
	} {
		chosen := map[string]bool{}
		for _, file := range reportedFile.FindAllString(report, -1) {
			chosen[file] = true
		}
		if !maps.Equal(chosen, own) {
			t.Errorf("%s chose %v, want %v", command, chosen, own)
		}
	}
}

func TestSafeFixesKeepRandomProjectsCompiling(t *testing.T) {
	t.Parallel()
	const projects = 40
	var jobs []compileJob
	var reports []string
	for seed := range uint64(projects) {
		p := newRandomProject(seed)
		before, after := newProject(t, p.files), newProject(t, p.files)
		t.Run(fmt.Sprint("files of seed ", seed), func(t *testing.T) { p.checkChoiceOfFiles(t, before) })
		from := pick(p, ".", ".", "packages/core", coreSources)
		fixed := harness.Run(t, filepath.Join(after, from), harness.Binary(), "lint", "--fix", "-f", "unix")
		if read(t, after, dependency) != p.files[dependency] {
			t.Errorf("seed %d: the dependency was rewritten", seed)
		}
		jobs, reports = append(jobs, p.job(t, before), p.job(t, after)), append(reports, fixed.Stderr+fixed.Stdout)
	}
	var results []compiled
	runScript(t, "compile.mjs", jobs, &results)
	for seed, report := range reports {
		if before, after := results[2*seed], results[2*seed+1]; len(before.Errors)+len(after.Errors) > 0 || !maps.Equal(before.ABI, after.ABI) {
			t.Errorf("seed %d: errors before: %v\nafter: %v\n%s", seed, before.Errors, after.Errors, report)
		}
	}
	// Withholding every fix would pass the rest.
	all := strings.Join(reports, "")
	for _, rule := range []string{"no-unused-import", "private-vars-leading-underscore"} {
		if fixed := regexp.MustCompile(`Fixed in .*`+rule).FindAllString(all, -1); len(fixed) < projects/3 {
			t.Errorf("%s was fixed in only %d projects", rule, len(fixed))
		}
	}
	harness.Contains(t, all, "does not parse, and may", "cannot be found, and may", "other files may import", "a derived contract already has")
}
