package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// Walk lists the files under dir that keep accepts, sorted. It does not enter
// node_modules, folders that enter rejects, or linked folders. A folder that
// cannot be read does not stop the walk: the files found are returned with the error.
func (r *Root) Walk(ctx context.Context, dir string, enter, keep func(path string) bool) ([]string, error) {
	var files []string
	var failures []error
	for level := []string{dir}; len(level) > 0; {
		listings := make([][]fs.DirEntry, len(level))
		failures = append(failures, parallel.Each(ctx, len(level), func(i int) (err error) {
			listings[i], err = r.readDir(level[i])
			return err
		})...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var deeper []string
		for i, listing := range listings {
			for _, entry := range listing {
				child := path.Join(level[i], entry.Name())
				switch {
				case entry.IsDir():
					if entry.Name() != "node_modules" && enter(child) {
						deeper = append(deeper, child)
					}
				case keep(child) && !r.isLinkedFolder(child, entry):
					files = append(files, child)
				}
			}
		}
		level = deeper
	}
	slices.Sort(files)
	return files, errors.Join(failures...)
}

func (r *Root) readDir(dir string) ([]fs.DirEntry, error) {
	folder, err := r.open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, cause(err))
	}
	return entries, nil
}

func (r *Root) isLinkedFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	info, err := r.Stat(path)
	return err == nil && info.IsDir()
}

// Visible reports whether the last element of path does not start with a dot.
func Visible(name string) bool { return !strings.HasPrefix(path.Base(name), ".") }

// Find lists the files that a user means by target: a file, the files under a
// folder whose names end in extension, or the matches of a glob that do. A name
// that exists is never read as a glob. Hidden folders are searched only if the
// glob spells out a hidden name. Errors are as for Walk.
func (r *Root) Find(ctx context.Context, target, extension string) ([]string, error) {
	pattern, err := r.Rel(target)
	if err != nil {
		return nil, err
	}
	wanted := func(name string) bool { return strings.EqualFold(path.Ext(name), extension) }
	info, err := r.Stat(pattern)
	switch {
	case err == nil && info.IsDir():
		return r.Walk(ctx, pattern, Visible, wanted)
	case err == nil:
		return []string{pattern}, nil
	case errors.Is(err, ErrOutside) || !strings.ContainsAny(pattern, "*?[{"):
		return nil, err
	case !doublestar.ValidatePattern(pattern):
		return nil, fmt.Errorf("%s is not a valid glob; check its brackets and braces", target)
	case strings.Contains(filepath.ToSlash(target), "../") && strings.Contains(pattern, "../"):
		return nil, r.outside(target)
	}
	base, rest := doublestar.SplitPattern(pattern)
	if info, err := r.Stat(base); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return nil, nil
	}
	spellsHidden := strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
	anyDepth, depth := strings.Contains(rest, "**"), strings.Count(pattern, "/")
	return r.Walk(ctx, base,
		func(dir string) bool {
			return (spellsHidden || Visible(dir)) && (anyDepth || strings.Count(dir, "/") < depth)
		},
		func(name string) bool { return wanted(name) && doublestar.MatchUnvalidated(pattern, name) })
}

// Names lists what is in a folder, sorted. It is empty if the folder cannot be read.
func (r *Root) Names(dir string) []string {
	entries, _ := r.readDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	slices.Sort(names)
	return names
}
