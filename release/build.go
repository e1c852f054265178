package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// BuildOptions configure Build.
type BuildOptions struct {
	Dir string
	// Snapshot builds the tree as it is, with no tag. The result cannot be published.
	Snapshot bool
	// FromDist takes the dist/ that GoReleaser has made already.
	FromDist bool
	// Log receives progress. It may be nil.
	Log io.Writer
}

// builder is one run of Build.
type builder struct {
	*project
	options BuildOptions
	plan    *Plan
	output  *output
	// binaries holds the program for each platform, and command is the name that users run it by.
	binaries []artifact
	command  string
	// offered is what the built server answered.
	offered *toolset.Snapshot
	tools   toolHistory
}

// Build checks a project, builds it with GoReleaser, tries the built server, and
// leaves in dist/ every file of the release with the plan that lists them.
// Problems in the manifests come back as a *CheckError.
func Build(ctx context.Context, options BuildOptions) (*Plan, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	options.Log = orDiscard(options.Log)
	b := &builder{project: loadProject(dir), options: options}
	for _, stage := range []func(context.Context) error{
		b.checkManifests,
		b.startPlan,
		b.checkToolChanges,
		b.compile,
		b.handshake,
		b.checkToolLock,
		b.listAssets,
		b.packNPM,
		b.packBundles,
		b.writeFormula,
		b.writeNotes,
		b.writePlan,
	} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	return b.plan, nil
}

func (b *builder) checkManifests(ctx context.Context) error {
	b.check(ctx)
	if !b.options.Snapshot {
		b.checkTag(ctx)
	}
	if b.checkError() == nil {
		if _, listed := b.npmPackage(); !listed {
			b.refuse(serverFile, "packages", fmt.Sprintf("add one with the registryType \"npm\" and the identifier %q", b.pkg.Name), "lists no npm package")
		}
		if b.repository() == "" {
			b.refuse(serverFile, "repository", `set it to {"url": "https://github.com/OWNER/NAME", "source": "github"}`, "names no GitHub repository to hold the release")
		}
	}
	if err := b.checkError(); err != nil {
		return err
	}
	for _, warning := range b.problems {
		fmt.Fprintln(b.options.Log, warning)
	}
	return nil
}

func (b *builder) startPlan(ctx context.Context) error {
	// Whatever happens next, the plan of an earlier build must not be published.
	if err := os.Remove(b.path(distFolder, planFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	commit, err := git(ctx, b.dir, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return fmt.Errorf("a build needs a git repository with a commit: %w", err)
	}
	b.plan = &Plan{
		Format: planFormat, Name: b.server.Name, Version: b.server.Version, Tag: "v" + b.server.Version, Commit: commit,
		Snapshot: b.options.Snapshot, Repository: b.repository(), Tap: b.pkg.Settings.HomebrewTap,
	}
	if b.options.Snapshot {
		return nil
	}
	tags, err := versionTags(ctx, b.dir, "--points-at", "HEAD")
	if err != nil {
		return err
	}
	if b.plan.Tag = tagOf(b.plan.Version, tags); b.plan.Tag == "" {
		return fmt.Errorf("HEAD has no tag for this version; run `git tag v%s`, or try the build with --snapshot", b.plan.Version)
	}
	return checkClean(ctx, b.dir)
}

func (b *builder) compile(ctx context.Context) (err error) {
	if !b.options.FromDist {
		if err := runGoReleaser(ctx, b.dir, b.plan.Tag, b.options.Snapshot, b.options.Log); err != nil {
			return err
		}
	}
	if b.output, err = readOutput(b.dir); err != nil {
		return err
	}
	switch {
	case b.options.Snapshot:
		b.plan.Version = b.output.Version
	case b.output.Commit != b.plan.Commit:
		return fmt.Errorf("dist/ was built from commit %.12s, but HEAD is %.12s; build it again", b.output.Commit, b.plan.Commit)
	case b.output.Version != b.plan.Version:
		return fmt.Errorf("dist/ holds version %s, but the manifests say %s; build it again, or add --snapshot if it is one", b.output.Version, b.plan.Version)
	}
	if b.binaries, err = b.output.binaries(b.project.command()); err != nil {
		return err
	}
	b.command = cmp.Or(b.project.command(), b.binaries[0].program())
	return nil
}

func (b *builder) handshake(ctx context.Context) (err error) {
	native := slices.IndexFunc(b.binaries, func(a artifact) bool { return a.GOOS == runtime.GOOS && a.GOARCH == runtime.GOARCH })
	if native < 0 {
		return fmt.Errorf("no build runs on this machine, so none can be tried; add %s/%s to .goreleaser.yaml", runtime.GOOS, runtime.GOARCH)
	}
	command := append([]string{b.binaries[native].Path}, b.serveArgs()...)
	if b.offered, err = greet(ctx, toolset.Target{Command: command, Dir: b.dir}, b.plan.Version); err != nil {
		return fmt.Errorf("the built server: %w", err)
	}
	fmt.Fprintf(b.options.Log, "The built server answers as %s %s, with %d tools.\n", b.offered.Server.Name, b.offered.Server.Version, len(b.offered.Tools))
	return nil
}

// greet starts a server, and makes sure that it speaks MCP and has the version.
func greet(ctx context.Context, target toolset.Target, version string) (*toolset.Snapshot, error) {
	offered, err := toolset.List(ctx, target)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w\nIf it needs arguments to serve on stdio, list them as mcpRelease.serveArgs in package.json", err)
	case versionOf(offered.Server.Version) != version:
		return nil, fmt.Errorf("its handshake gives the version %q, not %q; report the variable that -X sets in the ldflags of .goreleaser.yaml", offered.Server.Version, version)
	case offered.Noise != "":
		return nil, fmt.Errorf("it prints %q on standard output, where only the protocol may go; log to standard error", offered.Noise)
	}
	return offered, nil
}

func (b *builder) listAssets(context.Context) error {
	for _, a := range b.output.artifacts {
		if !a.isAsset() {
			continue
		}
		data, err := os.ReadFile(a.Path)
		if err != nil {
			return err
		}
		path, err := filepath.Rel(b.path(distFolder), a.Path)
		if err != nil {
			return err
		}
		// GitHub would rename it, and every URL that the release gives for it would be wrong.
		if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(a.Name) {
			return fmt.Errorf("%q cannot name an asset; use only letters, digits and + - . _ in the name_template of .goreleaser.yaml", a.Name)
		}
		b.plan.Assets = append(b.plan.Assets, File{a.Name, filepath.ToSlash(path), hashOf(data)})
	}
	return nil
}

func (b *builder) writePlan(context.Context) error {
	_, err := b.write(planFile, indented(b.plan))
	return err
}

// write puts a file into dist/.
func (b *builder) write(path string, data []byte) (File, error) {
	return File{filepath.Base(path), path, hashOf(data)}, workspace.Save(b.path(distFolder, path), data, 0o644)
}
