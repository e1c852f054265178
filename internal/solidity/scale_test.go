package solidity

import (
	"fmt"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

// Each of these is shaped to make some naive step quadratic, or some recursion deep.
func TestLargeSourcesAreLinted(t *testing.T) {
	numbered := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	inFunction := func(body string) string { return "contract A { function f() external { " + body + " } }" }
	const n = 50_000
	engine := newProject(t, map[string]string{
		".solhint.json": `{"extends": "solhint:all", "rules": {"import-path-check": "off", "private-vars-leading-underscore": ["warn", {"strict": true}]}}`,
	})
	for name, source := range map[string]string{
		"5 MB":        "contract A {\n" + numbered("    /// @notice One of very many.\n    function f%d(uint a) external { if (a >= %d) revert('no'); }\n", n) + "}",
		"sum":         inFunction("x = " + strings.Repeat("now + tx.origin + sha3(a) + ", n) + "1;"),
		"chain":       inFunction("a" + strings.Repeat(".call(b).send(c)[1]++", n) + ";"),
		"options":     inFunction("a" + strings.Repeat(".call.value(1)", n) + "();"),
		"pushes":      inFunction("a.transfer(1); a" + strings.Repeat(".push().b", n) + ";"),
		"locals":      inFunction(numbered("uint _a%d = _a%d; console.log(1); throw;", n)),
		"inheritance": numbered("contract c%d is c%d { uint private a; function g() internal {} fallback() external virtual {} }", n/50),
		"heirs":       "contract B {" + numbered("function f%d() private { f%d(); }", n/5) + "}" + numbered("contract C%d is B { uint a%d; }", n/5),
		"overloads":   "contract A {" + numbered("function g(S%d) private { g(%d); }", n/5) + "}",
		"imports":     numbered("import {A%d, B} from './%d.sol';", n/2) + "contract C {}",
		"names":       "import {" + numbered("A%d as B%d, ", n) + "C} from 'a'; contract D {}",
		"parameters":  "contract A { function f(" + numbered("bytes memory _a%d, uint b%d, ", n/5) + "uint c) external { c; } struct S {" + numbered("uint8 _f%d; bool g%d;", n/5) + "} }",
		"directives":  inFunction(numbered("/* solhint-disable r%d */ /* solhint-enable r%d */ now;\r", n)),
	} {
		t.Run(name, func(t *testing.T) {
			fixed, err := engine.Fix(t.Context(), lint.Request{Code: &lint.Code{Path: "A.sol", Text: source}, Unsafe: true})
			if err != nil || !fixed.Files[0].Parses() || len(fixed.Files[0].Findings) == 0 {
				t.Errorf("%v %.200v", err, fixed.Files)
			}
		})
	}
}

func TestAClashIsSeenAtTheEndOfALongChainOfHeirs(t *testing.T) {
	const n = 300
	files := map[string]string{
		".solhint.json": `{"rules": {"private-vars-leading-underscore": "warn"}}`,
		"C0.sol":        "contract C0 { function f0() private {} }",
		"Last.sol":      fmt.Sprintf(`import "./C%[1]d.sol"; contract Last is C%[1]d { function _f0() private {} }`, n),
	}
	paths := []string{"C0.sol"}
	for i := 1; i <= n; i++ {
		paths = append(paths, fmt.Sprintf("C%d.sol", i))
		files[paths[i]] = fmt.Sprintf(`import "./C%[2]d.sol"; contract C%[1]d is C%[2]d { function f%[1]d() private {} }`, i, i-1)
	}
	fixed, err := newProject(t, files).Fix(t.Context(), lint.Request{Paths: paths})
	if err != nil || len(fixed.Changes) != n || len(fixed.Files[0].Findings) != 1 {
		t.Errorf("%v: %d files changed, and in the first remains %v", err, len(fixed.Changes), fixed.Files[0].Findings)
	}
}
