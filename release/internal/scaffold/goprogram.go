package scaffold

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
)

// goProgram is what the source of a Go server says about it.
type goProgram struct {
	module string
	// Main is the folder of the main package, as in ./cmd/weather.
	Main      string
	Command   string
	GoVersion string
	// VersionSymbol is the variable that the linker is to set. If the source has
	// it, versionFile declares it, with the value version.
	VersionSymbol, versionFile, version string
}

// goPackage is one entry of `go list -json`.
type goPackage struct {
	Name, ImportPath, Dir string
	GoFiles, Deps         []string
	Module                struct{ Path string }
}

// folder is the package's path within its module, as in ./cmd/weather.
func (p goPackage) folder() string { return "." + strings.TrimPrefix(p.ImportPath, p.Module.Path) }

func findGoProgram(ctx context.Context, dir, folder string) (goProgram, error) {
	goVersion, err := proc.Output(ctx, proc.Command{Name: "go", Args: []string{"env", "GOVERSION"}, Dir: dir})
	if err != nil {
		return goProgram{}, err
	}
	listing, err := proc.Output(ctx, proc.Command{Name: "go", Args: []string{"list", "-e", "-json=Name,ImportPath,Dir,GoFiles,Deps,Module", "./..."}, Dir: dir})
	if err != nil {
		return goProgram{}, err
	}
	var packages []goPackage
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		packages = append(packages, goPackage{})
		if err := decoder.Decode(&packages[len(packages)-1]); err != nil {
			return goProgram{}, fmt.Errorf("read the output of go list: %w", err)
		}
	}
	main, err := chooseMain(packages, folder)
	if err != nil {
		return goProgram{}, err
	}
	program := goProgram{
		module: main.Module.Path, Main: main.folder(), Command: path.Base(withoutMajorVersion(main.ImportPath)),
		GoVersion: regexp.MustCompile(`\d[\w.]*`).FindString(goVersion), VersionSymbol: "main.version",
	}
	// ./cmd/server says less than the module's own name does.
	if slices.Contains([]string{"cmd", "main", "mcp", "server", "mcp-server"}, program.Command) {
		program.Command = path.Base(withoutMajorVersion(program.module))
	}
	linked := slices.DeleteFunc(packages, func(p goPackage) bool { return !slices.Contains(main.Deps, p.ImportPath) })
	program.findVersion(append([]goPackage{main}, linked...))
	return program, nil
}

func withoutMajorVersion(importPath string) string {
	return regexp.MustCompile(`/v\d+$`).ReplaceAllString(importPath, "")
}

func chooseMain(packages []goPackage, folder string) (goPackage, error) {
	mains := slices.DeleteFunc(slices.Clone(packages), func(p goPackage) bool { return p.Name != "main" })
	if len(mains) == 0 {
		return goPackage{}, errors.New("the module has no main package")
	}
	var folders []string
	for _, main := range mains {
		named := path.Base(withoutMajorVersion(main.ImportPath)) == path.Base(withoutMajorVersion(main.Module.Path))
		if folder == "" && (len(mains) == 1 || named) || folder != "" && path.Clean(filepath.ToSlash(folder)) == path.Clean(main.folder()) {
			return main, nil
		}
		folders = append(folders, main.folder())
	}
	return goPackage{}, fmt.Errorf("say with --main which program is the server: %s", strings.Join(folders, ", "))
}

// findVersion looks for a package-level variable called version that the linker can set.
func (g *goProgram) findVersion(packages []goPackage) {
	for _, pkg := range packages {
		for _, name := range pkg.GoFiles {
			variable, value := versionVariable(filepath.Join(pkg.Dir, name))
			if variable == "" {
				continue
			}
			owner := pkg.ImportPath
			if pkg.Name == "main" {
				owner = "main"
			}
			g.VersionSymbol, g.versionFile, g.version = owner+"."+variable, path.Join(pkg.folder(), name), value
			return
		}
	}
}

func versionVariable(file string) (name, value string) {
	parsed, _ := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution) // The build reports bad source.
	for _, declaration := range cmp.Or(parsed, &ast.File{}).Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			variables := spec.(*ast.ValueSpec)
			for i, variable := range variables.Names {
				if !slices.Contains([]string{"version", "serverversion", "appversion"}, strings.ToLower(variable.Name)) {
					continue
				}
				if i >= len(variables.Values) {
					return variable.Name, ""
				}
				if literal, ok := variables.Values[i].(*ast.BasicLit); ok && literal.Kind == token.STRING {
					value, _ = strconv.Unquote(literal.Value)
					return variable.Name, value
				}
			}
		}
	}
	return "", ""
}
