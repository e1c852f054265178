package release

import (
	"strings"
	"testing"
)

func TestBump(t *testing.T) {
	for version, want := range map[string][3]string{
		"1.2.3":      {"2.0.0", "1.3.0", "1.2.4"},
		"0.9.9":      {"1.0.0", "0.10.0", "0.9.10"},
		"2.0.0-rc.1": {"2.0.0", "2.0.0", "2.0.0"},
		"1.10.0-a-b": {"2.0.0", "1.10.0", "1.10.0"},
		"1.2.3-rc.1": {"2.0.0", "1.3.0", "1.2.3"},
	} {
		if got := [3]string{bump(version, 0), bump(version, 1), bump(version, 2)}; got != want {
			t.Errorf("%s: got %v, want %v", version, got, want)
		}
	}
}

func TestSetVersionChangesNothingElse(t *testing.T) {
	// NOW marks what must change. Every other 1.2.3 must stay.
	files := map[string]string{
		serverFile: "\uFEFF{\r\n\t\"version\" :  \"NOW\", \"description\": \"1.2.3 \\u00e9 <é>\",\r\n\t\"packages\": [{\"version\":\"NOW\"},\r\n" +
			`{"registryType": "oci", "identifier": "acme/weather:NOW"},
			{"registryType": "mcpb", "identifier": "https://github.com/a/b/releases/download/vNOW/b_NOW_linux.mcpb"}]}`,
		packageFile:         `{"dependencies": {"version": "1.2.3"}, "name": "weather", "version": "NOW", "mcpRelease": {"versionFiles": ["./src/v.go"]}}`,
		"package-lock.json": `{"version": "NOW", "packages": {"node_modules/a": {"version": "1.2.3"}, "": {"version": "NOW"}}}` + "\n",
		"src/v.go":          `var version = "NOW" // since 1.2.3`,
	}
	at := func(version string) map[string]string {
		filled := map[string]string{}
		for name, text := range files {
			filled[name] = strings.ReplaceAll(text, "NOW", version)
		}
		return filled
	}
	dir := folder(t, at("1.2.3"))
	for _, step := range [][2]string{{"minor", "1.3.0"}, {"v2.0.0-rc.1", "2.0.0-rc.1"}, {"major", "2.0.0"}} {
		change, err := SetVersion(dir, step[0])
		if err != nil || change.To != step[1] || len(change.Files) != len(files) {
			t.Fatalf("%s: got %+v, %v", step[0], change, err)
		}
		for name, want := range at(step[1]) {
			if got := readFile(t, dir, name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestSetVersionRefusesAndChangesNothing(t *testing.T) {
	for _, test := range []struct {
		target, want string
		files        map[string]string
	}{
		{"1.2", "is not a version", nil},
		{"1.2.4+build", "is not a version", nil},
		{"1.3.0-next.1", "takes the x", nil},
		{"patch", "no one version", map[string]string{packageFile: `{"name": "weather", "version": "1.0.0"}`}},
		{"patch", "package-lock.json: it is not valid JSON", map[string]string{"package-lock.json": "<<<<<<< HEAD"}},
		{"patch", "holds it 2 times", map[string]string{packageFile: `{"version": "1.2.3", "mcpRelease": {"versionFiles": ["v"]}}`, "v": `"1.2.3" "1.2.3"`}},
	} {
		dir := folder(t, test.files)
		if _, err := SetVersion(dir, test.target); err == nil || !strings.Contains(err.Error(), test.want) || readFile(t, dir, serverFile) != goodServer {
			t.Errorf("%s: got %v, want %q and no change", test.target, err, test.want)
		}
	}
}
