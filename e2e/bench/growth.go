package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// releasedCommit is the last release, which `lint` may not fall behind.
const releasedCommit = "9628fc9"

// shape is a project that tempts some step to take quadratic time.
type shape struct {
	name    string
	size    int
	command []string
	// lay gives the files of size n. A name "LINK -> TARGET" is a symbolic link.
	lay func(n int) map[string]string
}

const pragma = "pragma solidity ^0.8.24;\n"

// repeat joins format for each number below n, which it gets as its first argument.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// numbered adds n files. In their name and text, {i} is the file's number and {next} the one after it.
func numbered(files map[string]string, n int, name, text string) map[string]string {
	for i := range n {
		numbers := strings.NewReplacer("{i}", fmt.Sprint(i), "{next}", fmt.Sprint(i+1))
		files[numbers.Replace(name)] = numbers.Replace(text)
	}
	return files
}

var shapes = []shape{
	{"Unused imports in one file", 300, []string{"lint", "--fix"}, func(n int) map[string]string {
		files := map[string]string{"contracts/A.sol": pragma + repeat(n, "import {X%[1]d} from \"./X%[1]d.sol\";\n") + "contract A {}"}
		return numbered(files, n, "contracts/X{i}.sol", pragma+"contract X{i} {}")
	}},
	{"A chain of imports", 250, []string{"lint", "--fix"}, func(n int) map[string]string {
		files := map[string]string{"contracts/U.sol": pragma + "contract U {}", fmt.Sprintf("contracts/C%d.sol", n): fmt.Sprintf("contract C%d {}", n)}
		return numbered(files, n, "contracts/C{i}.sol", pragma+`import {C{next}} from "./C{next}.sol"; import {U} from "./U.sol"; contract C{i} { C{next} c; }`)
	}},
	{"Deep inheritance", 300, []string{"lint", "--fix"}, func(n int) map[string]string {
		files := map[string]string{
			".solhint.json":                     `{"rules": {"private-vars-leading-underscore": "warn", "avoid-sha3": "warn", "no-unused-import": "warn"}}`,
			"contracts/U.sol":                   pragma + "contract U {}",
			fmt.Sprintf("contracts/C%d.sol", n): fmt.Sprintf("contract C%d {}", n),
		}
		return numbered(files, n, "contracts/C{i}.sol",
			pragma+`import "./C{next}.sol"; import {U as U{i}} from "./U.sol"; contract C{i} is C{next} { function f{i}() private { sha3(""); } }`)
	}},
	{"A long ignore file", 200, []string{"lint"}, func(n int) map[string]string {
		files := map[string]string{".solhintignore": repeat(n, "contracts/old/X%[1]d.sol\n*.gen%[1]d.sol\n")}
		return numbered(files, n, "contracts/a/b/C{i}.sol", pragma+"contract C {}")
	}},
	{"Linked folders", 100, []string{"lint"}, func(n int) map[string]string {
		return numbered(numbered(map[string]string{}, n, "pk/d{i}/C.sol", pragma+"contract C {}"), n, "contracts/d{i} -> ../pk/d{i}", "")
	}},
	{"Unknown tools in AGENTS.md", 150, []string{"lint-config"}, func(n int) map[string]string {
		return map[string]string{
			".mcp.json":         `{"mcpServers": {"s": {"command": "x"}}}`,
			"s.tools.lock.json": "[" + repeat(n, `{"name": "get_item_%d"},`) + `{"name": "last"}]`,
			"AGENTS.md":         repeat(n, "- Use the `list_thing_%d` tool to read.\n"),
		}
	}},
	{"A chain of `import public`", 200, []string{"lint-proto", "--fix", "--unsafe-fixes", "."}, func(n int) map[string]string {
		const syntax = "syntax = \"proto3\";\n"
		files := map[string]string{fmt.Sprintf("p%d.proto", n): fmt.Sprintf("%smessage m_%d {\n}\n", syntax, n)}
		return numbered(files, n, "p{i}.proto", syntax+"import public \"p{next}.proto\";\nmessage m_{i} {\n  m_{next} next = 1;\n}\n")
	}},
}

func benchGrowth(scratch string) error {
	fmt.Println("| Shape | Command | Size | CPU time | Ten times the size | Ratio |\n|---|---|---|---|---|---|")
	for _, s := range shapes {
		small, smallErr := s.cost(scratch, s.size)
		large, largeErr := s.cost(scratch, 10*s.size)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return err
		}
		fmt.Printf("| %s | `%s` | %d | %d ms | %d ms | %.1f |\n",
			s.name, strings.Join(s.command, " "), s.size, small.Milliseconds(), large.Milliseconds(), large.Seconds()/small.Seconds())
	}
	return compareWithRelease(scratch)
}

// cost is the median of three runs, each on a new copy, since a fix uses its project up.
// It is CPU time, because a fix spends most of its wall time waiting for the disk.
func (s shape) cost(scratch string, n int) (time.Duration, error) {
	var times []time.Duration
	for range 3 {
		dir := filepath.Join(scratch, "shape")
		if err := errors.Join(os.RemoveAll(dir), harness.Lay(dir, s.lay(n))); err != nil {
			return 0, err
		}
		run, err := measure(1, dir, harness.Binary(), s.command...)
		if err != nil {
			return 0, err
		}
		times = append(times, run.cpu)
	}
	return median(times), nil
}

// compareWithRelease runs the two programs by turns, so that a busy moment costs both the same.
func compareWithRelease(scratch string) error {
	released, err := buildRelease(scratch)
	corpus := filepath.Join(scratch, "corpus")
	if err = errors.Join(err, newCorpus(corpus, []string{harness.OpenZeppelin, harness.Solady}, ".")); err != nil {
		return err
	}
	fmt.Printf("\n| `lint` on | Now | Commit %s | Ratio |\n|---|---|---|---|\n", releasedCommit)
	for _, input := range [][2]string{{"OpenZeppelin and Solady", "**/*.sol"}, {"ERC20.sol", erc20}} {
		times := map[string][]time.Duration{}
		for range 51 {
			for _, program := range []string{harness.Binary(), released} {
				run, err := measure(1, corpus, program, "lint", "--bundled-solhint", input[1])
				if err != nil {
					return err
				}
				times[program] = append(times[program], run.wall)
			}
		}
		now, then := median(times[harness.Binary()]).Seconds(), median(times[released]).Seconds()
		fmt.Printf("| %s | %.1f ms | %.1f ms | %.2f |\n", input[0], 1000*now, 1000*then, now/then)
	}
	return nil
}

func buildRelease(scratch string) (program string, err error) {
	source, program := filepath.Join(scratch, "released"), filepath.Join(scratch, filepath.Base(harness.Binary()))
	for _, args := range [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", harness.Repo(), source},
		{"git", "-C", source, "checkout", "--quiet", releasedCommit},
		{"go", "-C", source, "build", "-o", program, "./cmd/solhint-mcp"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", cmd, err, output)
		}
	}
	return program, nil
}
