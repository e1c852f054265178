package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// benchWorkers times tools that run the project's own Solhint, beside that Solhint's command line.
func benchWorkers(scratch string) error {
	dir := filepath.Join(scratch, "project")
	if err := errors.Join(newCorpus(dir, []string{harness.OpenZeppelin}, "."), harness.Link(dir, "solhint", "solhint")); err != nil {
		return err
	}
	client, err := harness.Start(context.Background(), dir, filepath.Join(scratch, "cache"))
	if err != nil {
		return err
	}
	defer client.Close()
	call := func(tool string, args map[string]any) (time.Duration, error) {
		start := time.Now()
		result, err := client.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			return 0, err
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, "and the project's Solhint") {
			return 0, fmt.Errorf("%s: %.300s", tool, text)
		}
		return time.Since(start), nil
	}
	const pattern = "@openzeppelin/**/*.sol"
	cold, coldErr := call("lint_project", map[string]any{"pattern": pattern})
	cached, cachedErr := call("lint_project", map[string]any{"pattern": pattern})
	source, readErr := os.ReadFile(filepath.Join(dir, erc20))
	if err := errors.Join(coldErr, cachedErr, readErr); err != nil {
		return err
	}
	warm := make([]time.Duration, 11)
	for i := range warm {
		source = append(source, '\n') // An edit, so that the cache cannot answer.
		if err := os.WriteFile(filepath.Join(dir, erc20), source, 0o644); err != nil {
			return err
		}
		if warm[i], err = call("lint_file", map[string]any{"filePath": erc20}); err != nil {
			return err
		}
	}
	oneFile, fileErr := measureSolhint(5, dir, erc20)
	project, projectErr := measureSolhint(1, dir, pattern)
	if err := errors.Join(fileErr, projectErr); err != nil {
		return err
	}
	fmt.Println("| Call | Through the workers | Solhint's command line | Times faster |\n|---|---|---|---|")
	row := func(name string, ours, theirs time.Duration) {
		fmt.Printf("| %s | %d ms | %d ms | %.1f |\n", name, ours.Milliseconds(), theirs.Milliseconds(), theirs.Seconds()/ours.Seconds())
	}
	row("`lint_file` on an edited ERC20.sol, warm", median(warm), oneFile.wall)
	row("`lint_project` on OpenZeppelin, cold", cold, project.wall)
	row("The same again, cached", cached, project.wall)
	return nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
