package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/build"
)

const (
	planFile = "release.json"
	// planFormat 1 always has Root and never has Packages, and is otherwise the same.
	planFormat = 2
)

// Plan is everything that a release will publish. Build writes it to
// dist/release.json, and Publish decides nothing that it does not say.
type Plan struct {
	Format int `json:"format"`
	// Name is the server's name in the MCP Registry.
	Name     string `json:"name"`
	Version  string `json:"version"`
	Tag      string `json:"tag"`
	Commit   string `json:"commit"`
	Snapshot bool   `json:"snapshot"`
	// Repository and Tap are OWNER/NAME on GitHub. Either may be "".
	Repository string `json:"repository"`
	Tap        string `json:"tap,omitempty"`
	// Notes is the text of the GitHub release.
	Notes string `json:"notes"`
	// Assets go to the GitHub release. One of them is the final server.json.
	Assets []File `json:"assets"`
	// Platforms and Root are the tarballs of the first npm package, in dist/npm. Only a native server has Platforms.
	Platforms []npmwrap.Package `json:"platformPackages"`
	Root      npmwrap.Package   `json:"rootPackage,omitzero"`
	// Formula is zero if no target is one that Homebrew runs on.
	Formula File `json:"formula,omitzero"`
	// Packages says what becomes of every other package that server.json lists.
	Packages []Package `json:"packages,omitempty"`
}

// Package is one file of a package, or a package that the release waits for.
type Package struct {
	// Type is a registryType of server.json, or "platform" for a part of an npm package.
	Type    string `json:"type"`
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	File    File   `json:"file,omitzero"`
	// Digest is the hash by which npm or an image registry knows it.
	Digest string `json:"digest,omitempty"`
	// Awaited means that the project's own workflow publishes it.
	Awaited bool `json:"awaited,omitempty"`
}

// File is a file in dist/.
type File struct {
	// Name is the name under which it is published.
	Name string `json:"name"`
	// Path leads to it from dist/, with forward slashes.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func planOf(result *build.Result, snapshot bool) *Plan {
	plan := &Plan{
		Format: planFormat, Name: result.Name, Version: result.Version, Tag: result.Tag, Commit: result.Commit, Snapshot: snapshot,
		Repository: result.Repository, Tap: result.Tap, Notes: result.Notes, Platforms: []npmwrap.Package{},
	}
	for _, a := range result.Artifacts {
		tarball := npmwrap.Package{Name: a.Package, Version: a.Version, File: a.Name, Integrity: a.Digest}
		switch first := plan.Root.Name == ""; {
		case a.Kind == artifact.Asset:
			plan.Assets = append(plan.Assets, File(a.File))
		case a.Kind == artifact.Formula:
			plan.Formula = File(a.File)
		case a.Kind == artifact.Platform && first:
			plan.Platforms = append(plan.Platforms, tarball)
		case a.Kind == NPM && first:
			plan.Root = tarball
		default:
			plan.Packages = append(plan.Packages, Package{Type: a.Kind, Name: a.Package, Version: a.Version, File: File(a.File), Digest: a.Digest})
		}
	}
	for _, listed := range result.Awaited {
		plan.Packages = append(plan.Packages, Package{Type: listed.RegistryType, Name: listed.Identifier, Version: listed.Version, Awaited: true})
	}
	return plan
}

// artifacts is the reverse of planOf.
func (p *Plan) artifacts() (list artifact.List) {
	for _, file := range p.Assets {
		list = append(list, artifact.Artifact{Kind: artifact.Asset, File: artifact.File(file)})
	}
	for _, platform := range p.Platforms {
		list = append(list, build.Tarball(artifact.Platform, platform))
	}
	if p.Root.Name != "" {
		list = append(list, build.Tarball(NPM, p.Root))
	}
	for _, pkg := range p.Packages {
		if !pkg.Awaited {
			list = append(list, artifact.Artifact{Kind: pkg.Type, File: artifact.File(pkg.File), Package: pkg.Name, Version: pkg.Version, Digest: pkg.Digest})
		}
	}
	if p.Formula != (File{}) {
		list = append(list, artifact.Artifact{Kind: artifact.Formula, File: artifact.File(p.Formula)})
	}
	return list
}

// readPlan also makes sure that every file is as the build left it.
func readPlan(dist string) (*Plan, error) {
	const cure = "run `solhint-mcp release build`"
	text, err := os.ReadFile(filepath.Join(dist, planFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no finished build in dist/; " + cure)
	} else if err != nil {
		return nil, err
	}
	plan := new(Plan)
	if json.Unmarshal(text, plan) != nil || !slices.Contains([]int{1, planFormat}, plan.Format) {
		return nil, fmt.Errorf("dist/%s is damaged or from another version of this program; %s", planFile, cure)
	}
	var failures []error
	for _, a := range plan.artifacts() {
		data, err := os.ReadFile(filepath.Join(dist, a.Path))
		if err != nil || artifact.Hash(data) != a.SHA256 && npmwrap.Integrity(data) != a.Digest {
			failures = append(failures, fmt.Errorf("dist/%s is gone or has changed since the build; %s", a.Path, cure))
		}
	}
	return plan, errors.Join(failures...)
}
