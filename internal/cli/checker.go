package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/check"
	"github.com/solhint-mcp/solhint-mcp/internal/check/cache"
	"github.com/solhint-mcp/solhint-mcp/internal/check/loops"
	"github.com/solhint-mcp/solhint-mcp/internal/jsts"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// checkEngines lists every engine of the check.
func (f *engineFlags) checkEngines(root *workspace.Root, results lint.Cache, contracts *solidity.Engine) []check.Engine {
	js := jsts.New(jsts.Options{Root: root, Cache: results, Scratch: filepath.Join(stateDir(), "scratch"), NoProjectCode: f.noProjectCode})
	return []check.Engine{
		{Engine: contracts, FixWith: "fix_file, or solhint-mcp lint --fix"},
		{Engine: protobuf.Engine{Root: root}, FixWith: "lint-files with fix: true, or solhint-mcp lint-proto --fix"},
		{Engine: js.Oxlint, FixWith: "npx oxlint --fix", Timeout: 30 * time.Second},
		{Engine: js.TSC, Timeout: 120 * time.Second},
		{Engine: js.Biome, FixWith: "npx biome lint --write", Timeout: 30 * time.Second},
		{Engine: newAgentConfigEngine(root)},
	}
}

// newChecker wires up the check of root. The caller calls release when it is done.
func (f *engineFlags) newChecker(root *workspace.Root, stderr io.Writer) (checker *check.Checker, release func()) {
	checker, _, release = f.newEngines(root, stderr)
	return checker, release
}

// newEngines also returns the check's Solidity engine, so that a server's tools share its workers and cache.
func (f *engineFlags) newEngines(root *workspace.Root, stderr io.Writer) (checker *check.Checker, contracts *solidity.Engine, release func()) {
	warn := func(err error) {
		fmt.Fprintf(stderr, "%s: %v; set %s to a writable folder\n", buildinfo.Name, err, stateDirVariable)
	}
	results := cache.New(stateDir(), buildinfo.Version, warn)
	options := f.solidityOptions(root)
	options.Cache = results
	contracts = solidity.New(options)
	checker = &check.Checker{Root: root, Engines: f.checkEngines(root, results, contracts), History: loops.Open(stateDir(), root.Dir()), Warn: warn}
	return checker, contracts, func() {
		contracts.Close()
		results.Close()
	}
}

const stateDirVariable = "SOLHINT_MCP_CACHE_DIR"

// stateDir holds the cache and the history of checks.
func stateDir() string {
	if dir := os.Getenv(stateDirVariable); dir != "" {
		absolute, _ := filepath.Abs(dir) // It fails only without a working directory.
		return absolute
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join(os.TempDir(), fmt.Sprint(buildinfo.Name, "-", os.Getuid()))
	}
	return filepath.Join(dir, buildinfo.Name)
}
