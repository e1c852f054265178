package check

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// selection is the files that a request's paths stand for.
type selection struct {
	files []string
	// named lists the files that were asked for one by one, whether or not an engine will see them.
	named []string
	// unreadable holds the errors of folders that could not be listed.
	unreadable []error
}

func (c *Checker) selectFiles(ctx context.Context, targets []string, settings config) (selection, error) {
	var chosen selection
	var folders []string
	for _, target := range targets {
		name, info, err := c.resolve(target)
		switch {
		case err != nil:
			return selection{}, err
		case info.IsDir():
			folders = append(folders, name)
		default:
			chosen.named = append(chosen.named, name)
			if !settings.ignores(name) && c.handles(name) {
				chosen.files = append(chosen.files, name)
			}
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		own := ownFiles{root: c.Root, gitignores: map[string]workspace.Ignore{}}
		found, err := c.Root.Walk(ctx, folder,
			func(dir string) bool { return !settings.ignore.Overrule(false, dir, true) && own.hasFolder(dir) },
			func(file string) bool {
				return c.handles(file) && !settings.ignores(file) && !own.gitIgnores(file, false)
			})
		if ctx.Err() != nil {
			return selection{}, ctx.Err()
		} else if err != nil {
			chosen.unreadable = append(chosen.unreadable, err)
		}
		chosen.files = append(chosen.files, found...)
	}
	slices.Sort(chosen.files)
	chosen.files = slices.Compact(chosen.files)
	return chosen, nil
}

func (c *Checker) handles(file string) bool {
	return slices.ContainsFunc(c.Engines, func(engine Engine) bool { return engine.Handles(file) })
}

func (c *Checker) resolve(target string) (string, fs.FileInfo, error) {
	switch {
	case target == "" || strings.ContainsRune(target, 0):
		return "", nil, refuse(InvalidPath, "%q is not a path; give one relative to the project root", target)
	case target[0] == '-':
		return "", nil, refuse(InvalidPath, "%s looks like an option; write ./%[1]s if it is a file", target)
	}
	name, err := c.Root.Rel(target)
	var info fs.FileInfo
	if err == nil {
		info, err = c.Root.Stat(name)
	}
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case errors.Is(err, workspace.ErrOutside):
		return "", nil, refuse(PathOutsideProject, "%v", err)
	case missing && strings.ContainsAny(target, "*?"):
		return "", nil, refuse(PathNotFound, "%s does not exist, and globs are not expanded; name files or a folder", target)
	case missing:
		return "", nil, refuse(PathNotFound, "%s does not exist in %s; after deleting a file, check its folder", target, c.Root.Dir())
	case err != nil:
		return "", nil, refuse(InvalidPath, "%v", err)
	case !info.IsDir() && !info.Mode().IsRegular():
		return "", nil, refuse(InvalidPath, "%s is neither a regular file nor a folder", target)
	}
	return name, info, nil
}

// ownFiles tells a project's own files from its build output and its
// dependencies. Hidden folders count as its own, since agent configs live there.
type ownFiles struct {
	root       *workspace.Root
	gitignores map[string]workspace.Ignore
}

func (o ownFiles) hasFolder(dir string) bool {
	switch name := path.Base(dir); {
	case name == ".git" || o.gitIgnores(dir, true):
		return false
	case (name == "lib" || name == "dependencies") && o.exists(path.Join(path.Dir(dir), "foundry.toml")):
		return false // Where Forge and Soldeer install.
	}
	return !o.exists(dir + "/.git") // A submodule or another checkout.
}

func (o ownFiles) exists(name string) bool {
	_, err := o.root.Stat(name)
	return err == nil
}

// gitIgnores asks each .gitignore from the root down to name.
func (o ownFiles) gitIgnores(name string, isFolder bool) bool {
	ignored := o.gitignore(".").Overrule(false, name, isFolder)
	for i := range len(name) {
		if name[i] == '/' {
			ignored = o.gitignore(name[:i]).Overrule(ignored, name[i+1:], isFolder)
		}
	}
	return ignored
}

func (o ownFiles) gitignore(dir string) workspace.Ignore {
	ignore, read := o.gitignores[dir]
	if !read {
		text, _ := o.root.ReadFile(path.Join(dir, ".gitignore")) // Without it, more is checked and nothing less.
		ignore = workspace.ParseIgnore(text)
		o.gitignores[dir] = ignore
	}
	return ignore
}
