//go:build e2e

package check_test

import (
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestTypeScriptInstalledSideBySide(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"tsconfig.json": tsconfig("", ""), "a.ts": `export const n: number = "";`,
		"node_modules/typescript/package.json": `{"name": "@typescript/typescript6", "version": "6.0.2", "bin": {"tsc6": "./tsc6.js"}}`,
		"node_modules/typescript/tsc6.js":      `console.log("a.ts(1,1): error TS6666: From version 6."); process.exit(2);`,
	})
	p.expect(nil, "a.ts TS6666")
	p.link("node_modules/@typescript/native", harness.Peer(harness.TypeScript7))
	p.expect(nil, "a.ts TS2322")
}

func TestASubprojectThatIsNotInstalledIsNotCheckedWithTheRootsCompiler(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"tsconfig.json": tsconfig("", `"include": ["src"]`), "src/a.ts": "export {};", "examples/demo/b.ts": "export {};",
		"examples/demo/tsconfig.json": `{"compilerOptions": {"noEmit": true, "moduleResolution": "node", "types": []}}`,
		"examples/demo/package.json":  `{"devDependencies": {"typescript": "^5.0.0"}}`,
	}, harness.TypeScript7)
	p.expectIncomplete("tsc", "examples/demo is not installed: it asks for typescript ^5.0.0")

	p.write(files{"examples/demo/package.json": `{"name": "demo", "dependencies": {"react": "19"}}`, "examples/demo/tsconfig.json": tsconfig("", "")})
	p.expectIncomplete("tsc", "examples/demo is not installed: it lacks react")

	// The packages of a workspace's member are in the root's node_modules.
	p.write(files{"node_modules/react/package.json": "{}"})
	p.expect(nil)
	p.write(files{"examples/demo/package.json": `{"name": "demo", "devDependencies": {"typescript": "^5.0.0"}}`})
	p.link("node_modules/demo", "../examples/demo")
	p.expect(nil)
}

func TestBiomeIsGivenMarkup(t *testing.T) {
	t.Parallel()
	newProject(t, files{
		"biome.json": "{}", "index.html": `<img src="a.png">`, "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg"></svg>`,
	}, harness.Biome).expect(nil, "index.html lint/a11y/useAltText", "logo.svg lint/a11y/noSvgWithoutTitle")
}

func TestOxlintStartsAtAConfigThatHasOptions(t *testing.T) {
	t.Parallel()
	newProject(t, files{
		"web/.oxlintrc.json": `{"options": {"denyWarnings": true}}`, "web/src/a.js": "debugger;", "b.js": "debugger;",
	}, harness.Oxlint).expect(nil, "web/src/a.js no-debugger", "b.js no-debugger")
}
