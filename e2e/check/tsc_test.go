//go:build e2e

package check_test

import (
	"slices"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func forEachCompiler(t *testing.T, test func(t *testing.T, compiler string)) {
	t.Parallel()
	for name, compiler := range compilers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, compiler)
		})
	}
}

// untouched runs check, and fails if it changes the project.
func (p *project) untouched(check func()) {
	p.Helper()
	before := p.snapshot()
	if check(); !slices.Equal(before, p.snapshot()) {
		p.Errorf("the check wrote in the project: %q", p.snapshot())
	}
}

func TestTypeErrorsAreNeverStale(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, compiler string) {
		const good, broken = "export const n = 1;", `export const n = "";`
		p := newProject(t, files{
			"tsconfig.json": tsconfig(`"composite": true, "emitDeclarationOnly": true, "explainFiles": true, "generateTrace": "trace"`, ""),
			"use.ts":        `import { n } from "./dep"; export const m: number = n;`, "dep.ts": broken,
		}, compiler)
		// The changed file is not the one that is listed, and the last text has been seen before.
		p.untouched(func() { p.expect(only("use.ts"), "use.ts TS2322") })
		p.write(files{"dep.ts": good})
		p.expect(only("use.ts"))
		p.write(files{"dep.ts": broken})
		p.expect(only("dep.ts"), "use.ts TS2322")
		if rate := p.hitRate(); rate != 33.3 {
			t.Errorf("the hit rate is %v, want the last of three checks", rate)
		}
	})
}

func TestFilesThatAppearOrVanishCount(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		".gitignore": "generated", "src/new/.keep": "", "generated/deep/.keep": "", "node_modules/dep/package.json": "{}", "node_modules/dep/lib/.keep": "",
		"tsconfig.json": `{"extends": "shared/base", "include": ["src"]}`, "node_modules/shared/base.json": tsconfig("", ""),
		"src/a.ts": `import { n } from "dep/lib/n"; import { g } from "../generated/deep/g"; export const a: number = n + g;`,
	}, harness.TypeScript7)
	a := only("src/a.ts")
	p.expect(a, "src/a.ts TS2307", "src/a.ts TS2307")
	p.write(files{"node_modules/dep/lib/n.d.ts": "export const n: number;"})
	p.expect(a, "src/a.ts TS2307")
	p.write(files{"generated/deep/g.d.ts": "export const g: number;"})
	p.expect(a)
	p.write(files{"generated/deep/g.ts": `export const g = "";`}) // It hides the declaration.
	p.expect(a, "src/a.ts TS2322")
	p.remove("generated/deep/g.ts")
	p.write(files{"node_modules/dep/lib/n.d.ts": "export const n: string;"})
	p.expect(a, "src/a.ts TS2322")

	p.write(files{"node_modules/.store/1/lib/n.d.ts": "export const n: number;", "node_modules/.store/2/lib/n.d.ts": "export const n: string;"})
	p.link("node_modules/dep", ".store/1")
	p.expect(a)
	p.link("node_modules/dep", ".store/2")
	p.expect(a, "src/a.ts TS2322")
	p.link("node_modules/dep", ".store/1")
	p.expect(a)

	p.write(files{"src/new/b.ts": "export function f(x) {}"})
	p.expect(a, "src/new/b.ts TS7006")
	p.write(files{"node_modules/shared/base.json": tsconfig(`"noImplicitAny": false`, "")})
	p.expect(a)
	p.write(files{"package.json": `{"type": "module"}`})
	p.expect(a, "src/a.ts TS2307", "src/a.ts TS2834")
}

// Incremental tsc takes a change to a private member for one that no other file can see.
func TestAChangeThatDeclarationsDoNotShow(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"tsconfig.json": tsconfig(`"composite": true`, ""),
		"test.ts":       `import { Vault } from "./vault"; export const n: number = new Vault()["fee"];`,
		"vault.ts":      "export class Vault { private fee = 1; }",
	}, harness.TypeScript7)
	p.expect(nil)
	p.write(files{"vault.ts": `export class Vault { private fee = ""; }`})
	p.expect(nil, "test.ts TS2322")
}

func workspace() files {
	return files{
		"tsconfig.json":      `{"files": [], "references": [{"path": "app"}]}`,
		"tsconfig.base.json": tsconfig(`"composite": true, "outDir": "${configDir}/out", "rootDir": "${configDir}/src"`, ""),
		"core/tsconfig.json": `{"extends": "../tsconfig.base.json", "include": ["src"], "compilerOptions": {"tsBuildInfoFile": "../node_modules/.tmp/core"}}`,
		"core/package.json":  `{"name": "@w/core", "types": "out/index.d.ts"}`,
		"core/src/index.ts":  "export const fee = 1;",
		"sdk/tsconfig.json":  `{"extends": "../tsconfig.base.json", "references": [{"path": "../core"}]}`,
		"sdk/src/index.ts":   `import { fee } from "@w/core"; import { rate } from "dep"; export const total = fee + rate;`,
		"app/tsconfig.json":  `{"extends": "../tsconfig.base.json", "references": [{"path": "../sdk"}]}`,
		"app/src/main.ts":    `import { total } from "../../sdk/src/index"; export const shown: number = total;`,

		"node_modules/dep/index.d.ts": "export const rate: number;",
		"node_modules/.tmp/.keep":     "",
	}
}

func TestChainedReferencesAreBuiltElsewhere(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, compiler string) {
		p := newProject(t, workspace(), compiler)
		p.link("node_modules/@w/core", "../../core")
		p.untouched(func() { p.expect(nil) })
		// What an old build left must not stand in for the source.
		p.write(files{"core/src/index.ts": `export const fee = "1";`, "core/out/index.d.ts": "export declare const fee = 1;"})
		for range 2 {
			p.untouched(func() { p.expect(only("core/src/index.ts"), "app/src/main.ts TS2322") })
		}
		if rate := p.hitRate(); rate < 30 {
			t.Errorf("the hit rate is %v, want the last of three checks", rate)
		}
	})
}

func TestReferencesThatEmitNothing(t *testing.T) {
	forEachCompiler(t, func(t *testing.T, compiler string) {
		const options = `"noEmit": true, "incremental": true, "tsBuildInfoFile": "./node_modules/.tmp/state"`
		p := newProject(t, files{
			"tsconfig.json":      `{"files": [], "references": [{"path": "./tsconfig.app.json"}, {"path": "./tsconfig.node.json"}]}`,
			"tsconfig.app.json":  tsconfig(options, `"include": ["src"]`),
			"tsconfig.node.json": tsconfig(options, `"include": ["vite.config.ts"]`),
			"src/a.ts":           `export const a: number = "";`, "vite.config.ts": `export const b: string = 1;`,
		}, compiler)
		p.untouched(func() { p.expect(nil, "src/a.ts TS2322", "vite.config.ts TS2322") })
	})
}

func TestABuildThatWouldWriteInTheProjectIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, workspace(), harness.TypeScript7)
	for _, outDir := range only(p.path("out"), "../node_modules/dep/out") {
		p.write(files{"core/tsconfig.json": tsconfig(`"composite": true, "outDir": `+toJSON(outDir), "")})
		p.untouched(func() { p.expectIncomplete("tsc", "would write to") })
	}
}

func TestErrorsThatStopTscAreSaidTo(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"tsconfig.json": tsconfig(`"baseUrl": "."`, ""), "a.ts": `export const n: number = "";`}, harness.TypeScript7)
	if reply := p.expect(nil, "tsconfig.json TS5102"); reply.Engines["tsc"].Message == "" {
		t.Error(toJSON(reply))
	}
	p.must(harness.LinkTools(p.dir, harness.TypeScript5))
	if reply := p.expect(nil, "a.ts TS2322"); reply.Engines["tsc"].Message != "" {
		t.Error(toJSON(reply))
	}
}
