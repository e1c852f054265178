package manifest

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"
)

// NuGet is a .NET project file. MSBuild can compute any property, and only those that are written out are read.
type NuGet struct {
	file string
	// texts holds the file, and then the Directory.Build.props that it inherits, with no comments.
	texts [2]struct{ file, text string }
}

// NuGetProjects reads every project file that may be packed, the nearest first.
func NuGetProjects(p *Project) (projects []*NuGet) {
	comments := regexp.MustCompile(`(?s)<!--.*?-->`)
	for _, file := range p.Find("*.csproj", "*.fsproj") {
		m := &NuGet{file: file}
		for i, name := range []string{file, p.Above(file, "Directory.Build.props")} {
			m.texts[i].file, m.texts[i].text = name, comments.ReplaceAllString(p.Text(name), "")
		}
		if m.isPacked() {
			projects = append(projects, m)
		}
	}
	return projects
}

func findNuGet(p *Project, listed model.Package) Manifest {
	for _, m := range NuGetProjects(p) {
		if strings.EqualFold(m.Name(), listed.Identifier) {
			return m
		}
	}
	return nil
}

// File implements Manifest.
func (m *NuGet) File() string { return m.file }

// Name is the package's identifier.
func (m *NuGet) Name() string {
	return cmp.Or(m.Get("PackageId"), m.Get("AssemblyName"), strings.TrimSuffix(path.Base(m.file), path.Ext(m.file)))
}

// property finds the file and the element that set a property, and its value.
func (m *NuGet) property(name string) (file, element, value string) {
	pattern := regexp.MustCompile(`<` + name + `>\s*([^<]*?)\s*</` + name + `>`)
	for _, source := range m.texts {
		if found := pattern.FindStringSubmatch(source.text); found != nil {
			return source.file, found[0], found[1]
		}
	}
	return "", "", ""
}

// isPacked trusts only an IsPackable that has no condition. A shared file often sets it for the tests alone.
func (m *NuGet) isPacked() bool {
	conditional := regexp.MustCompile(`(?s)<PropertyGroup\s[^>]*Condition.*?</PropertyGroup>|<Choose>.*?</Choose>`)
	always := *m
	for i, source := range m.texts {
		always.texts[i].text = conditional.ReplaceAllString(source.text, "")
	}
	return !strings.EqualFold(always.Get("IsPackable"), "false")
}

// Get is the value of a property, or "" if it is not set or is computed.
func (m *NuGet) Get(name string) string {
	if _, _, value := m.property(name); !strings.Contains(value, "$(") {
		return value
	}
	return ""
}

func (m *NuGet) version() (value, key string) {
	for _, key := range []string{"PackageVersion", "Version"} {
		if file, _, _ := m.property(key); file != "" {
			return m.Get(key), key
		}
	}
	if _, _, suffix := m.property("VersionSuffix"); suffix != "" {
		return "", "VersionPrefix"
	}
	return m.Get("VersionPrefix"), "VersionPrefix"
}

// Readme leads to the README from the project's folder. It is "" if none is named, or if its place is computed.
func (m *NuGet) Readme() string {
	name := path.Base(strings.ReplaceAll(m.Get("PackageReadmeFile"), `\`, "/"))
	if name == "." {
		return ""
	}
	// The property gives its place in the package, and an item gives its place in the repository.
	item := regexp.MustCompile(`(?i)<(?:None|Content)\s[^>]*(?:Include|Update)="((?:[^"]*[/\\)])?` + regexp.QuoteMeta(name) + `)"`)
	for _, source := range m.texts {
		if found := item.FindStringSubmatch(source.text); found != nil {
			name = strings.ReplaceAll(found[1], `\`, "/")
			if rest, ok := strings.CutPrefix(name, "$(MSBuildThisFileDirectory)"); ok {
				return path.Join(path.Dir(source.file), rest)
			}
			break
		}
	}
	if strings.Contains(name, "$(") {
		return ""
	}
	return path.Join(path.Dir(m.file), name)
}

func (m *NuGet) check(p *Project, _ *Package) {
	if file, _, _ := m.property("PackageReadmeFile"); file != "" && m.Readme() == "" {
		p.Warn(m.file, "PackageReadmeFile", "make sure that it has the line `"+Marker(p.Server.Name)+"`", "is computed, so the proof of ownership is only checked once the package is published")
		return
	}
	p.checkReadme(m, "PackageReadmeFile", m.Readme(), true)
}

func (m *NuGet) edits(p *Project, to string) []edit {
	old, key := m.version()
	file, element, value := m.property(key)
	if old == "" && holds(value, p.committed.Version) { // As in 1.2.0$(Suffix).
		old = p.committed.Version
	} else if old == "" {
		return nil
	}
	return []edit{{file, func(text string) (string, error) {
		return strings.ReplaceAll(text, element, strings.Replace(element, old, to, 1)), nil
	}}}
}
