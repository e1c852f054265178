package main

import (
	"fmt"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

// benchRelease times the offline check of this repository, beside npm merely reading one of the two manifests.
func benchRelease(string) error {
	check, err := measure(51, harness.Repo(), harness.Binary(), "release", "check")
	if err != nil {
		return err
	}
	npm, err := measure(11, harness.Repo(), "npm", "pkg", "get", "version")
	if err != nil {
		return err
	}
	fmt.Println("| `release check` | `npm pkg get version` | Ratio |\n|---|---|---|")
	fmt.Printf("| %s | %s | %.2f |\n", check, npm, check.wall.Seconds()/npm.wall.Seconds())
	return nil
}
