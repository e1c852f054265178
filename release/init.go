package release

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

//go:embed templates
var templates embed.FS

// InitOptions configure Init. Only Dir is needed.
type InitOptions struct {
	// Dir is the root of a Go module.
	Dir string
	// Main is the folder of the server's main package, for a module that has several.
	Main        string
	Description string
	// NPMName is the name of the npm package. By default it is @owner/program.
	NPMName string
}

// InitResult says what Init did.
type InitResult struct {
	Written, Kept []string
	// Advice is what is left for the maintainer to do.
	Advice []string
}

// scaffold holds the values of the files that Init writes.
type scaffold struct {
	goProgram
	Repository, Name, NPMName, Version, Description, License string
	GoReleaser, Toolkit, ToolkitGo                           string
}

// Init sets up a Go MCP server for release, from its module and its git remote.
// It writes only files that do not exist, and takes names from those that do.
func Init(ctx context.Context, options InitOptions) (InitResult, error) {
	s, err := newScaffold(ctx, options)
	if err != nil {
		return InitResult{}, err
	}
	server := s.server()
	if _, problems := registry.Parse(serverFile, server); registry.HasErrors(problems) {
		return InitResult{}, fmt.Errorf("nothing was written, as %w", &CheckError{Report{Problems: problems}})
	}
	var result InitResult
	for _, file := range []struct {
		// names lists the file's name, and then others that serve in its place.
		names []string
		text  []byte
	}{
		{[]string{serverFile}, server},
		{[]string{packageFile}, s.manifest()},
		{[]string{".goreleaser.yaml", ".goreleaser.yml", "goreleaser.yaml", "goreleaser.yml"}, s.render("goreleaser.yaml")},
		{[]string{".github/workflows/release.yml", ".github/workflows/release.yaml"}, s.render("release.yml")},
		{[]string{".gitignore"}, []byte("/dist/\n")},
	} {
		if i := slices.IndexFunc(file.names, func(name string) bool { return exists(filepath.Join(options.Dir, name)) }); i >= 0 {
			result.Kept = append(result.Kept, file.names[i])
			continue
		}
		target := filepath.Join(options.Dir, file.names[0])
		if err := workspace.Save(target, file.text, 0o644); err != nil {
			return result, err
		}
		result.Written = append(result.Written, file.names[0])
	}
	result.pinTools(ctx, options.Dir, s.Main)
	result.Advice = append(result.Advice, s.advice(ctx, options)...)
	return result, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func newScaffold(ctx context.Context, options InitOptions) (*scaffold, error) {
	program, err := findGoProgram(ctx, options.Dir, options.Main)
	if err != nil {
		return nil, err
	}
	remote, _ := git(ctx, options.Dir, "config", "--get", "remote.origin.url") // The module's path may serve instead.
	repository := cmp.Or(githubRepository(remote), githubRepository(withoutMajorVersion(program.module)))
	if repository == "" {
		return nil, errors.New("neither the git remote origin nor the module is on GitHub; run `git remote add origin https://github.com/OWNER/NAME.git`")
	}
	existing := loadProject(options.Dir)
	server, pkg := cmp.Or(existing.server, &registry.Server{}), cmp.Or(existing.pkg, &packageJSON{})
	listed := ""
	if i := existing.firstNPMPackage(); i >= 0 {
		listed = server.Packages[i].Identifier
	}
	s := &scaffold{
		goProgram: program, Repository: repository, License: detectLicense(existing),
		Name:        cmp.Or(server.Name, pkg.MCPName, "io.github."+repository),
		NPMName:     cmp.Or(options.NPMName, pkg.Name, listed, strings.ToLower("@"+path.Dir(repository)+"/"+program.Command)),
		Version:     cmp.Or(server.Version, pkg.Version, firstVersion(ctx, options.Dir, program.version)),
		Description: cmp.Or(options.Description, server.Description, "The "+program.Command+" MCP server"),
		GoReleaser:  goreleaserVersion,
		Toolkit:     "github.com/solhint-mcp/solhint-mcp/cmd/solhint-mcp@v" + buildinfo.Version,
		ToolkitGo:   toolchainOf(runtime.Version()),
	}
	if !isNPMName(s.NPMName) {
		return nil, fmt.Errorf("%q is not a name that npm takes; choose one with --npm-name", s.NPMName)
	}
	return s, nil
}

// toolchainOf is the GOTOOLCHAIN that selects a version of Go. A development build cannot be downloaded.
func toolchainOf(goVersion string) string {
	return cmp.Or(regexp.MustCompile(`^go\d+\.\d+(\.|rc)\d+`).FindString(goVersion), "auto")
}

// firstVersion follows the newest tag, or else is the version in the source.
func firstVersion(ctx context.Context, dir, inSource string) string {
	if tags, _ := versionTags(ctx, dir); len(tags) > 0 {
		return bump(versionOf(slices.MaxFunc(tags, func(a, b string) int { return compareVersions(versionOf(a), versionOf(b)) })), patchPart)
	}
	if isVersion(inSource) && inSource != "0.0.0" && !isPrerelease(inSource) {
		return inSource
	}
	return "0.1.0"
}

// detectLicense knows the two commonest licences by their titles.
func detectLicense(p *project) string {
	files, _ := p.documents(`(?i)^licen[cs]e(\.md|\.txt)?$`) // With none, the maintainer is advised.
	for _, text := range files {
		for title, id := range map[string]string{`(The )?MIT License`: "MIT", `Apache License\s+Version 2\.0`: "Apache-2.0"} {
			if regexp.MustCompile(`^\W*` + title).Match(text) {
				return id
			}
		}
	}
	return ""
}

func (s *scaffold) server() []byte {
	return indented(registry.Server{
		Schema: model.CurrentSchemaURL, Name: s.Name, Description: s.Description, Version: s.Version,
		Repository: &model.Repository{URL: "https://github.com/" + s.Repository, Source: "github"},
		Packages: []model.Package{{
			RegistryType: model.RegistryTypeNPM, Identifier: s.NPMName, Version: s.Version,
			Transport: model.Transport{Type: model.TransportTypeStdio},
		}},
	})
}

func (s *scaffold) manifest() []byte {
	release := settings{HomebrewTap: path.Dir(s.Repository) + "/homebrew-tap"}
	if s.version == s.Version {
		release.VersionFiles = []string{s.versionFile}
	}
	return indented(struct {
		Name        string            `json:"name"`
		Version     string            `json:"version"`
		Description string            `json:"description"`
		MCPName     string            `json:"mcpName"`
		Private     bool              `json:"private"`
		License     string            `json:"license,omitempty"`
		Repository  map[string]string `json:"repository"`
		Settings    settings          `json:"mcpRelease"`
	}{s.NPMName, s.Version, s.Description, s.Name, true, s.License, map[string]string{"type": "git", "url": "git+https://github.com/" + s.Repository + ".git"}, release})
}

func (s *scaffold) render(name string) []byte {
	// The files have {{ }} of their own.
	parsed := template.Must(template.New(name+".tmpl").Delims("[[", "]]").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(templates, "templates/"+name+".tmpl"))
	var text strings.Builder
	if err := parsed.Execute(&text, s); err != nil {
		panic(err) // The templates are part of the program.
	}
	return []byte(text.String())
}

func (s *scaffold) advice(ctx context.Context, options InitOptions) (advice []string) {
	p := loadProject(options.Dir)
	p.check(ctx)
	for _, problem := range p.problems {
		advice = append(advice, problem.String())
	}
	if s.versionFile == "" {
		advice = append(advice, "Declare `var version = \"dev\"` in package main, and give it as the server's version. The build sets it.")
	}
	if p.server != nil && p.server.Description == "The "+s.Command+" MCP server" {
		advice = append(advice, "Say what the server does in the description of server.json and package.json.")
	}
	if p.pkg != nil && p.pkg.License == nil {
		advice = append(advice, `Add "license" to package.json.`)
	}
	if _, err := git(ctx, options.Dir, "check-ignore", distFolder+"/"+planFile); err != nil {
		advice = append(advice, "Make git ignore /dist/.")
	}
	return append(advice, "Commit, and try `solhint-mcp release build --snapshot`.")
}
