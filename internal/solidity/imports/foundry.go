package imports

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// foundry is what a folder's foundry.toml and remappings.txt say about imports.
type foundry struct {
	dir string
	// remappings are sorted as the compiler prefers them: longest context, then longest prefix.
	remappings []remapping
	libraries  []string
	problems   []string
}

// remapping is "context:prefix=target". Its context and target are relative to the root.
type remapping struct{ context, prefix, target string }

// loadFoundry returns nil for a folder that has neither file.
func loadFoundry(root *workspace.Snapshot, dir string) *foundry {
	f := &foundry{dir: dir}
	if !f.read(root, dir, 0) {
		return nil
	}
	slices.SortStableFunc(f.remappings, func(a, b remapping) int {
		return cmp.Or(len(b.context)-len(a.context), len(b.prefix)-len(a.prefix))
	})
	return f
}

// maxLibraryDepth bounds the descent into libraries of libraries, whose remappings Foundry also applies.
const maxLibraryDepth = 3

func (f *foundry) read(root *workspace.Snapshot, dir string, depth int) bool {
	listed, listErr := root.ReadText(path.Join(dir, "remappings.txt"))
	settings, settingsErr := root.ReadText(path.Join(dir, "foundry.toml"))
	if listErr != nil && settingsErr != nil {
		return false
	}
	var parsed struct {
		Profile map[string]struct{ Remappings, Libs []string }
	}
	if err := toml.Unmarshal([]byte(settings), &parsed); err != nil && depth == 0 {
		f.problems = append(f.problems, fmt.Sprintf("the remappings in %s were not used: %v; correct its syntax", path.Join(dir, "foundry.toml"), err))
	}
	lines, libraries := strings.Split(listed, "\n"), []string{"lib"}
	for _, name := range slices.Sorted(maps.Keys(parsed.Profile)) {
		lines, libraries = append(lines, parsed.Profile[name].Remappings...), append(libraries, parsed.Profile[name].Libs...)
	}
	for _, line := range lines {
		f.addRemapping(root, dir, strings.TrimSpace(line))
	}
	slices.Sort(libraries)
	for _, library := range slices.Compact(libraries) {
		library = root.Locate(dir, library)
		f.libraries = append(f.libraries, library)
		if depth < maxLibraryDepth && path.Base(library) != "node_modules" {
			for _, name := range root.Names(library) {
				f.read(root, path.Join(library, name), depth+1)
			}
		}
	}
	return true
}

func (f *foundry) addRemapping(root *workspace.Snapshot, dir, line string) {
	prefix, target, ok := strings.Cut(line, "=")
	if !ok || prefix == "" || line[0] == '#' {
		return
	}
	entry := remapping{prefix: prefix, target: root.Locate(dir, target)}
	if context, rest, hasContext := strings.Cut(prefix, ":"); hasContext && !strings.HasPrefix(rest, "//") {
		entry.prefix = rest
		if context != "" {
			entry.context = root.Locate(dir, context)
		}
	}
	// Foundry supplies a slash that only one side has.
	if strings.HasSuffix(target, "/") || strings.HasSuffix(entry.prefix, "/") {
		entry.target += "/"
	}
	f.remappings = append(f.remappings, entry)
}

func (f *foundry) candidates(from, target string) []string {
	if f == nil {
		return nil
	}
	var paths []string
	for _, entry := range f.remappings {
		if rest, ok := strings.CutPrefix(target, entry.prefix); ok && strings.HasPrefix(from, entry.context) {
			paths = append(paths, path.Clean(entry.target+rest))
		}
	}
	// With no remapping, Foundry maps each library's name to its sources.
	name, rest, _ := strings.Cut(target, "/")
	for _, library := range f.libraries {
		for _, sources := range [...]string{"src", "contracts", "."} {
			paths = append(paths, path.Join(library, name, sources, rest))
		}
	}
	return append(paths, path.Join(f.dir, target))
}
