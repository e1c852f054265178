//go:build e2e

// Package protobuf tests the built program on Google's .proto files.
package protobuf

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/prototest"
)

var (
	corpus = harness.Peer("google-proto-files")
	subset = []string{"google/api", "google/pubsub", "google/spanner", "google/bigtable"}
)

func lintProto(t *testing.T, dir string, args ...string) harness.Output {
	t.Helper()
	return harness.Run(t, dir, harness.Binary(), append([]string{"lint-proto"}, args...)...)
}

// recorded returns the file, line, column and rule of what protolint 0.56 finds in the subset.
func recorded(t *testing.T, allRules bool) []string {
	data, err := os.ReadFile("testdata/google-all.tsv")
	if err != nil {
		t.Fatal(err)
	}
	offByDefault := regexp.MustCompile("HAVE_COMMENT|PREPOSITIONS|ASCENDING")
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(string(data)), "\n"), func(row string) bool {
		return !allRules && offByDefault.MatchString(row)
	})
}

func expectRows(t *testing.T, want, got []string) {
	t.Helper()
	if !slices.Equal(want, got) {
		t.Errorf("\n%.3000s", diff.Diff("want", []byte(strings.Join(want, "\n")), "got", []byte(strings.Join(got, "\n"))))
	}
}

func sorted(rows []string) []string { return slices.Sorted(slices.Values(rows)) }

func TestFindingsEqualProtolints(t *testing.T) {
	for _, allRules := range []bool{false, true} {
		dir := t.TempDir()
		harness.WriteFiles(t, dir, map[string]string{"a.yaml": fmt.Sprintf("lint: {rules: {all_default: %v}}", allRules)})
		output := lintProto(t, corpus, append([]string{"-f", "json", "-c", filepath.Join(dir, "a.yaml")}, subset...)...)
		var findings []struct {
			FilePath, RuleID string
			Line, Column     int
		}
		if err := json.Unmarshal([]byte(output.Stdout), &findings); err != nil || output.Code != 1 {
			t.Fatalf("exit %d, %v: %s", output.Code, err, output.Stderr)
		}
		var got []string
		for _, f := range findings[:len(findings)-1] { // The last entry holds the totals.
			got = append(got, fmt.Sprintf("%s\t%d\t%d\t%s", f.FilePath, f.Line, f.Column, f.RuleID))
		}
		expectRows(t, sorted(recorded(t, allRules)), sorted(got))
	}
}

func TestEveryFileOfTheCorpusIsLinted(t *testing.T) {
	first := connect(t, corpus).call(t, map[string]any{"files": []string{"."}})
	if first.ExitCode != 1 || first.Totals.Files != 8051 {
		t.Errorf("got exit code %d for %d files: %s", first.ExitCode, first.Totals.Files, first.Stderr)
	}
}

func TestFixesKeepTheMeaningOfTheSubset(t *testing.T) {
	for name, test := range map[string]struct {
		spoil  func(text string) string
		unsafe bool
		// left matches every rule that may still have findings.
		left string
	}{
		"safe":   {nil, false, "MAX_LINE_LENGTH|ENUM_FIELD_NAMES_(PREFIX|ZERO)|PLURALIZED"},
		"unsafe": {nil, true, "MAX_LINE_LENGTH"},
		// With every use of some widely imported types misnamed, a fix has to find them all.
		"misnamed": {misname, false, "MAX_LINE_LENGTH|ENUM_FIELD_NAMES_(PREFIX|ZERO)|PLURALIZED"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, files := copySubset(t, test.spoil)
			compile := func() *prototest.Shape {
				shape, err := prototest.Compile(t.Context(), []string{dir, corpus}, files)
				if err != nil {
					t.Fatal(err)
				}
				return shape
			}
			before := compile()
			args := append([]string{"--fix", fmt.Sprint("--unsafe-fixes=", test.unsafe), "-f", "unix"}, subset...)
			first := lintProto(t, dir, args...)
			after := compile()
			expectRows(t, before.Wire, after.Wire)
			if !test.unsafe {
				expectRows(t, before.Public, after.Public)
			}
			mayStay := regexp.MustCompile(test.left)
			for line := range strings.Lines(first.Stdout) {
				if strings.Contains(line, "[Error") && !mayStay.MatchString(line) {
					t.Errorf("not fixed: %s", line)
				}
			}
			second := lintProto(t, dir, args...)
			if first.Code != 1 || strings.Contains(first.Stderr, "wrote 0 files") || !strings.Contains(second.Stderr, "wrote 0 files") || first.Stdout != second.Stdout {
				t.Errorf("exit %d; the first fix must write, and the second must not:\n%.2000s", first.Code, second.Stderr)
			}
			t.Log(first.Stderr[strings.LastIndex(first.Stderr, "Fixed "):])
		})
	}
}

var misname = strings.NewReplacer(
	"LabelDescriptor", "label_descriptor", "HttpRule", "http_rule", "PartialResultSet", "partial_result_set",
	"additional_bindings", "additionalBindings",
).Replace

// copySubset also takes the files that the subset imports, which use its options in turn.
func copySubset(t *testing.T, spoil func(string) string) (dir string, names []string) {
	files := map[string]string{}
	for _, folder := range slices.Concat(subset, []string{"google/iam/v1", "google/longrunning", "google/rpc", "google/type", "google/logging/type"}) {
		err := fs.WalkDir(os.DirFS(corpus), folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".proto" {
				return err
			}
			data, err := os.ReadFile(filepath.Join(corpus, path))
			if files[path], names = string(data), append(names, path); spoil != nil {
				files[path] = spoil(files[path])
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	dir = t.TempDir()
	harness.WriteFiles(t, dir, files)
	return dir, names
}
