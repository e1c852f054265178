// Package project knows a Solidity project as its build tools do: which files are
// sources, tests, scripts and dependencies, which file an import names, and which
// compiler is asked for. It reads the configs of Foundry and Hardhat, and runs neither.
//
// Paths are relative to the root, with forward slashes. Those outside it start with "../".
package project

import (
	"path"
	"slices"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Model is a project during one run. It reads each thing once, when a question first
// needs it, so a new run needs a new Model. It is safe for concurrent use.
type Model struct {
	root *workspace.Snapshot
	// ancestors lists the root and the folders above it.
	ancestors []string
	// profile is the Foundry profile in force.
	profile string

	kinds      memo[kind]
	identities memo[string]
	// The rest are keyed by folder.
	foundries  memo[*foundry]
	hardhats   memo[*hardhat]
	manifests  memo[*manifest]
	installed  memo[string]
	submodules memo[[]string]
	gitignores memo[workspace.Ignore]
	remappers  memo[*remapper]
	vendored   memo[string]
	filled     memo[bool]
	packages   memo[Package]

	mu       sync.Mutex
	problems []string
}

// Open looks wherever root may: give it a trusted root to let imports leave the project.
func Open(root *workspace.Snapshot) *Model {
	return &Model{root: root, ancestors: root.Ancestors(), profile: workspace.Getenv("FOUNDRY_PROFILE")}
}

// Problems says which of the settings that were needed so far could not be read.
func (m *Model) Problems() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(m.problems)))
}

// complain leaves out what is wrong in a dependency, which the user cannot mend.
func (m *Model) complain(dir, problem string) {
	if m.IsDependency(dir) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.problems = append(m.problems, problem)
}

// Package is a folder that is built on its own: one with a foundry.toml or a Hardhat
// config, or else the root. Packages can be compared with ==.
type Package struct {
	Dir   string
	model *Model
}

// Package finds the package that builds file. For a dependency, that is the package that installed it.
func (m *Model) Package(file string) Package { return m.packageAt(path.Dir(file)) }

func (m *Model) packageAt(dir string) Package {
	return m.packages.get(dir, func() Package {
		for folder := range m.upFrom(dir) {
			if !m.IsDependency(folder) && (m.foundry(folder) != nil || m.hardhat(folder) != nil) {
				return Package{folder, m}
			}
		}
		return Package{".", m}
	})
}

// memo computes the value of a key the first time that any goroutine asks for it.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	load, known := m.values.Load(key)
	if !known {
		load, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return load.(func() T)()
}
