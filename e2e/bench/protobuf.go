package main

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// benchProtobuf times lint-proto, with the default rules, beside a program that only parses the same files.
func benchProtobuf(scratch string) error {
	parser := filepath.Join(scratch, "protoparse"+filepath.Ext(harness.Binary()))
	build := exec.Command("go", "build", "-o", parser, "./e2e/bench/protoparse")
	build.Dir, build.Env = harness.Repo(), append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the parser: %w\n%s", err, output)
	}
	fmt.Println("| google-proto-files | `lint-proto` | Parsing alone | Ratio |\n|---|---|---|---|")
	for _, input := range []struct {
		name    string
		runs    int
		folders []string
	}{
		{"102 files", 31, []string{"google/api", "google/pubsub", "google/spanner", "google/bigtable"}},
		{"All 8,051 files", 3, []string{"."}},
	} {
		corpus := harness.Peer("google-proto-files")
		linting, err := measure(input.runs, corpus, harness.Binary(), append([]string{"lint-proto"}, input.folders...)...)
		if err != nil {
			return err
		}
		parsing, err := measure(input.runs, corpus, parser, input.folders...)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %.2f |\n", input.name, linting, parsing, linting.wall.Seconds()/parsing.wall.Seconds())
	}
	return nil
}
