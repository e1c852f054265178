package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Role says what a file is for.
type Role uint8

// The roles of files.
const (
	Source Role = iota
	Test
	Script
	Dependency
)

func (r Role) String() string { return [...]string{"source", "test", "script", "dependency"}[r] }

// Role goes by the folders that the file's package names, and then by the usual names of files and folders.
func (m *Model) Role(file string) Role {
	switch {
	case m.IsDependency(path.Dir(file)):
		return Dependency
	case strings.HasSuffix(file, ".t.sol"):
		return Test
	case strings.HasSuffix(file, ".s.sol"):
		return Script
	}
	pkg := m.Package(file)
	role, nearest, isNamed := Source, pkg.Dir, false
	for _, named := range pkg.folders() {
		// Where one folder has two roles, the first counts.
		if holds(named.dir, file) && (!isNamed || named.dir != nearest && holds(nearest, named.dir)) {
			role, nearest, isNamed = named.role, named.dir, true
		}
	}
	if role != Source {
		return role
	}
	for name := range strings.SplitSeq(m.relative(nearest, path.Dir(file)), "/") {
		switch name {
		case "test", "tests":
			return Test
		case "script", "scripts":
			return Script
		}
	}
	return Source
}

// LeavesOut reports whether the file's package has a config, and the file lies in a folder that this does not build, or is skipped.
func (m *Model) LeavesOut(file string) bool {
	pkg := m.Package(file)
	folders := pkg.folders()
	return pkg.skips(file) || len(folders) > 0 && path.Dir(file) != pkg.Dir &&
		!slices.ContainsFunc(folders, func(named namedFolder) bool { return named.isBuilt && holds(named.dir, file) })
}

// skips reports whether Foundry's skip names a file that Hardhat does not build either. In its globs, * may cross folders.
func (p Package) skips(file string) bool {
	f := p.model.foundry(p.Dir)
	if f == nil || p.model.hardhat(p.Dir) != nil && slices.ContainsFunc(p.model.hardhat(p.Dir).sources, func(dir string) bool { return holds(p.model.join(p.Dir, dir), file) }) {
		return false
	}
	name := p.model.relative(p.Dir, file)
	return slices.ContainsFunc(f.Skip, func(glob string) bool {
		flat := func(name string) string { return strings.ReplaceAll(name, "/", "\x00") }
		glob = flat(strings.ReplaceAll(strings.TrimPrefix(glob, "./"), "**/", "*"))
		return slices.ContainsFunc([]string{name, "/" + name, path.Base(name)}, func(spelt string) bool { return doublestar.MatchUnvalidated(glob, flat(spelt)) })
	})
}

// IsConfigured reports whether Foundry or Hardhat builds the package.
func (p Package) IsConfigured() bool { return len(p.folders()) > 0 }

type namedFolder struct {
	dir     string
	role    Role
	isBuilt bool
}

// folders lists what the package's configs name, sources first.
func (p Package) folders() []namedFolder {
	var folders []namedFolder
	add := func(role Role, isBuilt bool, dirs ...string) {
		for _, dir := range dirs {
			folders = append(folders, namedFolder{p.model.join(p.Dir, dir), role, isBuilt})
		}
	}
	if f := p.model.foundry(p.Dir); f != nil {
		add(Source, true, f.Src)
		add(Test, true, f.Test)
		add(Script, true, f.Script)
	}
	if h := p.model.hardhat(p.Dir); h != nil {
		add(Source, true, h.sources...)
		// Only Hardhat 3 compiles the tests, and it needs its package to be a module.
		add(Test, p.model.manifest(p.Dir).isModule, h.tests...)
	}
	slices.SortStableFunc(folders, func(a, b namedFolder) int { return int(a.role) - int(b.role) })
	return folders
}

// IsDependency reports whether a folder holds, or lies in, what a package manager
// installed. The root never does: whoever works in a dependency has chosen it.
func (m *Model) IsDependency(dir string) bool { return m.DependencyFolder(dir) != "" }

// DependencyFolder is the outermost folder of dependencies around dir, such as lib, or "".
func (m *Model) DependencyFolder(dir string) string {
	if holdsRoot(dir) || path.Dir(dir) == dir {
		return ""
	}
	return m.vendored.get(dir, func() string {
		if outer := m.DependencyFolder(path.Dir(dir)); outer != "" {
			return outer
		}
		if path.Base(dir) == nodeModules || m.isLibraryFolder(dir) || m.isInstalledByForge(dir) {
			return dir
		}
		return ""
	})
}

// isLibraryFolder reports whether some foundry.toml has its libraries in dir.
func (m *Model) isLibraryFolder(dir string) bool {
	claims := func(owner string) bool {
		f := m.foundry(owner)
		if f == nil || !slices.ContainsFunc(f.installFolders(), func(lib string) bool { return m.join(owner, lib) == dir }) {
			return false
		}
		return !slices.ContainsFunc([]string{".", f.Src, f.Test, f.Script}, func(own string) bool { return holds(dir, m.join(owner, own)) })
	}
	parent := path.Dir(dir)
	for owner := range m.upFrom(parent) {
		if claims(owner) {
			return true
		}
	}
	if name := path.Base(dir); parent != "." || name != "lib" && name != soldeerFolder {
		return false
	}
	// The packages of a monorepo may share the one at its top.
	for _, group := range m.subfolders(".") {
		if group != dir && group != nodeModules && (claims(group) || slices.ContainsFunc(m.subfolders(group), claims)) {
			return true
		}
	}
	return false
}

// isInstalledByForge knows a library in a lib folder that no config names.
func (m *Model) isInstalledByForge(dir string) bool {
	return path.Base(path.Dir(dir)) == "lib" && (m.has(dir, ".git") || m.has(dir, foundryConfig) || m.isSubmodule(dir))
}

func (m *Model) isSubmodule(dir string) bool {
	for top := range m.upFrom(path.Dir(dir)) {
		if slices.Contains(m.submodulesOf(top), dir) {
			return true
		}
	}
	return false
}

func (m *Model) submodulesOf(top string) []string {
	return m.submodules.get(top, func() (dirs []string) {
		text, _ := m.read(m.join(top, ".gitmodules"))
		for line := range strings.Lines(text) {
			if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
				dirs = append(dirs, m.join(top, strings.Trim(value, " \t\n\"")))
			}
		}
		return dirs
	})
}

// subfolders lists the visible folders in dir.
func (m *Model) subfolders(dir string) []string {
	dirs, _ := m.list(dir)
	return dirs
}

// list gives the visible folders in dir, and says whether Solidity lies directly in it.
func (m *Model) list(dir string) (dirs []string, hasSolidity bool) {
	entries, _ := m.root.ReadDir(dir) // What cannot be listed, Forge could not map either.
	for _, entry := range entries {
		name := entry.Name()
		if isDir := entry.IsDir() || !entry.Type().IsRegular() && m.kind(path.Join(dir, name)) == folder; !isDir {
			hasSolidity = hasSolidity || strings.HasSuffix(name, ".sol")
		} else if workspace.Visible(name) {
			dirs = append(dirs, m.join(dir, name))
		}
	}
	slices.Sort(dirs)
	return dirs, hasSolidity
}
