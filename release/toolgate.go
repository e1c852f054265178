package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// toolHistory is what a project's lock says about a release.
type toolHistory struct {
	// pinned is nil for a project that keeps no lock.
	pinned *toolset.Snapshot
	// since is the tag that changes are counted from.
	since   string
	changes toolset.Changes
}

// The positions of a version's numbers, for bump.
const (
	majorPart = iota
	minorPart
	patchPart
)

// checkToolChanges refuses a version that hides a breaking change to the tools.
// It needs only the locks, so it runs before the long build.
func (b *builder) checkToolChanges(ctx context.Context) error {
	text, err := os.ReadFile(b.path(toolset.LockFile))
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(b.options.Log, "There is no %s, so changes to the tools are not checked.\n", toolset.LockFile)
		return nil
	} else if err != nil {
		return err
	}
	if b.tools.pinned, err = toolset.Parse(string(text)); err != nil {
		b.refuse(toolset.LockFile, "", "write it again with `solhint-mcp tools pin -- COMMAND...`", "%v", err)
		return b.checkError()
	}
	version := coreOf(b.server.Version)
	released, err := b.releasedTools(ctx, version)
	if released == nil {
		return err
	}
	b.tools.changes = toolset.Compare(released, b.tools.pinned)
	breaking, lowest := b.tools.changes.With(toolset.Breaking), lowestBreakingVersion(versionOf(b.tools.since))
	switch {
	case len(breaking) == 0 || compareVersions(version, lowest) >= 0:
		return nil
	case b.options.Snapshot:
		fmt.Fprintf(b.options.Log, "The next release must be %s or later, as these changes break the tools of %s:%s\n", lowest, b.tools.since, listChanges(breaking))
		return nil
	}
	b.refuse(serverFile, "version",
		fmt.Sprintf("release it as %s or later: delete the tag %s, run `solhint-mcp release version %[1]s`, commit and tag; or undo the changes", lowest, b.plan.Tag),
		"is %s, but these changes break the tools of %s:%s", b.server.Version, b.tools.since, listChanges(breaking))
	return b.checkError()
}

// releasedTools reads the lock of the last final release before version. It is nil if there is none.
func (b *builder) releasedTools(ctx context.Context, version string) (_ *toolset.Snapshot, err error) {
	if b.options.Snapshot {
		version = bump(version, patchPart) // The manifests may still hold the version that is out.
	}
	if b.tools.since, err = previousTag(ctx, b.dir, version); err != nil {
		return nil, err
	}
	if b.tools.since == "" {
		return nil, b.checkHistoryIsWhole(ctx, version)
	}
	tag := "refs/tags/" + b.tools.since
	if listed, err := git(ctx, b.dir, "ls-tree", "--name-only", tag, "--", toolset.LockFile); err != nil {
		return nil, err
	} else if listed == "" {
		fmt.Fprintf(b.options.Log, "%s has no %s, so the tools are not compared with it.\n", b.tools.since, toolset.LockFile)
		return nil, nil
	}
	text, err := git(ctx, b.dir, "cat-file", "blob", tag+":./"+toolset.LockFile)
	if err != nil {
		return nil, err
	}
	released, err := toolset.Parse(text)
	if err != nil {
		// A tag cannot be mended, so this must not stand in the way of every later release.
		fmt.Fprintf(b.options.Log, "The tools are not compared with %s, whose %s is unusable: %v\n", b.tools.since, toolset.LockFile, err)
	}
	return released, nil
}

// checkHistoryIsWhole refuses a shallow clone where the release that it lacks could matter.
func (b *builder) checkHistoryIsWhole(ctx context.Context, version string) error {
	mayBreak := strings.HasSuffix(version, ".0.0") || strings.HasPrefix(version, "0.") && strings.HasSuffix(version, ".0")
	shallow, err := git(ctx, b.dir, "rev-parse", "--is-shallow-repository")
	if shallow == "true" && !mayBreak && !b.options.Snapshot {
		return errors.New("this clone is shallow, so the tools cannot be compared with the last release; run `git fetch --unshallow --tags`, or check out with fetch-depth: 0")
	}
	return err
}

// coreOf is a version without its prerelease and build parts. A prerelease is judged as the release that it leads to.
func coreOf(version string) string {
	if end := strings.IndexAny(version, "-+"); end >= 0 {
		return version[:end]
	}
	return version
}

func lowestBreakingVersion(released string) string {
	if strings.HasPrefix(released, "0.") {
		return bump(coreOf(released), minorPart)
	}
	return bump(coreOf(released), majorPart)
}

// checkToolLock refuses a lock that does not say what the built server offers.
func (b *builder) checkToolLock(context.Context) error {
	if b.tools.pinned == nil {
		return nil
	}
	if changes := toolset.Compare(b.tools.pinned, b.offered); len(changes) > 0 {
		b.refuse(toolset.LockFile, "", "if that is intended, run `solhint-mcp tools pin -- COMMAND...` with the command that starts the server, and commit the lock",
			"the built server differs from it:%s", listChanges(changes))
	}
	return b.checkError()
}

func listChanges(changes toolset.Changes) string {
	var list strings.Builder
	for _, change := range changes {
		list.WriteString("\n    " + change.String())
	}
	return list.String()
}

// notes is the release notes' section on the tools, or "" if they are as they were.
func (h toolHistory) notes() string {
	// With these limits the section stays well within what GitHub takes.
	const mostLines, lineSize = 50, 200
	if len(h.changes) == 0 {
		return ""
	}
	var notes strings.Builder
	fmt.Fprintf(&notes, "## Tools since %s\n\n", h.since)
	// Markdown reads an underscore within a word as itself, and names are full of them.
	withinWord := regexp.MustCompile(`([[:alnum:]])\\_([[:alnum:]])`)
	for _, impact := range toolset.Impacts() {
		changes := h.changes.With(impact)
		if len(changes) == 0 {
			continue
		}
		fmt.Fprintf(&notes, "### %s\n\n", impact.Title())
		for _, change := range changes[:min(len(changes), mostLines)] {
			fmt.Fprintf(&notes, "- %s\n", withinWord.ReplaceAllString(asMarkdown(fmt.Sprintf("%.*s", lineSize, change)), "${1}_$2"))
		}
		if len(changes) > mostLines {
			fmt.Fprintf(&notes, "- and %d more\n", len(changes)-mostLines)
		}
		notes.WriteString("\n")
	}
	return notes.String()
}

// pinTools writes the first lock of a project. A server that cannot be asked is no reason for Init to fail.
func (r *InitResult) pinTools(ctx context.Context, dir, main string) {
	p := loadProject(dir)
	if exists(p.path(toolset.LockFile)) {
		r.Kept = append(r.Kept, toolset.LockFile)
		return
	}
	offered, err := p.listToolsFromSource(ctx, main)
	if err == nil {
		err = workspace.Save(p.path(toolset.LockFile), []byte(offered.Lock("", time.Now())), 0o644)
	}
	if err != nil {
		r.Advice = append(r.Advice, fmt.Sprintf("Run `solhint-mcp tools pin -- go run %s`, with any arguments that the server needs, so that releases guard its tools. It failed here: %v", main, err))
		return
	}
	r.Written = append(r.Written, toolset.LockFile)
}

// listToolsFromSource builds the server first, so that compiling does not count against its time to answer.
func (p *project) listToolsFromSource(ctx context.Context, main string) (*toolset.Snapshot, error) {
	scratch, err := os.MkdirTemp("", "solhint-mcp-pin-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	command := []string{filepath.Join(scratch, "server.exe")} // Windows needs the extension, and no other system minds.
	if _, err := proc.Output(ctx, proc.Command{Name: "go", Args: []string{"build", "-o", command[0], main}, Dir: p.dir}); err != nil {
		return nil, err
	}
	if p.server != nil && p.pkg != nil {
		command = append(command, p.serveArgs()...)
	}
	return toolset.List(ctx, toolset.Target{Command: command, Dir: p.dir})
}
