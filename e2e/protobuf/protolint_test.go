//go:build e2e

package protobuf

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestACommandLineForProtolintWorks(t *testing.T) {
	t.Parallel()
	const finding, off = `The message "a_b" is not UpperCamelCase`, "lint: {rules: {remove: [MESSAGE_NAMES_UPPER_CAMEL_CASE]}}"
	for line, want := range map[string]struct {
		code           int
		stdout, stderr string
	}{
		"lint proto":                                     {1, "", "[proto/a.proto:2:1] " + finding},
		"lint -v -reporter=unix proto/.":                 {1, "", "proto/a.proto:2:1: " + finding},
		"-reporter junit .":                              {1, "", `<testsuite tests="1" failures="1"`},
		"-fix .":                                         {0, "Renamed the message a_b to AB", ""},
		"lint -fix=false -f unix .":                      {1, "proto/a.proto:2:1: " + finding, ""},
		"-config_path=ci/protolint.yaml .":               {0, "", ""},
		"--config_path ci/protolint.yaml proto":          {0, "", ""},
		"lint -config_dir_path ci proto":                 {0, "", ""},
		"lint -config_dir_path proto proto":              {2, "", "the folder proto holds no config"},
		"lint ci":                                        {2, "", "no .proto file was found"},
		"lint -no-error-on-unmatched-pattern ci":         {0, "", ""},
		"lint -no-error-on-unmatched-pattern gone.proto": {0, "", ""},
		"lint -output_file out.txt gone.proto":           {2, "", "gone.proto"},
		"list":                                           {0, "\nINDENT: ", ""},
		"-v":                                             {0, "\n", ""},
		"--help":                                         {0, "--reporter FORMAT", ""},
		"lint -plugin ./mine .":                          {2, "", "protolint's -plugin is not supported"},
		"lint -auto_disable=next .":                      {2, "", "protolint's -auto_disable is not supported"},
		"lint -reporter ci-env .":                        {2, "", "ci-env, which takes a template, is not supported"},
		"lint -reporter jnuit .":                         {2, "", `did you mean "junit"?`},
		"lint -add-reporter json .":                      {2, "", "needs a file"},
		"proto":                                          {1, finding, ""},
		"version":                                        {1, "version/b.proto", ""},
	} {
		dir := newProject(t, map[string]string{"proto/a.proto": "syntax = \"proto3\";\nmessage a_b {\n}\n", "ci/protolint.yaml": off})
		if line == "version" {
			harness.WriteFiles(t, dir, map[string]string{"version/b.proto": " syntax = \"proto3\";"})
		}
		out := harness.Run(t, dir, harness.Binary(), append([]string{"lint-proto"}, strings.Fields(line)...)...)
		holds := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if out.Code != want.code || !holds(out.Stdout, want.stdout) || !holds(out.Stderr, want.stderr) {
			t.Errorf("%s: got %+v, want %+v", line, out, want)
		}
	}
}

func TestReportsGoToFiles(t *testing.T) {
	t.Parallel()
	dir := newProject(t, map[string]string{"a.proto": " syntax = \"proto3\";", "old.json": strings.Repeat("x", 5000)})
	out := harness.Run(t, dir, harness.Binary(), strings.Fields("lint-proto lint -reporter json -output_file old.json -add-reporter sarif:new/a.sarif -add-reporter plain:- .")...)
	for _, name := range []string{"old.json", "new/a.sarif"} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !json.Valid(text) || !strings.Contains(string(text), "INDENT") {
			t.Errorf("%s holds %.200s (%v)", name, text, err)
		}
	}
	if out.Code != 1 || !strings.HasPrefix(out.Stderr, "[a.proto:1:2] ") {
		t.Errorf("got %+v", out)
	}
}
