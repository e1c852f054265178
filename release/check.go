package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/registry"
)

const cureVersion = "run `solhint-mcp release version` with the right one"

// CheckOptions configure Check.
type CheckOptions struct {
	// Dir holds server.json and package.json.
	Dir string
	// Online also asks npm and the MCP Registry about this version.
	Online bool
	Endpoints
}

// Report is the result of a check.
type Report struct {
	Name     string             `json:"name"`
	Version  string             `json:"version"`
	Problems []registry.Problem `json:"problems"`
	// Online is nil unless the services were asked.
	Online *OnlineState `json:"online,omitempty"`
}

// OK reports whether nothing worse than a warning was found.
func (r Report) OK() bool { return !registry.HasErrors(r.Problems) }

// CheckError stops a command whose check found errors.
type CheckError struct{ Report Report }

func (e *CheckError) Error() string {
	var text strings.Builder
	text.WriteString("the check failed:")
	for _, problem := range e.Report.Problems {
		text.WriteString("\n" + problem.String())
	}
	return text.String()
}

// Check finds every problem of a project's manifests. The error is for a
// service that could not be asked, and comes with the rest of the report.
func Check(ctx context.Context, options CheckOptions) (Report, error) {
	p := loadProject(options.Dir)
	p.check(ctx)
	p.checkTag(ctx)
	if !options.Online || p.server == nil || p.server.Name == "" || p.server.Version == "" {
		return p.result(nil), nil
	}
	state, err := p.checkOnline(ctx, options.Endpoints)
	return p.result(state), err
}

func (p *project) result(online *OnlineState) Report {
	report := Report{Problems: append([]registry.Problem{}, p.problems...), Online: online}
	if p.server != nil {
		report.Name, report.Version = p.server.Name, p.server.Version
	}
	return report
}

func (p *project) checkError() error {
	if report := p.result(nil); !report.OK() {
		return &CheckError{report}
	}
	return nil
}

// check adds the problems of package.json, and those between the two manifests.
func (p *project) check(ctx context.Context) {
	if p.pkg == nil {
		return
	}
	p.checkPackage()
	if p.server == nil {
		return
	}
	if p.server.Version != "" && p.pkg.Version != "" && p.server.Version != p.pkg.Version {
		p.refuse(packageFile, "version", cureVersion, "is %q, but %s has %q", p.pkg.Version, p.serverFile, p.server.Version)
	}
	p.checkNames()
	p.checkRepository(ctx)
}

func (p *project) checkPackage() {
	if p.pkg.Name != "" && !isNPMName(p.pkg.Name) {
		p.refuse(packageFile, "name", "use lower-case letters, digits, dots and hyphens, as in weather-mcp or @acme/weather", "%q is not a name that npm takes", p.pkg.Name)
	}
	if p.pkg.Version == "" {
		return
	}
	if !isVersion(p.pkg.Version) {
		p.refuse(packageFile, "version", "write it as 1.2.0 or 1.2.0-rc.1, with no v in front and no +build, which npm drops", "%q is not a version that npm keeps as it is", p.pkg.Version)
	}
	for i, name := range p.pkg.Settings.VersionFiles {
		text, err := os.ReadFile(p.path(name))
		key := fmt.Sprintf("mcpRelease.versionFiles[%d]", i)
		switch {
		case !filepath.IsLocal(name) || err != nil:
			p.refuse(packageFile, key, "name a file by its path from this folder", "%q is not a readable file of the project", name)
		case !strings.Contains(string(text), strconv.Quote(p.pkg.Version)):
			p.refuse(name, "", "correct the version in it", "does not hold %q, the version in package.json", p.pkg.Version)
		}
	}
}

func isNPMName(name string) bool {
	return regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/[a-z0-9_-]|[a-z0-9])[a-z0-9._-]*$`).MatchString(name)
}

func (p *project) checkNames() {
	first := p.firstNPMPackage()
	if _, listed := p.npmPackage(); !listed && first >= 0 && p.pkg.Name != "" {
		p.refuse(p.serverFile, fmt.Sprintf("packages[%d].identifier", first), fmt.Sprintf("set it to %q", p.pkg.Name),
			"is %q, but package.json is named %q", p.server.Packages[first].Identifier, p.pkg.Name)
	}
	cure := fmt.Sprintf("set it to %q before publishing: the Registry reads it from npm, where a version cannot be changed", p.server.Name)
	switch {
	case p.server.Name == "" || p.pkg.MCPName == p.server.Name:
	case p.pkg.MCPName == "" && first < 0: // The package is not how this server is shipped.
	case p.pkg.MCPName == "":
		p.refuse(packageFile, "mcpName", cure, "is missing")
	case strings.EqualFold(p.pkg.MCPName, p.server.Name):
		p.refuse(packageFile, "mcpName", cure, "is %q, but %s has %q: they differ in letter case", p.pkg.MCPName, p.serverFile, p.server.Name)
	default:
		p.refuse(packageFile, "mcpName", cure, "is %q, but %s has %q", p.pkg.MCPName, p.serverFile, p.server.Name)
	}
}

// checkRepository compares the owner in the server's name with the other places
// that name one. The registry package has compared it with server.json's own.
func (p *project) checkRepository(ctx context.Context) {
	owner, declared := registry.GitHubOwner(p.server.Name), npmRepository(p.pkg.Repository)
	ownerOf := func(repository string) string { return strings.Split(repository, "/")[0] }
	switch {
	case declared == "":
	case p.server.Repository == nil && owner != "" && owner != ownerOf(declared):
		p.refuse(p.serverFile, "name", fmt.Sprintf("begin it with io.github.%s/, or correct the repository; letter case counts", ownerOf(declared)),
			"is %q, but the repository in package.json belongs to %q", p.server.Name, ownerOf(declared))
	case p.repository() != "" && p.repository() != declared:
		p.refuse(packageFile, "repository", "name the same repository in both, letter case included: npm checks it against the workflow that publishes",
			"is %s, but %s has %s", declared, p.serverFile, p.repository())
	}
	if owner == "" {
		return
	}
	remote, _ := git(ctx, p.dir, "config", "--get", "remote.origin.url") // There may be none.
	if origin := githubRepository(remote); origin != "" && ownerOf(origin) != owner {
		// Where a manifest names the repository, another owner here may only mean a fork.
		severity := registry.Warning
		if p.repository() == "" || strings.EqualFold(ownerOf(origin), owner) && ownerOf(origin) != strings.ToLower(owner) {
			severity = registry.Error
		}
		p.report(severity, p.serverFile, "name", "spell the owner exactly as GitHub shows it, letter case included",
			"is %q, but the git remote belongs to %q", p.server.Name, ownerOf(origin))
	}
}

func (p *project) checkTag(ctx context.Context) {
	tags, err := versionTags(ctx, p.dir, "--points-at", "HEAD")
	switch {
	case p.server == nil || p.server.Version == "":
	case err != nil && !hasNoHead(err):
		p.report(registry.Warning, p.serverFile, "version", "mend git's complaint, and check again", "was not compared with the git tag: %v", err)
	case len(tags) > 0 && tagOf(p.server.Version, tags) == "":
		p.refuse(p.serverFile, "version", "commit the manifests with the right version, and put the tag on that commit",
			"is %q, but HEAD is tagged %s", p.server.Version, strings.Join(tags, ", "))
	}
}

// hasNoHead tells a folder without git or commits from a repository that git cannot read.
func hasNoHead(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) ||
		strings.Contains(err.Error(), "not a git repository") || strings.Contains(err.Error(), "malformed object name")
}
