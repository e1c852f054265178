package manifest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// assignment is the pattern of a text that a module gives to a name.
func assignment(name string) string {
	return `^\x{FEFF}?` + regexp.QuoteMeta(name) + `\s*(?::[^=\n]*)?=\s*["'](?P<version>[^"'\n]*)["']`
}

// versionIn finds the group called version of a pattern, and where it starts.
func versionIn(text, pattern string) (version string, start int) {
	compiled, err := regexp.Compile("(?m)" + pattern)
	if err != nil { // Hatch's may use what only Python has.
		return "", 0
	}
	at, group := compiled.FindStringSubmatchIndex(text), 2*compiled.SubexpIndex("version")
	if at == nil || group < 0 || at[group] < 0 {
		return "", 0
	}
	return text[at[group]:at[group+1]], at[group]
}

// namedFiles lists the files in which the manifest tells the build to look for the version.
func (m *Python) namedFiles() (files []string) {
	for _, key := range []string{"tool.hatch.version.path", "tool.pdm.version.path", "tool.setuptools.dynamic.version.file"} {
		if name := m.text(key); name != "" {
			files = append(files, path.Join(path.Dir(m.file), name))
		}
	}
	return files
}

// sourcePatterns lists the ways in which the build may read the version from a file, the likeliest first.
// VERSION is as often that of a protocol, so it only counts where the manifest leads to it.
func (m *Python) sourcePatterns(file string) []string {
	if slices.Contains(m.namedFiles(), file) {
		own := cmp.Or(m.text("tool.hatch.version.pattern"), assignment("__version__"))
		return []string{own, assignment("__version__"), assignment("VERSION"), `\A\x{FEFF}?(?P<version>\d\S*)\s*\z`}
	}
	attribute := cmp.Or(m.text("tool.setuptools.dynamic.version.attr"), "__version__")
	return []string{assignment(attribute[strings.LastIndex(attribute, ".")+1:]), assignment("__version__")}
}

// isVersionedByGit reports whether the build takes a dynamic version from a tag, whatever the modules say.
func (m *Python) isVersionedByGit(p *Project) bool {
	isNamed := m.namedFiles() != nil || m.value("tool.setuptools.dynamic.version") != nil || m.text("build-system.build-backend") == "flit_core.buildapi"
	return !isNamed && regexp.MustCompile(`(?i)vcs|scm|versioning|versioneer`).MatchString(p.Text(m.file))
}

// modules lists the files that may declare the version, those that the manifest names first.
func (m *Python) modules() []string {
	var files []string
	modules := []string{strings.ReplaceAll(PythonName(m.Get("name")), "-", "_")}
	if attribute := m.text("tool.setuptools.dynamic.version.attr"); strings.Contains(attribute, ".") {
		modules[0] = strings.ReplaceAll(attribute[:strings.LastIndex(attribute, ".")], ".", "/")
	}
	// The package that is imported need not have the project's name. The commands say what it is called.
	for _, command := range slices.Sorted(maps.Keys(m.Commands())) {
		function, _ := m.Commands()[command].(string)
		if end := strings.IndexAny(function, ".:"); end > 0 && !slices.Contains(modules, function[:end]) {
			modules = append(modules, function[:end])
		}
	}
	for _, module := range modules {
		for _, stem := range []string{module, "src/" + module} {
			files = append(files, stem+".py", stem+"/__init__.py", stem+"/_version.py", stem+"/version.py", stem+"/__about__.py")
		}
	}
	for i, file := range files {
		files[i] = path.Join(path.Dir(m.file), file)
	}
	return append(m.namedFiles(), files...)
}

// versionInModules is the dynamic version that the build reads from a file, or "".
func (m *Python) versionInModules(p *Project) string {
	if !m.isDynamic("version") || m.isVersionedByGit(p) {
		return ""
	}
	for _, file := range m.modules() {
		for _, pattern := range m.sourcePatterns(file) {
			if version, _ := versionIn(p.Text(file), pattern); version != "" {
				return version
			}
		}
	}
	return ""
}
