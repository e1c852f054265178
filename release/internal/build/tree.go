package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/git"
)

// tree is a copy of the repository to build in. There a version can be stamped with no change to the
// user's files, nothing that is ignored can end up in a package, and the project's own dist/ is not ours.
type tree struct {
	*job
	top string
}

func (j *job) copyTree(ctx context.Context) (*tree, error) {
	parent, err := os.MkdirTemp(j.scratch, "source-")
	if err != nil {
		return nil, err
	}
	t := &tree{j, filepath.Join(parent, filepath.Base(j.Top))}
	// Build scripts ask git for the commit and the tag.
	if _, err := git.Run(ctx, parent, "clone", "--quiet", "--shared", "--no-checkout", j.Top, t.top); err != nil {
		return nil, err
	}
	if _, err := git.Run(ctx, t.top, "read-tree", "HEAD"); err != nil {
		return nil, err
	}
	for _, listing := range [][]string{
		{"--cached", "--recurse-submodules"},
		{"--others", "--exclude-standard", "--exclude=node_modules", "--", ":!" + j.FromTop(artifact.Folder)},
	} {
		names, err := git.Paths(ctx, j.Top, "ls-files", listing...)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if err := copyFile(filepath.Join(j.Top, name), filepath.Join(t.top, name)); err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil // It was deleted since the commit, or is a submodule that is not checked out.
	}
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm()|0o644)
}

// path is the place in the copy of a file of the project.
func (t *tree) path(name string) string { return filepath.Join(t.top, t.FromTop(name)) }

// stamp writes a version that was given into the copy, as `release version` would.
func (t *tree) stamp() error {
	if !t.Stamped {
		return nil
	}
	rewrites, err := t.Rewrites(t.Version)
	for _, rewrite := range rewrites {
		err = errors.Join(err, os.WriteFile(t.path(rewrite.File), []byte(rewrite.After), 0o644))
	}
	return err
}

// run runs one of the project's tools in a folder of the copy, and shows what it says.
func (t *tree) run(ctx context.Context, folder string, env []string, name string, args ...string) error {
	line := name + " " + strings.Join(args, " ")
	fmt.Fprintln(t.Log, "$", line)
	result, err := proc.Run(ctx, proc.Command{Name: name, Args: args, Dir: t.path(folder), Env: env, Stderr: t.Log})
	if err == nil && result.ExitCode != 0 {
		fmt.Fprintf(t.Log, "%s", result.Stdout) // Compilers report there.
		return fmt.Errorf("`%s` failed with status %d; its reason is above. It ran in a copy of the repository that has no ignored files", line, result.ExitCode)
	}
	return err
}
