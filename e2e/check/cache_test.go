//go:build e2e

package check_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// spyOnOxlint installs the real Oxlint behind a script that notes the files of
// each run and first runs prelude. The result returns the runs since it was last called.
func (p *project) spyOnOxlint(prelude string) func() string {
	log := filepath.Join(p.TempDir(), "runs")
	p.write(files{
		"node_modules/oxlint/package.json": `{"version": "1.0.0", "bin": {"oxlint": "spy.cjs"}}`,
		"node_modules/oxlint/spy.cjs": fmt.Sprintf(`const fs = require("fs"), start = process.argv.indexOf("--");
			if (!process.argv.includes("--rules")) { fs.appendFileSync(%s, process.argv.slice(start + 1).join(" ") + ";"); %s }
			import(require("url").pathToFileURL(%s));`, toJSON(log), prelude, toJSON(harness.Peer("oxlint", "bin", "oxlint"))),
	})
	return func() string {
		runs, _ := os.ReadFile(log)
		p.must(os.RemoveAll(log))
		return string(runs)
	}
}

func TestOnlyMissesAreLintedInOneBatch(t *testing.T) {
	t.Parallel()
	const off = `{"rules": {"no-debugger": "off"}}`
	p := newProject(t, files{
		"a.js": "debugger;", "b.js": "debugger;", "sub/c.js": "debugger;",
		".oxlintrc.json": `{"extends": ["./configs/base.json"], "overrides": [{"files": ["b.js"], "rules": {"no-debugger": "off"}}]}`, "configs/base.json": "{}",
	})
	runs := p.spyOnOxlint("")
	step := func(change files, linted string, want ...string) {
		t.Helper()
		p.write(change)
		p.expect(nil, want...)
		if got := runs(); got != linted {
			t.Errorf("after %v Oxlint ran on %q, want %q", change, got, linted)
		}
	}
	const all = "./a.js ./b.js ./sub/c.js;"
	step(nil, all, "a.js no-debugger", "sub/c.js no-debugger")
	p.serve(nil)
	step(nil, "", "a.js no-debugger", "sub/c.js no-debugger")
	step(files{"a.js": "alert();", "b.js": "alert();"}, "./a.js ./b.js;", "sub/c.js no-debugger")
	step(files{"a.js": "debugger;", "sub/.oxlintrc.jsonc": "// nested\n" + off}, "./sub/c.js;", "a.js no-debugger")
	step(files{"configs/base.json": off}, all)
	p.write(files{"node_modules/oxlint/package.json": `{"version": "1.0.1", "bin": {"oxlint": "spy.cjs"}}`})
	step(nil, all)

	p.must(p.session.Close(), os.WriteFile(filepath.Join(p.cache, "cache-v1.sqlite"), []byte(strings.Repeat("corrupt", 1000)), 0o600))
	p.session = nil
	step(nil, all)
	step(nil, "")
}

func TestAnUnwritableCacheCostsOnlyTime(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a.js": "debugger;"}, harness.Oxlint)
	p.cache = p.path("a.js/cache")
	if out := p.run("check"); out.Code != 1 || !strings.Contains(out.Stdout, "1 issue in 1 cluster:") || !strings.Contains(out.Stderr, "SOLHINT_MCP_CACHE_DIR") {
		t.Errorf("got %+v", out)
	}
}

func TestAnEditDuringARunIsNotCached(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a.js": "debugger;", "once": ""})
	// Oxlint sees a clean file, and by the time that it ends the file is as it was.
	p.spyOnOxlint(`if (fs.existsSync("once")) {
		fs.rmSync("once");
		fs.writeFileSync("a.js", "alert();");
		process.on("exit", () => fs.writeFileSync("a.js", "debugger;"));
	}`)
	p.expect(nil)
	p.expect(nil, "a.js no-debugger")
}

func TestRulesThatLookAtOtherFilesAreNotCached(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		".oxlintrc.json": `{"plugins": ["import"], "rules": {"import/no-cycle": "error"}}`,
		"biome.json":     `{"extends": ["./base.json"]}`, "base.json": `{"linter": {"rules": {"suspicious": {"noImportCycles": "error"}}}}`,
		"a.js": `import { b } from "./b.js"; export const a = b;`, "b.js": "export const b = 1;",
	}, harness.Oxlint, harness.Biome)
	p.expect(only("a.js"))
	p.write(files{"b.js": `import { a } from "./a.js"; export const b = a;`})
	p.expect(only("a.js"), "a.js no-cycle", "a.js lint/suspicious/noImportCycles")
}

func TestTheProjectsSolhintIsCached(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		".solhint.json": `{"rules": {"import-path-check": "error", "explicit-types": "warn"}}`,
		"A.sol":         "import \"./B.sol\";\ncontract A { uint a; }\n",
	}, "solhint")
	a := only("A.sol")
	p.serve(nil)
	_, err := p.session.CallTool(t.Context(), &mcp.CallToolParams{Name: "lint_project"})
	p.must(err)
	p.serve(nil)
	if p.expect(a, "A.sol solc-6275", "A.sol import-path-check", "A.sol explicit-types"); p.hitRate() != 100 {
		t.Error("the check did not find what lint_project had cached")
	}
	p.write(files{"B.sol": ""})
	p.expect(a, "A.sol explicit-types")
	p.write(files{".solhint.json": `{"rules": {"explicit-types": ["warn", "implicit"]}}`})
	p.expect(a)
}

// fresh is the answer of a new process with an empty cache.
func (p *project) fresh(names ...string) (reply response) {
	p.Helper()
	uncached := *p
	uncached.cache = p.TempDir()
	out := uncached.run(append(only("check", "--format", "json"), names...)...)
	if json.Unmarshal([]byte(out.Stdout), &reply) != nil {
		p.Fatalf("%+v", out)
	}
	return reply
}

// verdict is all of a response that does not depend on history or on room. The check's id stands for every issue.
func verdict(reply response) string {
	statuses := map[string]string{}
	for name, engine := range reply.Engines {
		statuses[name] = engine.Status
	}
	return fmt.Sprint(reply.Status, reply.TotalIssues, reply.CheckID, statuses)
}

// In the versions of a file, "" stands for its absence.
func programVersions() map[string][]string {
	return map[string][]string{
		"src/a.ts": {
			`import { n } from "./dep"; import { lib } from "lib"; export const a: number = n + lib;`,
			`import { n } from "./dep"; debugger; export function f(x) { return x == n; }`,
		},
		"src/dep.ts":       {"export const n = 1;", `export const n = "";`, ""},
		"src/dep/index.ts": {"", "export const n = true;", "let n = 2; export { n };"},
		"src/sub/b.ts":     {"debugger; export const b: any = shared;", "export const b: number = shared;", "", "export const b = (;"},
		"src/later/c.ts":   {"", "export const c: string = 1;"},
		"src/global.d.ts":  {"declare const shared: number;", "declare const shared: string;", ""},
		"package.json":     {"{}", `{"type": "module"}`, ""},
		"tsconfig.json":    {`{"extends": "./base", "include": ["src"]}`, `{"extends": "./base", "files": ["src/a.ts"]}`},
		"base.json":        {tsconfig("", ""), tsconfig(`"noImplicitAny": false`, "")},

		"node_modules/lib/index.d.ts":        {"export const lib: number;", "export const lib: string;", ""},
		"node_modules/@types/lib/index.d.ts": {"", "export const lib: boolean;"},
	}
}

func linterVersions() map[string][]string {
	versions := map[string][]string{
		".oxlintrc.json":          {`{"extends": ["./ox.json"]}`, `{"ignorePatterns": ["src/sub"]}`, ""},
		"ox.json":                 {`{"rules": {"eqeqeq": "error"}}`, `{"rules": {"no-debugger": "error"}}`},
		"src/sub/.oxlintrc.jsonc": {"", `{"rules": {"no-debugger": "off"}}`, "{"},
		".eslintignore":           {"", "a.ts"},
		"biome.json":              {`{"extends": ["./bio.json"]}`, "{}"},
		"bio.json":                {`{"linter": {"rules": {"suspicious": {"noDebugger": "off"}}}}`, `{"linter": {"rules": {"suspicious": {"noDebugger": "warn"}}}}`},
		"src/sub/biome.json":      {"", `{"root": false, "linter": {"enabled": false}}`, `{"extends": "//"}`, "{}", "{"},
		"solhint-mcp.config.json": {"", `{"ignore": ["src/dep/**"]}`, `{"engines": {"biome": false}}`},
	}
	maps.Copy(versions, programVersions())
	return versions
}

func isBroken(text string) bool { return text == "{" || strings.HasSuffix(text, "(;") }

func workspaceVersions() map[string][]string {
	versions := map[string][]string{}
	for name, others := range map[string][]string{
		"core/src/index.ts":           {`export const fee = "1";`, `export * from "./fee";`},
		"core/src/fee.ts":             {"export const fee = 2;", "export const fee: number = true;"},
		"core/package.json":           {`{"name": "@w/core", "types": "out/fee.d.ts"}`},
		"app/src/extra.ts":            {"export function f(x) {}"},
		"tsconfig.json":               {`{"files": [], "references": [{"path": "sdk"}]}`},
		"tsconfig.base.json":          {strings.Replace(workspace()["tsconfig.base.json"], `"strict": true`, `"strict": false`, 1)},
		"node_modules/dep/index.d.ts": {"export const rate: string;", ""},
	} {
		versions[name] = append(only(workspace()[name]), others...)
	}
	return versions
}

func TestACachedAnswerEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	emptyFolder := files{"src/later/.keep": ""}
	for name, c := range map[string]struct {
		seed     uint64
		steps    int
		base     files
		versions map[string][]string
		tools    []string
	}{
		"three engines":  {1, 80, emptyFolder, linterVersions(), only(harness.Oxlint, harness.Biome, harness.TypeScript7)},
		"TypeScript 5.9": {2, 20, emptyFolder, programVersions(), only(harness.TypeScript5)},
		"references":     {3, 50, workspace(), workspaceVersions(), only(harness.TypeScript7)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.base, c.tools...)
			p.link("node_modules/@w/core", "../../core")
			current := files{}
			set := func(name, text string) {
				if current[name] = text; text == "" {
					p.remove(name)
				} else {
					p.write(files{name: text})
				}
			}
			names := slices.Sorted(maps.Keys(c.versions))
			for _, name := range names {
				set(name, c.versions[name][0])
			}
			random := rand.New(rand.NewPCG(c.seed, 0))
			var undo [][2]string
			var deck []int
			answers := map[string]bool{}
			for step := range c.steps {
				var name string
				// A broken file hides the effect of other changes, so it does not stay for long.
				if last := len(undo) - 1; last >= 0 && (random.IntN(4) == 0 || isBroken(current[undo[last][0]])) {
					name = undo[last][0]
					set(name, undo[last][1])
					undo = undo[:last]
				} else {
					if len(deck) == 0 {
						deck = random.Perm(len(names))
					}
					name, deck = names[deck[0]], deck[1:]
					undo = append(undo, [2]string{name, current[name]})
					others := slices.DeleteFunc(slices.Clone(c.versions[name]), func(text string) bool { return text == current[name] })
					set(name, others[random.IntN(len(others))])
				}
				var listed []string
				if source := names[random.IntN(len(names))]; strings.HasPrefix(source, "src/") && current[source] != "" {
					listed = only(source)
				}
				fresh := p.fresh(listed...)
				// The first may not reuse what is stale, and the second gets what the first stored.
				for _, cached := range []response{p.check(listed...), p.check(listed...)} {
					if verdict(cached) != verdict(fresh) {
						t.Fatalf("step %d set %s to %q and checked %q:\ncached %s\nfresh  %s", step, name, current[name], listed, toJSON(cached), toJSON(fresh))
					}
				}
				answers[verdict(fresh)] = true
			}
			rate := p.hitRate()
			if t.Logf("%d different answers, %v%% from the cache", len(answers), rate); len(answers) < c.steps/6 || rate < 40 {
				t.Error("the run shows too little")
			}
		})
	}
}

func TestAFileWhereTscLookedInVainEndsTheHits(t *testing.T) {
	t.Parallel()
	const text, number = "export const fee: string;", "export const fee: number;"
	loose := `{"compilerOptions": {"strict": false, "skipLibCheck": true, "lib": ["es5"], "types": [], "module": "preserve"}}`
	for name, c := range map[string]struct {
		imported        string
		before, upgrade files
	}{
		"a package gains types": {"plain", nil, files{"plain/index.d.ts": text}},
		"a package's import gains types": {
			"dep/next", files{"dep/next.d.ts": `export { fee } from "plain";`}, files{"plain/index.d.ts": text},
		},
		"a subpath gains types": {"dep/sub/x", files{"dep/sub/x.js": ""}, files{"dep/sub/x.d.ts": text}},
		"a subpath gains a folder": {
			"dep/next", files{"dep/next.d.ts": `export { fee } from "plain/a/b/x";`, "plain/a/.keep": ""}, files{"plain/a/b/x.d.ts": text},
		},
		"a package is built": {
			"plain", files{"plain/package.json": `{"types": "out/types/i.d.ts"}`, "plain/out/.keep": ""}, files{"plain/out/types/i.d.ts": text},
		},
		"a subpath's package.json changes": {
			"dep/sub", files{"dep/lib/a.d.ts": number, "dep/lib/b.d.ts": text, "dep/sub/package.json": `{"types": "../lib/a.d.ts"}`},
			files{"dep/sub/package.json": `{"types": "../lib/b.d.ts"}`},
		},
		"a client is generated": {
			"dep/next", files{"dep/next.d.ts": `export { fee } from ".gen/client/index";`, ".gen/client/package.json": "{}"}, files{".gen/client/index.d.ts": text},
		},
	} {
		for version, compiler := range compilers {
			t.Run(name+" in "+version, func(t *testing.T) {
				t.Parallel()
				p := newProject(t, files{
					"tsconfig.json": loose, "a.ts": `import "dep"; import { fee } from "` + c.imported + `"; export const n: number = fee;`,
					"node_modules/dep/index.d.ts": "export {};", "node_modules/plain/index.js": "",
				}, compiler)
				harness.WriteFiles(t, p.path("node_modules"), c.before)
				p.expectUntilCached()
				harness.WriteFiles(t, p.path("node_modules"), c.upgrade)
				p.expect(nil, "a.ts TS2322")
			})
		}
	}
}

// expectUntilCached checks a clean project until the answer comes from the cache.
func (p *project) expectUntilCached() {
	p.Helper()
	for try := 0; try < 2 || p.hitRate() == 0 && try < 20; try++ {
		p.expect(nil)
	}
	if p.hitRate() == 0 {
		p.Fatal("nothing was cached")
	}
}

// TypeScript 7 passes over a source that it cannot read, and does not list it.
func TestASourceThatBecomesReadableEndsTheHits(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"tsconfig.json": tsconfig("", ""), "a.ts": "export {};"}, harness.TypeScript7)
	p.link("b.ts", "b.txt")
	for try := 0; p.hitRate() == 0 && try < 20; try++ {
		p.check("a.ts")
	}
	p.write(files{"b.txt": "export const b: string = 1;"})
	p.expect(only("a.ts"), "b.ts TS2322")
}
