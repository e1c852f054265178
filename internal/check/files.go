package check

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// selectFiles lists the project's own files under targets. Hidden folders count as its own, since agent configs live there.
func (c *Checker) selectFiles(ctx context.Context, targets []string, settings config) (workspace.Selection, error) {
	for _, target := range targets {
		if err := c.vet(target); err != nil {
			return workspace.Selection{}, err
		}
	}
	isDependency := c.dependencies()
	wanted := func(file string) bool { return c.handles(file) && !settings.ignores(file) }
	chosen, err := c.Root.Select(ctx, targets, workspace.Filter{
		Wanted: wanted, Hidden: true, Own: true,
		Skip: func(dir string) bool { return settings.ignore.Overrule(false, dir, true) || isDependency(dir) },
	})
	chosen.Unread = append(chosen.Unread, chosen.Refused...) // Those that went away after they were vetted.
	if len(chosen.Named) > 0 {
		unwanted := func(file string) bool { return !wanted(file) }
		chosen.Files, chosen.Aliases = slices.DeleteFunc(chosen.Files, unwanted), slices.DeleteFunc(chosen.Aliases, unwanted)
	}
	return chosen, err
}

// dependencies returns a test for the folders that hold other people's code. It serves one job.
func (c *Checker) dependencies() func(dir string) bool {
	var tests []func(dir string) bool
	for _, engine := range c.Engines {
		if layout, knows := engine.Engine.(lint.Layout); knows {
			tests = append(tests, layout.Dependencies())
		}
	}
	return func(dir string) bool {
		return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(dir) })
	}
}

func (c *Checker) handles(file string) bool {
	return slices.ContainsFunc(c.Engines, func(engine Engine) bool { return engine.Handles(file) })
}

// vet refuses a target that is not a file or a folder of the project.
func (c *Checker) vet(target string) error {
	switch {
	case target == "" || strings.ContainsRune(target, 0):
		return refuse(InvalidPath, "%q is not a path; give one relative to the project root", target)
	case target[0] == '-':
		return refuse(InvalidPath, "%s looks like an option; write ./%[1]s if it is a file", target)
	}
	name, err := c.Root.Rel(target)
	var info fs.FileInfo
	if err == nil {
		info, err = c.Root.Stat(name)
	}
	switch missing := workspace.IsMissing(err); {
	case errors.Is(err, workspace.ErrOutside):
		return refuse(PathOutsideProject, "%v", err)
	case missing && strings.ContainsAny(target, "*?"):
		return refuse(PathNotFound, "%s does not exist, and globs are not expanded; name files or a folder", target)
	case missing:
		return refuse(PathNotFound, "%s does not exist in %s; after deleting a file, check its folder", target, c.Root.Dir())
	case err != nil:
		return refuse(InvalidPath, "%v", err)
	case !info.IsDir() && !info.Mode().IsRegular():
		return refuse(InvalidPath, "%s is neither a regular file nor a folder", target)
	}
	return nil
}
