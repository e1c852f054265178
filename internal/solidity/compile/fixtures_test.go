package compile_test

import (
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

func render(files []lint.File) string {
	var out strings.Builder
	for _, file := range files {
		for _, f := range file.Findings {
			fmt.Fprintf(&out, "%s:%d:%d %s %s\n", file.Path, f.Line, f.Column, f.Rule, f.Message)
		}
	}
	return out.String()
}
