package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// Walk lists the files under dir that keep accepts, sorted. It does not enter
// node_modules, or folders that enter rejects. A link to a folder is followed if it
// leads out of a dir below the root, as in contracts/common -> ../common. A folder that
// cannot be read does not stop the walk: the files found are returned with the error.
func (r *Root) Walk(ctx context.Context, dir string, enter, keep func(path string) bool) ([]string, error) {
	var files []string
	var failures []error
	walked := []string{dir}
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
				switch isLinked := r.isLinkedFolder(child, entry); {
				case !entry.IsDir() && !isLinked:
					if keep(child) {
						files = append(files, child)
					}
				case entry.Name() == "node_modules" || !enter(child):
				case !isLinked:
					deeper = append(deeper, child)
				case dir != "." && !r.overlaps(child, walked):
					deeper, walked = append(deeper, child), append(walked, child)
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
	info, err := os.Stat(r.Abs(path))
	return err == nil && info.IsDir()
}

// overlaps reports whether dir, once links are resolved, holds or lies in one of others.
func (r *Root) overlaps(dir string, others []string) bool {
	resolved, err := filepath.EvalSymlinks(r.Abs(dir))
	return err != nil || slices.ContainsFunc(others, func(other string) bool {
		other, _ = filepath.EvalSymlinks(r.Abs(other))
		_, holds := within(resolved, other)
		_, liesIn := within(other, resolved)
		return holds || liesIn
	})
}

// Visible reports whether the last element of path does not start with a dot.
func Visible(name string) bool { return !strings.HasPrefix(path.Base(name), ".") }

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
