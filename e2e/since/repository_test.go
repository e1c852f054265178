//go:build e2e

// Package since_test covers what a change broke: since, the rules about upgrades, the hook, pre-commit and SARIF.
package since_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

type files = map[string]string

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "solhint-mcp-since-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	_ = os.Setenv("SOLHINT_MCP_CACHE_DIR", cache)
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR")
	_ = os.Unsetenv("GITHUB_WORKSPACE")
	m.Run()
}

// oneRule keeps Solhint to a rule that the tests can trip at will, with uint.
const oneRule = `{"rules": {"explicit-types": "warn"}}`

// repository is a project that Git keeps.
type repository struct {
	*testing.T
	dir string
}

// newFolder is a project with no repository yet.
func newFolder(t *testing.T, contents files) repository {
	t.Helper()
	r := repository{t, filepath.Join(t.TempDir(), "my projé")}
	r.write(files{".solhint.json": oneRule})
	r.write(contents)
	return r
}

// newRepository has one commit, on main.
func newRepository(t *testing.T, contents files) repository {
	t.Helper()
	r := newFolder(t, contents)
	r.commit()
	return r
}

func (r repository) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repository) in(folder string) repository { return repository{r.T, r.path(folder)} }
func (r repository) path(name string) string     { return filepath.Join(r.dir, name) }
func (r repository) write(contents files)        { harness.WriteFiles(r, r.dir, contents) }
func (r repository) commit()                     { r.must(harness.Commit(r.dir)) }
func (r repository) remove(name string)          { r.must(os.RemoveAll(r.path(name))) }

func (r repository) git(args ...string) string {
	r.Helper()
	output, err := harness.Git(r.dir, args...)
	r.must(err)
	return output
}

func (r repository) run(args ...string) harness.Output {
	r.Helper()
	return harness.Run(r, r.dir, harness.Binary(), args...)
}

type finding struct {
	file          string
	line          int
	rule, message string
}

func (f finding) String() string { return fmt.Sprintf("%s:%d %s", f.file, f.line, f.rule) }

var annotation = regexp.MustCompile(`(?m)^::\w+ file=(.*?),line=(\d+),col=\d+,title=(.*?)::(.*)`)

// check lists what a check finds. It fails the test unless the check was whole.
func (r repository) check(args ...string) (found []finding) {
	r.Helper()
	out := r.run(append([]string{"check", "--format=github"}, args...)...)
	for _, match := range annotation.FindAllStringSubmatch(out.Stdout, -1) {
		line, _ := strconv.Atoi(match[2])
		found = append(found, finding{match[1], line, match[3], match[4]})
	}
	if out.Code != min(len(found), 1) || strings.Contains(out.Stdout, "Incomplete check") {
		r.Fatalf("check %v: %+v", args, out)
	}
	return found
}

// expect compares what is new since ref with wanted, each as FILE:LINE RULE.
func (r repository) expect(ref string, wanted ...string) {
	r.Helper()
	var got []string
	for _, f := range r.check("--since", ref) {
		got = append(got, f.String())
	}
	if !slices.Equal(got, wanted) {
		r.Errorf("since %s: got %q, want %q", ref, got, wanted)
	}
}

// contract is a file whose members start on line 2.
func contract(head string, members ...string) string {
	return "pragma solidity ^0.8.20; " + head + " {\n" + strings.Join(members, "\n") + "\n}\n"
}
