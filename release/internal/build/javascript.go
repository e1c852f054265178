package build

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/launch"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
)

// javaScript builds and packs a package with its own package manager.
type javaScript struct{}

func (javaScript) pack(ctx context.Context, j *job, pkg *manifest.Package) (artifact.List, error) {
	source := pkg.Manifest.(*manifest.NPM)
	how := source.Install(j.Project)
	manager, folder, root := how.Manager, path.Dir(source.File()), how.Root
	if _, err := exec.LookPath(manager); err != nil {
		return nil, fmt.Errorf("the project is built with %s, which is not in PATH; install it", manager)
	}
	tree, err := j.copyTree(ctx)
	if err != nil {
		return nil, err
	}
	install, env := []string{"install"}, []string(nil)
	if how.Locked && manager == "npm" {
		install = []string{"ci"}
	} else if how.Locked {
		install = append(install, "--frozen-lockfile")
	}
	if manager == "npm" { // Its warnings about development tools would bury ours.
		env = []string{"npm_config_loglevel=error", "npm_config_audit=false", "npm_config_fund=false"}
	}
	// The version goes in after the install, which holds the manifests to the lock file.
	if err := tree.run(ctx, root, env, manager, install...); err != nil {
		return nil, err
	}
	if err := tree.stamp(); err != nil {
		return nil, err
	}
	for _, script := range j.scripts(source, manager, root) {
		if err := tree.run(ctx, script.folder, nil, manager, script.args...); err != nil {
			return nil, err
		}
	}
	tarball, err := packWith(ctx, tree, folder, manager)
	if err != nil {
		return nil, err
	}
	return j.keepTarball(pkg, tarball)
}

type script struct {
	folder string
	args   []string
}

// scripts lists what runs before the package is packed: its build, and what `npm publish` would run.
func (j *job) scripts(source *manifest.NPM, manager, root string) (scripts []script) {
	folder := path.Dir(source.File())
	if j.Settings.BuildScripts != nil {
		for _, name := range j.Settings.BuildScripts {
			scripts = append(scripts, script{folder, []string{"run", name}})
		}
		return scripts
	}
	// In a workspace, the packages that it depends on have to be built too.
	switch {
	case root != folder && manager == "pnpm":
		scripts = append(scripts, script{root, []string{"--filter", source.Name + "...", "run", "--if-present", "build"}})
	case root != folder && manifest.ParseNPM("", []byte(j.Text(root+"/package.json"))).Has("scripts.build"):
		scripts = append(scripts, script{root, []string{"run", "build"}})
	case source.Has("scripts.build"):
		scripts = append(scripts, script{folder, []string{"run", "build"}})
	}
	if source.Has("scripts.prepublishOnly") {
		scripts = append(scripts, script{folder, []string{"run", "prepublishOnly"}})
	}
	return scripts
}

func packWith(ctx context.Context, tree *tree, folder, manager string) ([]byte, error) {
	// The path is short and relative, as on Windows a package manager is a batch file that mangles spaces.
	out := filepath.Join(tree.top, "..", "packed")
	relative, err := filepath.Rel(tree.path(folder), out)
	if err = errors.Join(err, os.Mkdir(out, 0o755)); err != nil {
		return nil, err
	}
	args := []string{"pack", "--pack-destination", relative}
	switch manager {
	case "bun":
		args = []string{"pm", "pack", "--destination", relative}
	case "yarn":
		args = []string{"pack", "--filename", filepath.Join(relative, "package.tgz")}
	}
	if err := tree.run(ctx, folder, []string{"npm_config_loglevel=warn"}, manager, args...); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(out)
	if err != nil || len(files) != 1 {
		return nil, fmt.Errorf("`%s pack` left %d files where one was expected", manager, len(files))
	}
	return os.ReadFile(filepath.Join(out, files[0].Name()))
}

// keepTarball checks what was packed, and writes it to dist/ with the commit in its manifest.
func (j *job) keepTarball(pkg *manifest.Package, tarball []byte) (artifact.List, error) {
	files := map[string][]byte{}
	tarball, err := rewriteTarball(tarball, func(name string, data []byte) []byte {
		if name == "package.json" {
			data = j.stampNPM(manifest.ParseNPM(name, data).Text)
		}
		files[name] = data
		return data
	})
	if err != nil {
		return nil, fmt.Errorf("read the packed package: %w", err)
	}
	manifest.ParseNPM(pkg.Manifest.File(), files["package.json"]).CheckPacked(j.Project, pkg, files)
	if err := j.Err(); err != nil {
		return nil, err
	}
	name := strings.NewReplacer("@", "", "/", "-").Replace(pkg.Identifier) + "-" + j.Version + ".tgz"
	packed := Tarball(model.RegistryTypeNPM, npmwrap.Package{Name: pkg.Identifier, Version: j.Version, File: name, Integrity: npmwrap.Integrity(tarball)})
	return artifact.List{packed}, workspace.Save(j.Path(artifact.Folder, packed.Path), tarball, 0o644)
}

// rewriteTarball passes each file through change, by its name within the package.
func rewriteTarball(tarball []byte, change func(name string, data []byte) []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, err
	}
	var rewritten bytes.Buffer
	zipped := gzip.NewWriter(&rewritten)
	in, out := tar.NewReader(unzipped), tar.NewWriter(zipped)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			err = errors.Join(out.Close(), zipped.Close())
			return rewritten.Bytes(), err
		} else if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(in)
		if _, name, _ := strings.Cut(header.Name, "/"); header.Typeflag == tar.TypeReg {
			data = change(path.Clean(name), data)
		}
		header.Size, header.Format = int64(len(data)), tar.FormatUnknown
		if err = errors.Join(err, out.WriteHeader(header)); err != nil {
			return nil, err
		}
		_, _ = out.Write(data) // Close reports a failure.
	}
}

func (javaScript) install(ctx context.Context, j *job, packed artifact.List, dir string) (launch.Runtime, error) {
	return installTarballs(ctx, j, packed, dir, false)
}

// installTarballs leaves the packages where npx finds them in place of the published ones. The last is the one to run.
func installTarballs(ctx context.Context, j *job, packed artifact.List, dir string, offline bool) (launch.Runtime, error) {
	args := []string{"install", "--no-audit", "--no-fund", "--update-notifier=false", "--loglevel=error"}
	if offline {
		args = append(args, "--offline")
	}
	failures := []error{os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o644)}
	for _, tarball := range packed {
		data, err := os.ReadFile(j.Path(artifact.Folder, tarball.Path))
		failures, args = append(failures, err, os.WriteFile(filepath.Join(dir, tarball.Name), data, 0o644)), append(args, "./"+tarball.Name)
	}
	if err := errors.Join(failures...); err != nil {
		return launch.Runtime{}, err
	}
	root := packed[len(packed)-1]
	runtime := launch.NPX(root.Package, root.Version)
	runtime.Dir = dir
	_, err := proc.Output(ctx, proc.Command{Name: "npm", Args: args, Dir: dir})
	return runtime, err
}
