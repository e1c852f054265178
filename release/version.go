package release

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/mod/semver"

	"github.com/solhint-mcp/solhint-mcp/internal/jsonshape"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// isVersion accepts a semantic version with all three numbers and no build suffix.
func isVersion(version string) bool { return semver.Canonical("v"+version) == "v"+version }

func isPrerelease(version string) bool { return semver.Prerelease("v"+version) != "" }

// compareVersions orders anything that is not a version first.
func compareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

// VersionChange is what SetVersion did.
type VersionChange struct {
	From, To string
	// Files lists the files that changed.
	Files []string
}

// SetVersion writes a version into every manifest in dir, and leaves the rest
// of their bytes alone. Target is a version, or major, minor or patch. Either
// all the files change or none does.
func SetVersion(dir, target string) (VersionChange, error) {
	p := loadProject(dir)
	if p.server == nil || p.pkg == nil {
		return VersionChange{}, p.checkError()
	}
	to, err := p.nextVersion(target)
	if err != nil {
		return VersionChange{}, err
	}
	root, err := workspace.Open(dir)
	if err != nil {
		return VersionChange{}, err
	}
	defer root.Close()

	result := VersionChange{From: p.pkg.Version, To: to}
	var changes []workspace.Change
	for _, file := range p.versionedFiles(to) {
		before, err := root.ReadFile(file.name)
		if errors.Is(err, fs.ErrNotExist) && file.optional {
			continue
		}
		if err != nil {
			return VersionChange{}, err
		}
		after, err := file.edit(before)
		if err != nil {
			return VersionChange{}, fmt.Errorf("nothing was changed: %s: %w", file.name, err)
		}
		if after != before {
			changes = append(changes, workspace.Change{Path: file.name, Before: before, After: after})
			result.Files = append(result.Files, file.name)
		}
	}
	return result, root.Write(changes...)
}

func (p *project) nextVersion(target string) (string, error) {
	part := slices.Index([]string{"major", "minor", "patch"}, target)
	if part < 0 {
		if !isVersion(versionOf(target)) {
			return "", fmt.Errorf("%q is not a version; give major, minor, patch, or one such as 1.2.0 or 1.2.0-rc.1", target)
		}
		return versionOf(target), registry.CheckVersion(versionOf(target))
	}
	if !isVersion(p.pkg.Version) || p.pkg.Version != p.server.Version {
		return "", fmt.Errorf("package.json has %q and server.json has %q, so there is no one version to count from; give the new one in full", p.pkg.Version, p.server.Version)
	}
	return bump(p.pkg.Version, part), nil
}

// bump raises one of a version's three numbers. As in npm, a prerelease of the
// version that this would give becomes that version.
func bump(version string, part int) string {
	core, _, prerelease := strings.Cut(version, "-")
	numbers := strings.Split(core, ".")
	if prerelease && strings.Trim(strings.Join(numbers[part+1:], ""), "0") == "" {
		return core
	}
	number, _ := strconv.Atoi(numbers[part])
	return strings.Join(append(numbers[:part], strconv.Itoa(number+1), "0", "0")[:3], ".")
}

type versionedFile struct {
	name     string
	optional bool
	edit     func(text string) (string, error)
}

func (p *project) versionedFiles(to string) []versionedFile {
	inServer := map[string]string{"version": to}
	for i, listed := range p.server.Packages {
		inServer[fmt.Sprintf("packages.%d.version", i)] = to
		if listed.RegistryType == model.RegistryTypeOCI || listed.RegistryType == model.RegistryTypeMCPB {
			// These carry the version in an image's tag or an asset's URL.
			whole := regexp.MustCompile(`([:/_-]v?)` + regexp.QuoteMeta(p.server.Version) + `(\D|$)`)
			if moved := whole.ReplaceAllString(listed.Identifier, "${1}"+to+"${2}"); p.server.Version != "" && moved != listed.Identifier {
				inServer[fmt.Sprintf("packages.%d.identifier", i)] = moved
			}
		}
	}
	inLock := replaceValues(map[string]string{"version": to, "packages..version": to})
	files := []versionedFile{
		{serverFile, false, replaceValues(inServer)},
		{packageFile, false, replaceValues(map[string]string{"version": to})},
		{"package-lock.json", true, inLock},
		{"npm-shrinkwrap.json", true, inLock},
	}
	for _, name := range p.pkg.Settings.VersionFiles {
		files = append(files, versionedFile{filepath.ToSlash(filepath.Clean(name)), false, replaceQuoted(p.pkg.Version, to)})
	}
	return files
}

// replaceValues sets those of the paths that a JSON text has.
func replaceValues(values map[string]string) func(string) (string, error) {
	return func(text string) (_ string, err error) {
		body := strings.TrimPrefix(text, jsonshape.BOM)
		mark := text[:len(text)-len(body)]
		if !gjson.Valid(body) {
			return "", errors.New("it is not valid JSON")
		}
		for path, value := range values {
			if err == nil && gjson.Get(body, path).Exists() {
				body, err = sjson.Set(body, path, value)
			}
		}
		return mark + body, err
	}
}

func replaceQuoted(from, to string) func(string) (string, error) {
	from, to = strconv.Quote(from), strconv.Quote(to)
	return func(text string) (string, error) {
		switch count := strings.Count(text, from); {
		case count == 1, count == 0 && strings.Contains(text, to):
			return strings.Replace(text, from, to, 1), nil
		default:
			return "", fmt.Errorf("it must hold %s, the version in package.json, once, and holds it %d times", from, count)
		}
	}
}
