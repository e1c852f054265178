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

// benchSince times the hook beside a Node that starts and exits, and --since beside a plain check.
func benchSince(scratch string) error {
	library, corpus := filepath.Join(scratch, "library"), filepath.Join(scratch, "corpus")
	err := errors.Join(
		os.Setenv("SOLHINT_MCP_CACHE_DIR", filepath.Join(scratch, "cache")),
		harness.CopySolidity(library, harness.OpenZeppelin), harness.Commit(library),
		harness.CopySolidity(corpus, harness.OpenZeppelin, harness.Solady), harness.Commit(corpus),
	)
	if err != nil {
		return err
	}
	fmt.Println("| The hook, on one edited file of OpenZeppelin | Ours | Node's start-up | Ratio |\n|---|---|---|---|")
	for _, file := range []string{"finance/VestingWallet.sol", "token/ERC20/ERC20.sol", "utils/math/Math.sol"} {
		path := filepath.Join(harness.OpenZeppelin, file)
		if err := plant(filepath.Join(library, path)); err != nil {
			return err
		}
		times, err := byTurns(51, timed{library, harness.EditEvent(library, path), "avoid-tx-origin", []string{harness.Binary(), "hook"}}, timed{command: []string{"node", "-e", ""}})
		if err != nil {
			return err
		}
		printRatio(file, times)
		if _, err := harness.Git(library, "checkout", "."); err != nil {
			return err
		}
	}

	fmt.Println("\n| OpenZeppelin and Solady | check --since HEAD | check | Ratio |\n|---|---|---|---|")
	listed, err := harness.Git(corpus, "ls-files")
	if err != nil {
		return err
	}
	files, edited := strings.Split(listed, "\n"), 0
	for _, count := range []int{1, 20, len(files)} {
		for ; edited < count; edited++ {
			if err := plant(filepath.Join(corpus, files[edited])); err != nil {
				return err
			}
		}
		times, err := byTurns(15,
			timed{corpus, "", "avoid-tx-origin", []string{harness.Binary(), "check", "--since", "HEAD"}},
			timed{corpus, "", "avoid-tx-origin", []string{harness.Binary(), "check"}})
		if err != nil {
			return err
		}
		printRatio(fmt.Sprintf("%d of %d files edited", count, len(files)), times)
	}
	return nil
}

// plant adds a function with a finding to a file.
func plant(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	name := strings.NewReplacer(".sol", "", "-", "").Replace(filepath.Base(path))
	return os.WriteFile(path, fmt.Appendf(text, "\nfunction in%s%d() view returns (address) { return tx.origin; }\n", name, len(text)), 0o644)
}

// timed is a command, with its input and a part of its right output.
type timed struct {
	dir, input, says string
	command          []string
}

// byTurns gives the median times of two commands that alternate, so that a busy machine slows both alike.
func byTurns(runs int, ours, theirs timed) (medians [2]time.Duration, err error) {
	var times [2][]time.Duration
	for range runs {
		for i, t := range []timed{ours, theirs} {
			cmd := exec.Command(t.command[0], t.command[1:]...)
			cmd.Dir, cmd.Stdin = t.dir, strings.NewReader(t.input)
			start := time.Now()
			output, err := cmd.Output()
			times[i] = append(times[i], time.Since(start))
			if cmd.ProcessState == nil || !strings.Contains(string(output), t.says) {
				return medians, errors.Join(fmt.Errorf("%s did not say %q", cmd, t.says), err)
			}
		}
	}
	return [2]time.Duration{median(times[0]), median(times[1])}, nil
}

func printRatio(name string, times [2]time.Duration) {
	fmt.Printf("| %s | %.1f ms | %.1f ms | %.2f |\n", name, times[0].Seconds()*1000, times[1].Seconds()*1000, times[0].Seconds()/times[1].Seconds())
}
