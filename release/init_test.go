package release

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

const emptyMain = "package main\n\nfunc main() {}\n"

func TestInitReadsTheModuleAndTheRemote(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"go.mod":              "module example.com/weather/v2\n",
		"cmd/server/main.go":  "package main\n\nimport _ \"example.com/weather/v2/info\"\n\nfunc main() {}\n",
		"cmd/migrate/main.go": emptyMain,
		"info/info.go":        "package info\n\nvar (\n\tName, Version = \"weather\", \"2.1.0\"\n)\n",
		"LICENSE":             "MIT License\n",
	})
	inGit(t, dir, "remote add origin git@github.com:Acme/Weather-MCP.git")
	if _, err := Init(t.Context(), InitOptions{Dir: dir}); err == nil || !strings.Contains(err.Error(), "./cmd/migrate, ./cmd/server") {
		t.Fatalf("with two programs: %v", err)
	}
	if _, err := Init(t.Context(), InitOptions{Dir: dir, Main: "cmd/server", Description: strings.Repeat("a", 106)}); err == nil || exists(dir+"/"+packageFile) {
		t.Fatalf("with a long description: %v", err)
	}
	_, err := Init(t.Context(), InitOptions{Dir: dir, Main: "cmd/server/"})
	must(t, err)
	for name, texts := range map[string][]string{
		serverFile:                      {`"io.github.Acme/Weather-MCP"`, `"version": "2.1.0"`},
		packageFile:                     {`"@acme/weather"`, `"MIT"`, `"info/info.go"`, `"Acme/homebrew-tap"`},
		".github/workflows/release.yml": {"GOTOOLCHAIN: " + toolchainOf(runtime.Version()) + " ", "  group: release\n"},
		".goreleaser.yaml":              {`main: "./cmd/server"`, `binary: "weather"`, "-X example.com/weather/v2/info.Version={{ .Version }}"},
	} {
		for _, text := range texts {
			if got := readFile(t, dir, name); !strings.Contains(got, text) {
				t.Errorf("%s lacks %s:\n%s", name, text, got)
			}
		}
	}
	if report, err := Check(t.Context(), CheckOptions{Dir: dir}); err != nil || len(report.Problems) > 0 {
		t.Errorf("the check finds %v, %v", report.Problems, err)
	}
}

func TestInitOverwritesNothingAndAgreesWithWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	kept := map[string]string{packageFile: `{"name": "forecast", "version": "3.0.0"}`, ".goreleaser.yml": "ours", ".gitignore": "bin"}
	writeFiles(t, dir, kept)
	writeFiles(t, dir, map[string]string{"go.mod": "module github.com/acme/weather\n", "main.go": emptyMain})
	result, err := Init(t.Context(), InitOptions{Dir: dir})
	must(t, err)
	if !slices.Contains(result.Written, serverFile) || exists(dir+"/.goreleaser.yaml") {
		t.Errorf("wrote %v", result.Written)
	}
	for name, want := range kept {
		if got := readFile(t, dir, name); got != want {
			t.Errorf("%s became %q", name, got)
		}
	}
	server, advice := readFile(t, dir, serverFile), strings.Join(result.Advice, "\n")
	if !strings.Contains(server, `"identifier": "forecast"`) || !strings.Contains(server, `"3.0.0"`) {
		t.Errorf("server.json ignores package.json:\n%s", server)
	}
	for _, want := range []string{"mcpName: error: is missing", "var version", "/dist/"} {
		if !strings.Contains(advice, want) {
			t.Errorf("the advice lacks %q:\n%s", want, advice)
		}
	}
}

func TestTheWorkflowNamesAToolchainThatCanBeDownloaded(t *testing.T) {
	for version, want := range map[string]string{
		"go1.26.8": "go1.26.8", "go1.27rc1": "go1.27rc1", "go1.26.8-X:nodwarf5": "go1.26.8", "go1.28-devel_0a1b2c3": "auto",
	} {
		if got := toolchainOf(version); got != want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}
