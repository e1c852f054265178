//go:build e2e && release

package release_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func (p project) assetStem(goos, goarch string) string {
	plan := p.plan()
	return fmt.Sprintf("%s_%s_%s_%s", filepath.Base(plan.Repository), plan.Version, goos, goarch)
}

// wantSoundFormula loads the formula in Ruby for each system, and runs its
// install and test blocks on this machine's archive. It returns the description.
func (p project) wantSoundFormula() (description string) {
	p.t.Helper()
	plan, unpacked := p.plan(), p.t.TempDir()
	formula := filepath.Join(p.dir, "dist", plan.Formula.Path)
	p.exec(p.dir, "ruby", "-wc", formula).want(0, "Syntax OK")
	p.exec(unpacked, "tar", "-xzf", filepath.Join(p.dir, "dist", p.assetStem(runtime.GOOS, runtime.GOARCH)+".tar.gz")).want(0)
	out := p.exec(unpacked, "ruby", harness.Repo("e2e", "release", "testdata", "brew.rb"), formula).want(0).Stdout
	var loaded struct {
		Desc       string
		Assertions int
		Downloads  map[string]struct{ URL, SHA256 string }
	}
	if err := json.Unmarshal([]byte(out), &loaded); err != nil || loaded.Assertions == 0 {
		p.t.Fatalf("the formula's test asserts nothing (%v): %s", err, out)
	}
	for system, target := range map[string][2]string{
		"macos arm": {"darwin", "arm64"}, "macos intel": {"darwin", "amd64"}, "linux arm": {"linux", "arm64"}, "linux intel": {"linux", "amd64"},
	} {
		archive, got := p.assetStem(target[0], target[1])+".tar.gz", loaded.Downloads[system]
		wantEqual(p.t, system, []string{got.URL, got.SHA256}, []string{
			"https://github.com/" + plan.Repository + "/releases/download/" + plan.Tag + "/" + archive,
			sha256Of([]byte(read(p.t, p.dir, "dist", archive))),
		})
	}
	return loaded.Desc
}

// unpackBundle returns the folder of a bundle, whose manifest the official validator accepts.
func (p project) unpackBundle(goos, goarch string) (dir string) {
	p.t.Helper()
	archive, err := zip.OpenReader(filepath.Join(p.dir, "dist", p.assetStem(goos, goarch)+".mcpb"))
	if err != nil {
		p.t.Fatal(err)
	}
	defer archive.Close()
	dir = p.t.TempDir()
	if err := os.CopyFS(dir, archive); err != nil {
		p.t.Fatal(err)
	}
	p.exec(dir, "node", peer("@anthropic-ai", "mcpb", "dist", "cli", "cli.js"), "validate", "manifest.json").want(0)
	programs, _ := filepath.Glob(filepath.Join(dir, "server", "*"))
	if len(programs) != 1 || strings.HasSuffix(programs[0], ".exe") != (goos == "windows") {
		p.t.Fatalf("the bundle for %s holds %q", goos, programs)
	}
	return dir
}
