package homebrew

import (
	"maps"
	"strings"
	"testing"
)

// Ruby loads and runs the formula in e2e/release.

func TestAFormulaReadsBack(t *testing.T) {
	ruby, err := Formula{
		Name: "my_mcp-2go", Program: "server", Version: "1.2.3", License: "MIT OR Apache-2.0", Description: "Two\n  version \"9.9.9\" #{lines}.",
		Archives: []Archive{{"linux", "arm64", "https://example.com/a", "aa"}, {"windows", "amd64", "https://example.com/b", "bb"}},
	}.Ruby()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"class MyMcp2go < Formula", `desc "Two\u{a}  version \"9.9.9\" \#{lines}"`, `bin.install "server" => "my_mcp-2go"`} {
		if !strings.Contains(ruby, want) {
			t.Errorf("the formula lacks %s:\n%s", want, ruby)
		}
	}
	version, hashes := Read(ruby)
	if version != "1.2.3" || !maps.Equal(hashes, map[string]string{"https://example.com/a": "aa"}) || strings.Contains(ruby, "on_macos") || strings.Contains(ruby, "license") {
		t.Errorf("read %s and %v from:\n%s", version, hashes, ruby)
	}
}

func TestReadFindsTheVersionOfAHandWrittenFormula(t *testing.T) {
	if version, _ := Read(`  url "https://example.com/archive/refs/tags/v2.10.0.tar.gz"`); version != "2.10.0" {
		t.Errorf("got %q", version)
	}
}

func TestANameThatCannotBeAClassIsRefused(t *testing.T) {
	if _, err := (Formula{Name: "3d-mcp"}).Ruby(); err == nil {
		t.Error("it was accepted")
	}
}
