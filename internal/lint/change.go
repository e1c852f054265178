package lint

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Change is the new text of one file, and its new name if it moves. The workspace writes it.
type Change = workspace.Change

// Rename is a name that a fix changes.
type Rename struct {
	// Kind is what has the name, such as "message". For FileKind, From and To are paths in one folder.
	Kind     string
	From, To string
	// Path is the file that declares the name.
	Path string
}

// FileKind is the Kind of a rename that moves a file.
const FileKind = "file"

// Fixed is the outcome of fixing. Its Result holds what remains, and each fix left there says why it was withheld.
type Fixed struct {
	Result
	// Counts says how many findings of each rule were fixed.
	Counts  map[string]int
	Changes []Change
	Renames []Rename
}

// Moved maps the path of each source that has moved to its new one.
func (d Draft) Moved() map[string]string {
	moved := map[string]string{}
	for _, rename := range d.Renames {
		if rename.Kind == FileKind {
			moved[rename.From] = rename.To
		}
	}
	return moved
}

// ChangesFrom lists what turns before into the draft, by path.
func (d Draft) ChangesFrom(before Sources) []Change {
	var changes []Change
	moved := d.Moved()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		change := Change{Path: name, Before: before[name], After: d.Sources[name]}
		if moved[name] != "" {
			change.NewName = path.Base(moved[name])
		}
		if change.Before != change.After || change.NewName != "" {
			changes = append(changes, change)
		}
	}
	return changes
}

// Changed lists the files that the changes write, under their new paths.
func (f Fixed) Changed() []string {
	var paths []string
	for _, change := range f.Changes {
		paths = append(paths, path.Join(path.Dir(change.Path), cmp.Or(change.NewName, path.Base(change.Path))))
	}
	return paths
}

// Sources holds the new text of each file that the changes write, under its old path.
func (f Fixed) Sources() Sources {
	sources := Sources{}
	for _, change := range f.Changes {
		sources[change.Path] = change.After
	}
	return sources
}

// After adds the fixes of earlier, on whose text those of f were made.
func (f Fixed) After(earlier Fixed) Fixed {
	counts := map[string]int{}
	maps.Copy(counts, f.Counts)
	for rule, count := range earlier.Counts {
		counts[rule] += count
	}
	f.Counts, f.Changes, f.Renames = counts, slices.Clone(f.Changes), slices.Concat(earlier.Renames, f.Renames)
	for _, first := range earlier.Changes {
		if i := slices.IndexFunc(f.Changes, func(second Change) bool { return second.Path == first.Path }); i >= 0 {
			f.Changes[i].Before = first.Before
		} else {
			f.Changes = append(f.Changes, first)
		}
	}
	return f
}
