// Package rename plans renames across a project's .proto files. It resolves
// names as a compiler does, but puts up with imports that the project lacks.
//
// Each rename is tried on a model of the project and kept only if every name
// still means what it meant. The edits are read off the model at the end.
package rename

import (
	"context"
	"fmt"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// Project is what a rename can see.
type Project struct {
	// Dir is the folder that paths are relative to, with forward slashes. An import may begin above it.
	Dir string
	// Sources holds every .proto file.
	Sources lint.Sources
	// Aliases maps further paths, which symbolic links make, to the paths in Sources.
	Aliases map[string]string
	// RefuseMove says why a file cannot get a new path, or returns "".
	RefuseMove func(from, to string) string
}

// Request asks for one rename.
type Request struct {
	Path string
	// Statement is the offset of the declaration. It is negative to rename the file.
	Statement int
	From      string
	// To holds the acceptable names, best first.
	To []string
}

// Plan is a set of renames that are sound together, and only together.
type Plan struct {
	// Edits change the text. Moving the files is left to the caller.
	Edits []lint.Edit
	Done  []lint.Rename
	// Withheld holds, for each request, why it is not in the plan, or "".
	Withheld []string
}

// Prepare plans as many of the requests as it can.
func Prepare(ctx context.Context, project Project, requests []Request) (Plan, error) {
	m, err := load(ctx, project, requests)
	if err != nil {
		return Plan{}, err
	}
	m.link()
	plan := Plan{Withheld: make([]string, len(requests))}
	isPackage := func(r Request) bool {
		declared := m.files[r.Path].packageNode
		return declared != nil && declared.Start == r.Statement
	}
	// Packages go first, because they change how other names are spelt.
	for i, request := range requests {
		if isPackage(request) {
			plan.Withheld[i] = m.renamePackage(m.files[request.Path], request.To[0])
		}
	}
	m.indexNames()
	for i, request := range requests {
		switch f := m.files[request.Path]; {
		case ctx.Err() != nil:
			return Plan{}, ctx.Err()
		case request.Statement < 0:
			plan.Withheld[i] = m.renameFile(f, request.To[0])
		case !isPackage(request):
			plan.Withheld[i] = m.renameSymbol(f.declared[request.Statement], request.To)
		}
	}
	for _, f := range m.ordered {
		plan.Edits = f.appendEdits(plan.Edits)
	}
	plan.Done = m.done
	return plan, nil
}

// appendEdits adds what turns the file's text into its model.
func (f *file) appendEdits(edits []lint.Edit) []lint.Edit {
	change := func(written syntax.Ident, text string) {
		if text != written.Text {
			edits = append(edits, lint.Edit{Path: f.path, Start: written.Start, End: written.End, Text: text})
		}
	}
	if f.packageNode != nil {
		change(f.packageNode.Name, strings.Join(f.pkg, "."))
	}
	for _, s := range f.declared {
		change(s.node.Name, s.name)
	}
	for _, r := range f.references {
		for i, part := range r.parts {
			text := part.name()
			if i == 0 {
				text = r.qualifier + text
			}
			change(part.written, text)
		}
	}
	for _, imp := range f.imports {
		if imp.path != imp.node.Name.Text {
			quote := f.Text[imp.node.Name.Start:][:1]
			change(imp.node.Name, quote+strings.NewReplacer(`\`, `\\`, quote, `\`+quote).Replace(imp.path)+quote)
		}
	}
	return edits
}

// place names a spot in the file for a reason.
func (f *file) place(offset int) string {
	if f.lines == nil {
		f.lines = lint.NewLines(f.Text)
	}
	return fmt.Sprintf("%s:%d", f.path, f.lines.Line(offset))
}
