package protobuf

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

const (
	clean       = "message Order {\n}\n"
	misnamed    = "message order_line {\n}\n"
	usesIt      = "import \"line.proto\";\nmessage Cart {\n  optional order_line line = 1;\n}\n"
	usesRenamed = "import \"line.proto\";\nmessage Cart {\n  optional OrderLine line = 1;\n}\n"
)

func TestExitCodes(t *testing.T) {
	engine := newEngine(t, map[string]string{
		"clean.proto": clean, "line.proto": misnamed, "broken.proto": "message {", "notes.txt": "",
		"utf16.proto":  "\xff\xfem\x00",
		"cr.proto":     "// Old.\rmessage a {}\r",
		"twice.proto":  "package A;\npackage B;\n",
		"deep.proto":   strings.Repeat("message A {", 1001),
		"braces.proto": strings.Repeat("// {\n/* [ */\noption (a) = \"\\\"<\";\n", 1001),
		"note.yaml":    "lint: {rules_option: {message_names_upper_camel_case: {severity: note}}}",
		"typo.yaml":    "lint: {rules: {add: [ODER]}}",
		"skip.yaml":    "lint: {files: {exclude: [line.proto]}}",
	})
	for _, test := range []struct {
		targets, config string
		code, findings  int
		says            string
	}{
		{"clean.proto notes.txt braces.proto", "", ExitClean, 0, ""},
		{"line.proto ./line.proto l*.proto", "", ExitFindings, 1, ""},
		{"line.proto", "note.yaml", ExitFindings, 1, ""},
		{"line.proto", "skip.yaml", ExitClean, 0, "skip.yaml excludes every file"},
		{"clean.proto", "typo.yaml", ExitCouldNotLint, 0, `unknown rule "ODER"`},
		{"broken.proto line.proto", "", ExitCouldNotLint, 2, "broken.proto:1:9: Syntax error"},
		{"gone.proto line.proto", "", ExitCouldNotLint, 1, "gone.proto: "},
		{"utf16.proto", "", ExitCouldNotLint, 1, "save it as UTF-8"},
		{"cr.proto", "", ExitCouldNotLint, 1, "CR alone"},
		{"twice.proto", "", ExitCouldNotLint, 1, "twice.proto:2:1: "},
		{"deep.proto", "", ExitCouldNotLint, 1, "limit of 1,000 levels"},
	} {
		report := run(t, engine, Job{Targets: strings.Fields(test.targets), ConfigPath: test.config})
		said := strings.Join(report.Failures(), "\n") + describe(report, true)
		if report.ExitCode() != test.code || lint.Count(report.Files).Findings() != test.findings || !strings.Contains(said, test.says) {
			t.Errorf("%+v: got exit code %d and\n%s", test, report.ExitCode(), said)
		}
	}
	if _, err := try(t.Context(), engine, Job{Targets: []string{"notes.txt"}}); err == nil || !strings.Contains(err.Error(), "no .proto file") {
		t.Errorf("with no .proto file: got %v", err)
	}
}

func TestPathsStayInTheRoot(t *testing.T) {
	engine, outside := newEngine(t, map[string]string{"line.proto": misnamed}), t.TempDir()
	harness.WriteFiles(t, outside, map[string]string{"cart.proto": usesIt, "a.yaml": "lint:\n"})
	link(t, filepath.Join(outside, "cart.proto"), engine.Root.Abs("cart.proto"))
	for _, job := range []Job{
		{Targets: []string{outside}},
		{Targets: []string{"cart.proto"}},
		{Targets: []string{"line.proto"}, ConfigPath: filepath.Join(outside, "a.yaml")},
	} {
		if _, err := try(t.Context(), engine, job); !errors.Is(err, workspace.ErrOutside) {
			t.Errorf("%+v: got %v", job, err)
		}
	}
	run(t, engine, Job{Targets: []string{"."}, Fix: true})
	if text, _ := os.ReadFile(filepath.Join(outside, "cart.proto")); string(text) != usesIt {
		t.Errorf("a fix wrote through a link: %s", text)
	}
}

func TestAFixWritesAllItsFilesOrNone(t *testing.T) {
	files := map[string]string{"Line.proto": misnamed, "cart.proto": strings.Replace(usesIt, "line.proto", "Line.proto", 1)}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, meddle := range map[string]func(Engine) context.Context{
		"cart.proto is read-only": func(engine Engine) context.Context {
			_ = os.Chmod(engine.Root.Abs("cart.proto"), 0o444)
			return t.Context()
		},
		"canceled": func(Engine) context.Context { return cancelled },
	} {
		engine, job := newEngine(t, files), Job{Targets: []string{"Line.proto"}, Fix: true}
		if _, err := try(meddle(engine), engine, job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if got := readProject(t, engine); !maps.Equal(got, files) {
			t.Errorf("%s: the project became %q", want, got)
		}
	}
}

func TestALinkedFileIsFixedOnce(t *testing.T) {
	engine := newEngine(t, map[string]string{"shared/Real.proto": misnamed, "cart.proto": usesIt})
	link(t, filepath.Join("shared", "Real.proto"), engine.Root.Abs("line.proto"))
	report := run(t, engine, Job{Targets: []string{"shared"}, Fix: true})
	want := map[string]string{"shared/Real.proto": "message OrderLine {\n}\n", "cart.proto": usesRenamed}
	if got := readProject(t, engine); !maps.Equal(got, want) || !strings.Contains(describe(report, false), "symbolic link") {
		t.Errorf("got %q and\n%s", got, describe(report, false))
	}
}

func TestARenameSeesTheNeighboursOfAHiddenFile(t *testing.T) {
	engine := newEngine(t, map[string]string{".api/line.proto": misnamed, ".api/v1/cart.proto": usesIt, "cart.proto": usesIt})
	run(t, engine, Job{Targets: []string{".api/line.proto"}, Fix: true})
	if got := readProject(t, engine); got[".api/v1/cart.proto"] != usesRenamed || got["cart.proto"] != usesRenamed {
		t.Errorf("got %q", got)
	}
}

func TestAFileTooLargeToReadStopsRenamesAlone(t *testing.T) {
	engine := newEngine(t, map[string]string{"line.proto": "message order_line {}\n", "huge.proto": ""})
	if err := os.Truncate(engine.Root.Abs("huge.proto"), workspace.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	report := run(t, engine, Job{Targets: []string{"line.proto"}, Fix: true})
	if text, _ := engine.Root.ReadFile("line.proto"); text != misnamed || !strings.Contains(describe(report, false), "huge.proto is larger") {
		t.Errorf("got %q and\n%s", text, describe(report, false))
	}
}

func TestLintMarksWhatASafeFixWouldMend(t *testing.T) {
	engine := newEngine(t, map[string]string{"a.proto": "message a {\n}\nservice b {\n}\n", "old.proto": misnamed, "protolint.yml": "lint: {files: {exclude: [old.proto]}}"})
	result, err := engine.Lint(t.Context(), lint.Request{Paths: []string{"a.proto", "old.proto"}})
	if err != nil || len(result.Files) != 1 || len(result.Files[0].Findings) != 2 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if findings := result.Files[0].Findings; !findings[0].Fix.External || findings[1].Fix != nil {
		t.Errorf("got %+v", findings)
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("symbolic links are not available: %v", err)
	}
}
