package release

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/solhint-mcp/solhint-mcp/npmwrap"
)

const (
	planFile   = "release.json"
	planFormat = 1
	npmFolder  = "npm"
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
	// Repository and Tap are OWNER/NAME on GitHub. Tap may be "".
	Repository string `json:"repository"`
	Tap        string `json:"tap,omitempty"`
	// Notes is the text of the GitHub release.
	Notes string `json:"notes"`
	// Assets go to the GitHub release. One of them is the final server.json.
	Assets []File `json:"assets"`
	// Platforms and Root are the tarballs in dist/npm.
	Platforms []npmwrap.Package `json:"platformPackages"`
	Root      npmwrap.Package   `json:"rootPackage"`
	// Formula is zero if no target is one that Homebrew runs on.
	Formula File `json:"formula,omitzero"`
}

// File is a file in dist/.
type File struct {
	// Name is the name under which it is published.
	Name string `json:"name"`
	// Path leads to it from dist/, with forward slashes.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func (p *Plan) packages() []npmwrap.Package {
	return append(append([]npmwrap.Package{}, p.Platforms...), p.Root)
}

func (p *Plan) homepage() string { return "https://github.com/" + p.Repository }

// assetURL is where an asset will be once the release is public.
func (p *Plan) assetURL(name string) string {
	return p.homepage() + "/releases/download/" + url.PathEscape(p.Tag) + "/" + url.PathEscape(name)
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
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
	if json.Unmarshal(text, plan) != nil || plan.Format != planFormat {
		return nil, fmt.Errorf("dist/%s is damaged or from another version of this program; %s", planFile, cure)
	}
	unchanged := func(path, hash string, hasher func([]byte) string) error {
		if data, err := os.ReadFile(filepath.Join(dist, path)); err != nil || hasher(data) != hash {
			return fmt.Errorf("dist/%s is gone or has changed since the build; %s", path, cure)
		}
		return nil
	}
	var failures []error
	for _, file := range append([]File{plan.Formula}, plan.Assets...) {
		if file != (File{}) {
			failures = append(failures, unchanged(file.Path, file.SHA256, hashOf))
		}
	}
	for _, pkg := range plan.packages() {
		failures = append(failures, unchanged(npmFolder+"/"+pkg.File, pkg.Integrity, npmwrap.Integrity))
	}
	return plan, errors.Join(failures...)
}
