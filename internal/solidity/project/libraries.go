package project

import (
	"path"
	"slices"
	"strings"
)

// Libraries maps how an import may start, such as "forge-std/", to the installed folder that this stands for.
func (p Package) Libraries() map[string]string {
	m, folders := p.model, map[string]string{}
	for name := range m.manifest(p.Dir).requires {
		if dir := m.npmPackage(p.Dir, name); dir != "" {
			folders[name+"/"] = dir
		}
	}
	r := m.remapper(p.Dir)
	if r == nil {
		return folders
	}
	// Asking by name keeps the rest of node_modules from being read.
	var names []string
	for _, lent := range r.lent() {
		name, _, _ := strings.Cut(lent.prefix, "/")
		names = append(names, name)
	}
	for _, lib := range r.settings.Libs {
		if path.Base(lib) != nodeModules {
			names = append(names, m.root.Names(m.join(p.Dir, lib))...)
		}
	}
	remappings := slices.Clone(r.declared)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		remappings = append(remappings, r.detect(name)...)
	}
	for _, entry := range remappings {
		if dir := m.join(p.Dir, entry.target); entry.context == "" && m.IsDependency(dir) {
			folders[entry.prefix] = dir
		}
	}
	return folders
}
