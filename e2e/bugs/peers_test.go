//go:build e2e

// Package bugs holds the bug rules to solc, forge lint, audited code and planted bugs.
package bugs

import (
	"encoding/json"
	"net/url"
	"runtime"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type finding struct {
	file string
	line int
	rule string
}

const onlySolidity = `{"engines": {"solhint": false}}`

// newProject lays out a Foundry project in which only the solidity engine runs, unless files say otherwise.
func newProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	harness.WriteFiles(t, dir, map[string]string{"foundry.toml": "[profile.default]\n", "solhint-mcp.config.json": onlySolidity})
	harness.WriteFiles(t, dir, files)
	return dir
}

// check returns what our program finds, and the other places that those findings point at.
func check(t *testing.T, dir string) (found, related []finding) {
	t.Helper()
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int }
		}
	}
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID                      string
				Locations, RelatedLocations []location
			}
		}
	}
	out := harness.Run(t, dir, harness.Binary(), "check", "--format", "sarif")
	if err := json.Unmarshal([]byte(out.Stdout), &log); err != nil || out.Stderr != "" {
		t.Fatalf("%v: %s", err, out.Stderr)
	}
	for _, result := range log.Runs[0].Results {
		at := func(place location) finding {
			file, err := url.PathUnescape(place.PhysicalLocation.ArtifactLocation.URI)
			must(t, err)
			return finding{file, place.PhysicalLocation.Region.StartLine, result.RuleID}
		}
		found = append(found, at(result.Locations[0]))
		for _, place := range result.RelatedLocations {
			related = append(related, at(place))
		}
	}
	return found, related
}

// forgeLint returns what forge's high and medium lints find. It fails the test if solc refuses any file.
func forgeLint(t *testing.T, dir string) (found []finding) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("forge needs a compiler that is a program, and npm's is a script")
	}
	command, err := harness.ForgeLint(dir)
	must(t, err)
	out := harness.Run(t, dir, command[0], command[1:]...)
	if out.Code != 0 {
		t.Fatalf("forge lint failed:\n%.4000s", out.Stderr+out.Stdout)
	}
	for line := range strings.Lines(out.Stderr) {
		var lint struct {
			Code  struct{ Code string }
			Spans []struct {
				File string `json:"file_name"`
				Line int    `json:"line_start"`
			}
		}
		if json.Unmarshal([]byte(line), &lint) == nil && lint.Code.Code != "" && len(lint.Spans) > 0 {
			found = append(found, finding{lint.Spans[0].File, lint.Spans[0].Line, lint.Code.Code})
		}
	}
	return found
}
