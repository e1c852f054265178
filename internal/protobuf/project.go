package protobuf

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// project holds the files that a fix reads, each once however many links lead to it.
type project struct {
	root    *workspace.Snapshot
	sources lint.Sources
	// aliases maps the further paths of a file to its path in sources.
	aliases map[string]string
	// byLocation maps where a file really is to its path in sources.
	byLocation map[string]string
}

func newProject(root *workspace.Snapshot) *project {
	return &project{root: root, sources: lint.Sources{}, aliases: map[string]string{}, byLocation: map[string]string{}}
}

// read adds files, and returns each one's error at its index.
func (p *project) read(ctx context.Context, paths []string) []error {
	texts, locations := make([]string, len(paths)), make([]string, len(paths))
	errs := parallel.Each(ctx, len(paths), func(i int) (err error) {
		if texts[i], err = p.root.ReadFile(paths[i]); err == nil {
			locations[i] = p.root.ID(paths[i])
		}
		return err
	})
	for i, name := range paths {
		switch first, known := p.byLocation[locations[i]]; {
		case errs[i] != nil || first == name:
		case known:
			p.aliases[name] = first
		default:
			p.sources[name], p.byLocation[locations[i]] = texts[i], name
		}
	}
	return errs
}

// readTheRest adds every other file that could use a name from those already read.
// Its error means that some uses may be out of sight.
func (p *project) readTheRest(ctx context.Context, wholeRepository bool) error {
	folders := map[string]bool{}
	for name := range p.sources {
		folders[projectFolder(name)] = true
		if !strings.HasPrefix(name, "../") {
			folders["."] = true
		}
	}
	if wholeRepository {
		for _, folder := range slices.Collect(maps.Keys(folders)) {
			folders[p.root.RepositoryTop(folder)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		paths, err := p.root.Walk(ctx, folder, workspace.Visible, Engine{}.Handles)
		if err != nil {
			return err
		}
		for i, name := range paths {
			if strings.HasPrefix(name, "../") {
				paths[i] = p.rel(p.root.Abs(name)) // A walk from above the root comes back into it.
			}
		}
		paths = slices.DeleteFunc(paths, func(name string) bool {
			_, known := p.sources[name]
			return known
		})
		for _, err := range p.read(ctx, paths) {
			// A link that leads nowhere, or out of the root, is no part of the project.
			if err != nil && !errors.Is(err, workspace.ErrOutside) && !errors.Is(err, workspace.ErrBrokenLink) {
				return err
			}
		}
	}
	return nil
}

// rel undoes Root.Abs.
func (p *project) rel(absolute string) string {
	name, _ := filepath.Rel(p.root.Dir(), absolute) // Both are absolute, and on one volume.
	return filepath.ToSlash(name)
}

// projectFolder is the folder that holds the neighbours of a file: the root,
// unless a walk of the root would not come to the file.
func projectFolder(name string) string {
	folders := strings.Split(path.Dir(name), "/")
	for i, folder := range slices.Backward(folders) {
		switch {
		case folder == "..":
			return path.Join(folders[:min(i+2, len(folders))]...)
		case folder == "node_modules" || !workspace.Visible(folder):
			return path.Join(folders[:i+1]...)
		}
	}
	return "."
}

// refuseMove says why the file at from cannot be renamed to to, or returns "".
func (p *project) refuseMove(from, to string) string {
	files := p.root.Trusted()
	if !files.Exists(from) || files.IsLink(from) || slices.Contains(slices.Collect(maps.Values(p.aliases)), from) {
		return "a symbolic link is involved; rename the file and the link by hand"
	}
	// Where letter case is ignored, the new name may find the file itself.
	if files.IsLink(to) || files.Exists(to) && !workspace.SameFile(files.Abs(from), files.Abs(to)) {
		return to + " exists"
	}
	return ""
}
