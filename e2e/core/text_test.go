//go:build e2e && unix

package core_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestEveryConfigLoadsFromUTF16(t *testing.T) {
	for _, test := range []struct {
		name, text, line string
		code             int
		says             string
	}{
		{".solhint.json", banOrigin, "lint", 1, "avoid-tx-origin"},
		{".solhintignore", "B.sol\r\n", "lint", 255, "excludes every match"},
		{".gitignore", "*.sol\r\n*.proto\r\n", "check", 2, "Nothing was checked"},
		{"solhint-mcp.config.json", `{"engines": {"solhint": false}}`, "check", 1, "solhint (off in"},
		{".protolint.yaml", "lint:\r\n  rules:\r\n    no_default: true\r\n", "lint-proto", 0, ""},
		{"package.json", `{"protolint": {"rules": {"no_default": true}}}`, "lint-proto", 0, ""},
		{".mcp.json", hostConfig, "lint-config", 0, "Servers: s"},
	} {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(test.text)
		p := newProject(t, files{test.name: encoded, "contracts/B.sol": usesOrigin, "a.proto": "message a {}\n"})
		p.must(err)
		p.expect(p.command(test.line), test.code, test.says)
	}
}

func TestLineEndsChangeNeitherFindingsNorFixes(t *testing.T) {
	const source = pragma + "import {B} from \"./B.sol\";\nimport {A} from \"./A.sol\";\nimport {U} from \"./U.sol\";\n// A note.\ncontract C is A, B {\n" +
		"    // solhint-disable-next-line explicit-types\n    uint a;\n    uint b;\n    function f() public view returns (address) { return tx.origin; }\n}\n"
	const config = `{"rules": {"explicit-types": "error", "avoid-tx-origin": "error", "no-unused-import": "error", "imports-order": "error", "max-line-length": ["error", 50]}}`
	var report, fixed string
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		p := newProject(t, files{
			".solhint.json": config, "C.sol": strings.ReplaceAll(source, "\n", lineEnd),
			"A.sol": cleanSource, "B.sol": pragma + "contract B {}", "U.sol": pragma + "contract U {}",
		})
		got := p.expect(p.command("lint -f unix C.sol"), 1, "C.sol:9:5", "C.sol:10:2")
		p.expect(p.command("lint --fix C.sol"), 1, "Fixed in 1 file")
		if lineEnd == "\n" {
			report, fixed = got, p.read("C.sol")
		} else if got != report || p.read("C.sol") != strings.ReplaceAll(fixed, "\n", lineEnd) {
			t.Errorf("with %q: %s\n%q", lineEnd, got, p.read("C.sol"))
		}
	}
}

func TestSARIFCountsUTF16WhereProtolintCountsCodePoints(t *testing.T) {
	p := newProject(t, files{"a.proto": "syntax = \"proto3\";\n/* 😀 */ message a {\n}\n"})
	p.expect(p.command("lint-proto -f unix"), 1, "a.proto:2:9:")
	for _, line := range []string{"lint-proto -f sarif", "check -f sarif"} {
		p.expect(p.command(line), 1, `"startColumn": 10`, `"endColumn": 19`)
	}
}
