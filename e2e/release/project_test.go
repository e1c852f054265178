//go:build e2e && release

package release_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/release"
)

// project is a git repository that a test releases.
type project struct {
	*world
	dir string
}

// newTiny commits the tiny server as github.com/Acme/NAME, set up by `release init` alone.
func newTiny(t *testing.T, name string, initFlags ...string) project {
	p := project{newWorld(t), filepath.Join(t.TempDir(), "a café", name)}
	harness.WriteFiles(t, p.dir, map[string]string{
		"go.mod":    "module github.com/Acme/" + name + "\n\ngo 1.26\n",
		"main.go":   read(t, "testdata", "tiny", "main.go"),
		"README.md": "# " + name + "\n",
		"LICENSE":   read(t, harness.Repo("LICENSE")),
	})
	p.git(p.dir, "init")
	p.git(p.dir, "remote", "add", "origin", "https://github.com/Acme/"+name+".git")
	p.release(append([]string{"init"}, initFlags...)...).want(0, "wrote server.json")
	p.commit("Greet")
	return p
}

// newQuickTiny is newTiny for this machine's platform alone, built at version 0.1.0.
func newQuickTiny(t *testing.T, name string) project {
	p := newTiny(t, name)
	edit(t, p.dir, ".goreleaser.yaml", "[linux, darwin, windows]", "["+runtime.GOOS+"]")
	edit(t, p.dir, ".goreleaser.yaml", "[amd64, arm64]", "["+runtime.GOARCH+"]")
	p.build("0.1.0")
	return p
}

// in is the same folder as another world sees it, with its build pushed to that world's GitHub.
func (p project) in(w *world) project {
	moved := project{w, p.dir}
	moved.push()
	return moved
}

func (p project) release(args ...string) result {
	p.t.Helper()
	return p.run(p.dir, append([]string{"release"}, args...)...)
}

func (p project) publish(args ...string) result {
	p.t.Helper()
	return p.release(append([]string{"publish", "--login", "oidc"}, args...)...)
}

func (p project) commit(message string) {
	p.t.Helper()
	p.git(p.dir, "add", "--all")
	p.git(p.dir, "commit", "--allow-empty", "--message", message)
}

// tag commits the tree as a version.
func (p project) tag(version string) {
	p.t.Helper()
	p.release("version", version).want(0)
	p.commit("Release " + version)
	p.git(p.dir, "tag", "--force", "v"+version)
}

// build tags, builds and pushes a version.
func (p project) build(version string) {
	p.t.Helper()
	p.tag(version)
	p.release("build").want(0)
	p.push()
}

func (p project) plan() (plan release.Plan) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(read(p.t, p.dir, "dist", "release.json")), &plan); err != nil {
		p.t.Fatal(err)
	}
	return plan
}

func (p project) remote() *fakeRepository { return p.github.repository(p.plan().Repository) }
func (p project) tap() *fakeRepository    { return p.github.repository(p.plan().Tap) }

// push gives GitHub the commit and the tag of the build, and a tap.
func (p project) push() {
	plan := p.plan()
	p.remote().references[plan.Commit], p.remote().references["tags/"+plan.Tag] = plan.Commit, plan.Commit
	p.tap()
}

type npmListing struct {
	Tags     map[string]string `json:"dist-tags"`
	Versions map[string]struct{ Dist struct{ Integrity string } }
}

func npmListingOf(name string) (listing npmListing) {
	exchange("GET", services.npm+"/"+url.PathEscape(name), "", nil, &listing)
	return listing
}

type registryEntry struct {
	Server json.RawMessage
	Meta   map[string]struct {
		Status   string
		IsLatest bool
	} `json:"_meta"`
}

func registryEntriesOf(name string) []registryEntry {
	var reply struct{ Servers []registryEntry }
	exchange("GET", services.registry+"/v0.1/servers/"+url.PathEscape(name)+"/versions?include_deleted=true", "", nil, &reply)
	return reply.Servers
}

// state describes what every service holds of the project.
func (p project) state() []string {
	plan := p.plan()
	lines := append(p.remote().state(), p.tap().state()...)
	for _, pkg := range append(plan.Platforms, plan.Root) {
		lines = append(lines, fmt.Sprint(pkg.Name, npmListingOf(pkg.Name)))
	}
	for _, entry := range registryEntriesOf(plan.Name) {
		lines = append(lines, fmt.Sprint(string(entry.Server), entry.Meta))
	}
	return lines
}

// erase takes the project out of the storage of npm and the Registry, so that one build can be released many times.
func (p project) erase() {
	p.t.Helper()
	plan := p.plan()
	for _, pkg := range append(plan.Platforms, plan.Root) {
		if err := os.RemoveAll(filepath.Join(services.dir, "npm", pkg.Name)); err != nil {
			p.t.Fatal(err)
		}
	}
	if err := postgres("psql", services.database, "-c", "DELETE FROM servers WHERE server_name = '"+plan.Name+"'"); err != nil {
		p.t.Fatal(err)
	}
}
