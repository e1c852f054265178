// Package release takes an MCP server written in Go from a git tag to npm, a
// GitHub release, the MCP Registry and a Homebrew tap.
//
// Check finds what would go wrong before anything is published. Build decides
// everything and writes it to dist/ as a Plan. Publish carries the plan out, and
// may be run again after any failure. Verify looks at the result from outside.
package release

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/jsonshape"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/mcpb"
)

const (
	serverFile  = "server.json"
	packageFile = "package.json"
	distFolder  = "dist"
)

// Endpoints are the addresses of the services. An empty one means the public
// service, or for npm whichever registry npm is configured with.
type Endpoints struct{ Registry, NPM, GitHub string }

// packageJSON is what a release reads of package.json. A key of type any is one
// that npm allows in several forms.
type packageJSON struct {
	jsonshape.Open
	Name          string   `json:"name" minLength:"1" maxLength:"214"`
	Version       string   `json:"version" minLength:"1"`
	MCPName       string   `json:"mcpName,omitempty"`
	License       any      `json:"license,omitempty"`
	Author        any      `json:"author,omitempty"`
	Repository    any      `json:"repository,omitempty"`
	Bin           any      `json:"bin,omitempty"`
	Settings      settings `json:"mcpRelease,omitzero"`
	PublishConfig struct {
		jsonshape.Open
		Registry string `json:"registry,omitempty"`
	} `json:"publishConfig,omitzero"`
}

// settings are what neither manifest has a key for.
type settings struct {
	PlatformPrefix string `json:"platformPrefix,omitempty" pattern:"^(@[a-z0-9][a-z0-9._-]*/|(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*-)$" example:"@acme/weather-"`
	HomebrewTap    string `json:"homebrewTap,omitempty" pattern:"^[\\w.-]+/homebrew-[\\w.-]+$" example:"acme/homebrew-tap"`
	// VersionFiles are other files that hold the version in double quotes.
	VersionFiles []string `json:"versionFiles,omitempty"`
	// ServeArgs start the server for a handshake, where server.json does not say enough.
	ServeArgs []string     `json:"serveArgs,omitempty"`
	Bundle    *mcpb.Launch `json:"bundle,omitempty"`
}

// project is a folder with its manifests. A manifest that could not be read is nil.
type project struct {
	dir string
	// serverFile is the name of the server's manifest within dir.
	serverFile  string
	server      *registry.Server
	pkg         *packageJSON
	packageText []byte
	problems    []registry.Problem
}

func loadProject(dir string) *project {
	p := &project{dir: dir, serverFile: serverFile}
	p.loadServer()
	p.loadPackage()
	return p
}

func (p *project) loadServer() {
	if text, ok := p.readManifest(p.serverFile); ok {
		p.server, p.problems = registry.Parse(p.serverFile, text)
	}
}

func (p *project) loadPackage() {
	text, ok := p.readManifest(packageFile)
	if !ok {
		return
	}
	pkg := new(packageJSON)
	misfits, err := jsonshape.Decode(text, pkg)
	if err != nil {
		p.refuse(packageFile, "", "save it as plain JSON in UTF-8, with no comments or trailing commas", "%v", err)
		return
	}
	for _, misfit := range misfits {
		p.refuse(packageFile, misfit.Key, misfit.Cure, "%s", misfit.Message)
	}
	p.pkg, p.packageText = pkg, bytes.TrimPrefix(text, []byte(jsonshape.BOM))
}

func (p *project) path(elem ...string) string {
	return filepath.Join(append([]string{p.dir}, elem...)...)
}

func (p *project) readManifest(name string) ([]byte, bool) {
	text, err := os.ReadFile(p.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		p.refuse(name, "", "run this in the server's folder; for a Go server, `solhint-mcp release init` writes the file", "there is no such file")
	} else if err != nil {
		p.refuse(name, "", "make it a readable file", "%v", err)
	}
	return text, err == nil
}

func (p *project) report(severity registry.Severity, file, key, cure, format string, args ...any) {
	p.problems = append(p.problems, registry.Problem{Severity: severity, File: file, Key: key, Message: fmt.Sprintf(format, args...), Cure: cure})
}

func (p *project) refuse(file, key, cure, format string, args ...any) {
	p.report(registry.Error, file, key, cure, format, args...)
}

// firstNPMPackage is an index into the server's packages, or -1.
func (p *project) firstNPMPackage() int {
	if p.server == nil {
		return -1
	}
	return slices.IndexFunc(p.server.Packages, func(listed model.Package) bool { return listed.RegistryType == model.RegistryTypeNPM })
}

// npmPackage finds package.json's package in server.json.
func (p *project) npmPackage() (model.Package, bool) {
	for _, listed := range p.server.Packages {
		if listed.RegistryType == model.RegistryTypeNPM && listed.Identifier == p.pkg.Name {
			return listed, true
		}
	}
	return model.Package{}, false
}

// serveArgs are the arguments with which the program serves MCP on stdio.
func (p *project) serveArgs() []string {
	if p.pkg.Settings.ServeArgs != nil {
		return p.pkg.Settings.ServeArgs
	}
	listed, _ := p.npmPackage()
	return mcpb.LaunchOf(listed).DefaultArgs()
}

func (p *project) platformPrefix() string {
	return cmp.Or(p.pkg.Settings.PlatformPrefix, npmwrap.DefaultPlatformPrefix(p.pkg.Name))
}

// command is the name that package.json gives the program, or "".
func (p *project) command() string {
	if commands, _ := p.pkg.Bin.(map[string]any); len(commands) > 0 {
		return slices.Sorted(maps.Keys(commands))[0]
	}
	return ""
}

// repository is the project's OWNER/NAME on GitHub according to its manifests, or "".
func (p *project) repository() string {
	if p.server.Repository != nil {
		return githubRepository(p.server.Repository.URL)
	}
	return npmRepository(p.pkg.Repository)
}

// npmRepository returns the OWNER/NAME on GitHub in the "repository" of a package.json, or "".
func npmRepository(value any) string {
	address := textOrMember(value, "url")
	if short := regexp.MustCompile(`^(?:github:)?([\w.-]+/[\w.-]+)$`).FindStringSubmatch(address); short != nil {
		return short[1]
	}
	return githubRepository(address)
}

// textOrMember reads a value that npm allows as a string or as an object.
func textOrMember(value any, key string) string {
	if object, ok := value.(map[string]any); ok {
		value = object[key]
	}
	text, _ := value.(string)
	return text
}

// githubRepository returns the OWNER/NAME in any of git's ways to write a GitHub address, or "".
func githubRepository(address string) string {
	found := regexp.MustCompile(`(?:^|[/@.])github\.com(?::\d+)?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`).FindStringSubmatch(address)
	if found == nil {
		return ""
	}
	return found[1]
}

func orDiscard(log io.Writer) io.Writer { return cmp.Or(log, io.Discard) }
