package compile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/compile"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/compile/compiletest"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema/sematest"
)

func TestEachExampleGivesItsErrorAlone(t *testing.T) {
	for _, id := range compile.IDs() {
		doc, _ := compile.Explain(id)
		if doc.Bad == "" {
			continue
		}
		got := render(compiletest.Check(&sematest.Sources{Files: map[string]string{"input.sol": doc.Bad}}))
		if !regexp.MustCompile(`^input.sol:\d+:\d+ ` + id + " .*\n(  .*\n)*$").MatchString(got) {
			t.Errorf("%s gives:\n%sfor\n%s", id, got, doc.Bad)
		}
	}
}

// A code that is not listed would panic when it is first reported.
func TestEveryCodeInTheSourceIsListed(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	for _, file := range append(files, "../syntax/parser.go") {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`[( ]([1-9]\d\d[1-9]|[1-9]\d[1-9]0|[1-9][1-9]00|7000)[,)}\n]`).FindAllSubmatch(source, -1) {
			if _, listed := compile.Explain("solc-" + string(match[1])); !listed {
				t.Errorf("%s uses the code %s, which codes.txt lacks", file, match[1])
			}
		}
	}
}
