package release

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// ListOptions configure List.
type ListOptions struct {
	// File is a server.json. If a package.json is beside it, the two must agree.
	File string
	// DryRun makes every check, the login included, and publishes nothing.
	DryRun bool
	Endpoints
	Login registry.Login
	// NPMWait bounds the wait for npm to serve the server's packages.
	NPMWait time.Duration
	// Log receives warnings and progress. It may be nil.
	Log io.Writer
}

// List publishes any server, Go or not, to the MCP Registry alone. It runs the
// online check first, whose errors come back as a *CheckError.
func List(ctx context.Context, options ListOptions) (Outcome, error) {
	log := orDiscard(options.Log)
	p := loadServer(ctx, options.File)
	if err := p.checkError(); err != nil {
		return Outcome{}, err
	}
	for _, warning := range p.problems {
		fmt.Fprintln(log, warning)
	}
	online, err := p.checkOnline(ctx, options.Endpoints)
	if err = cmp.Or(p.checkError(), err); err != nil {
		return Outcome{}, err
	}
	client, err := registry.NewClient(options.Registry)
	if err != nil {
		return Outcome{}, err
	}
	npm := func(name string) (*npmwrap.Client, error) { return p.npmClient(ctx, name, options.Endpoints) }
	s := &registryStep{client, p.server, options.Login, npm, options.NPMWait, log}
	if online.Registry != absent { // The check has found it to be the same.
		return outcomeOf(s, Unchanged), nil
	}
	s.warnIfUnlistable()
	policy := retry.Patient(log)
	if !options.DryRun {
		return carryOut(ctx, policy, s)
	}
	if err := s.await(ctx); err != nil {
		return Outcome{}, err
	}
	return outcomeOf(s, Planned), policy.Do(ctx, func() error { return s.checkAccess(ctx) })
}

// loadServer checks a server.json, and its agreement with the package.json beside it if it is shipped through npm.
func loadServer(ctx context.Context, file string) *project {
	p := &project{dir: filepath.Dir(file), serverFile: filepath.Base(file)}
	p.loadServer()
	if _, err := os.Stat(p.path(packageFile)); err == nil && p.firstNPMPackage() >= 0 {
		p.loadPackage()
		p.check(ctx)
		p.checkTag(ctx)
	}
	return p
}
