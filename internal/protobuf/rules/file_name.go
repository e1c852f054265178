package rules

import (
	"fmt"
	"path"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

var fileNamesLowerSnakeCase = &Rule{
	ID: "FILE_NAMES_LOWER_SNAKE_CASE", Default: true, category: namingCategory,
	summary: "Name files in lower_snake_case, ending in `.proto`.",
	notes:   "`order_line.proto` passes; `OrderLine.proto` and `order-line.proto` do not. A disable comment goes above the first statement.",
	fix:     "Renames the file and every import of it. Build scripts that name the file are not changed.",
	Options: []Option{{"excludes", "paths or globs of files that may keep their names", func(s *Settings, value any) error {
		return s.exemptFiles.Add(value)
	}}},
	run: func(p *pass) {
		name := path.Base(p.path)
		stem := strings.TrimSuffix(name, path.Ext(name))
		if isLowerSnake(stem) && path.Ext(name) == ".proto" || p.settings.exemptFiles.Match(p.path) {
			return
		}
		if len(p.Body) > 0 && p.silenced(p.Body[0]) {
			return
		}
		message := fmt.Sprintf("The file name %q is not lower_snake_case", name)
		if stem = lowerSnake(stem); !isLowerSnake(stem) {
			p.reportAt(0, message+".", lint.NoFix("no name of ASCII letters, digits and underscores follows from this one; choose one"))
			return
		}
		wanted := stem + ".proto"
		r := p.reportAt(0, fmt.Sprintf("%s; use %q.", message, wanted), nil)
		r.rename = &Rename{Statement: WholeFile, From: name, To: wanted, Final: wanted}
	},
}
