package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// SourceFolders lists where the root's configs keep its sources. It is empty unless the root has a foundry.toml.
func (m *Model) SourceFolders() []string {
	if m.foundry(".") == nil {
		return nil
	}
	var dirs []string
	for _, named := range (Package{".", m}).folders() {
		if named.role == Source && holds(".", named.dir) && m.kind(named.dir) == folder && !slices.Contains(dirs, named.dir) {
			dirs = append(dirs, named.dir)
		}
	}
	return dirs
}

// LeadsToDependencies reports whether a walk passes from the project's own code to dependencies by entering dir.
func (m *Model) LeadsToDependencies(dir string) bool {
	if outermost := m.DependencyFolder(dir); outermost != "" {
		return outermost == dir
	}
	return m.root.IsLink(dir) && m.IsDependency(m.Identity(dir))
}

// RepositoryFiles lists the Solidity files that could import the project's: all of its repository,
// apart from node_modules. If a folder cannot be read, the rest are returned with the error.
func (m *Model) RepositoryFiles(ctx context.Context) ([]string, error) {
	files, err := m.root.Walk(ctx, m.top(),
		func(dir string) bool { return path.Base(dir) != ".git" },
		func(file string) bool { return strings.EqualFold(path.Ext(file), ".sol") })
	for i, file := range files {
		files[i] = m.join(".", file)
	}
	return files, err
}

// top is that of the Git repository, or else the outermost package or workspace around the root.
func (m *Model) top() string {
	top := "."
	home, _ := workspace.Home()
	for _, dir := range m.ancestors {
		switch {
		case dir != "." && m.root.Abs(dir) == home: // A repository there is for settings, not a project.
			return top
		case m.has(dir, ".git"):
			return dir
		case m.foundry(dir) != nil || m.hardhat(dir) != nil || m.manifest(dir).hasWorkspaces || m.has(dir, "pnpm-workspace.yaml"):
			top = dir
		}
	}
	return top
}
