package release

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// registryStep lists a server in the MCP Registry.
type registryStep struct {
	client *registry.Client
	server *registry.Server
	login  registry.Login
	// npm finds the registry of a package.
	npm     func(name string) (*npmwrap.Client, error)
	npmWait time.Duration
	log     io.Writer
}

func (p *publisher) registryStep(npm *npmTarget) (*registryStep, error) {
	text, err := os.ReadFile(filepath.Join(p.dist, serverFile))
	if err != nil {
		return nil, err
	}
	server, problems := registry.Parse(distFolder+"/"+serverFile, text)
	if registry.HasErrors(problems) {
		return nil, &CheckError{Report{Problems: problems}}
	}
	client, err := registry.NewClient(p.Registry)
	return &registryStep{client, server, p.Login, func(string) (*npmwrap.Client, error) { return npm.client, nil }, p.NPMWait, p.Log}, err
}

func (s *registryStep) describe() (string, string) {
	return Registry, s.server.Name + " " + s.server.Version
}

// checkAccess tries the login and throws its token away: that would expire during the wait for npm.
func (s *registryStep) checkAccess(ctx context.Context) error {
	_, err := s.client.Authorize(ctx, s.login, s.server.Name)
	return err
}

func (s *registryStep) pending(ctx context.Context) (bool, error) {
	there, err := s.client.Has(ctx, s.server)
	return err == nil && !there, err
}

// await makes the Registry's own test of ownership first, and waits until it would pass.
func (s *registryStep) await(ctx context.Context) error {
	start := time.Now()
	for _, listed := range s.server.Packages {
		if listed.RegistryType != model.RegistryTypeNPM {
			continue
		}
		npm, err := s.npm(listed.Identifier)
		if err != nil {
			return err
		}
		served, err := npmWait{npm, start, s.npmWait, s.log}.until(ctx, listed.Identifier, listed.Version)
		if err != nil {
			return err
		}
		if err := checkOwnership(served, listed.Identifier, s.server.Name); err != nil {
			return fmt.Errorf("%w; %s", err, cureOwnership)
		}
	}
	return nil
}

func (s *registryStep) apply(ctx context.Context) error {
	token, err := s.client.Authorize(ctx, s.login, s.server.Name)
	if err != nil {
		return err
	}
	return s.client.Publish(ctx, token, s.server)
}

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
	if _, err := p.checkOnline(ctx, options.Endpoints); err != nil {
		return Outcome{}, err
	}
	if err := p.checkError(); err != nil {
		return Outcome{}, err
	}
	client, err := registry.NewClient(options.Registry)
	if err != nil {
		return Outcome{}, err
	}
	npm := func(name string) (*npmwrap.Client, error) { return p.npmClient(ctx, name, options.Endpoints) }
	s := &registryStep{client, p.server, options.Login, npm, options.NPMWait, log}
	policy := retry.Patient(log)
	if !options.DryRun {
		return carryOut(ctx, policy, s)
	}
	outcome, err := retry.Value(ctx, policy, func() (Outcome, error) { return look(ctx, s) })
	if err == nil && outcome.Status == Planned {
		if err = s.await(ctx); err == nil {
			err = policy.Do(ctx, func() error { return s.checkAccess(ctx) })
		}
	}
	return outcome, err
}

// loadServer checks a server.json, and its agreement with the package.json beside it if it is shipped through npm.
func loadServer(ctx context.Context, file string) *project {
	p := &project{dir: filepath.Dir(file), serverFile: filepath.Base(file)}
	p.loadServer()
	if _, err := os.Stat(p.path(packageFile)); err == nil && p.firstNPMPackage() >= 0 {
		p.loadPackage()
		p.check(ctx)
	}
	return p
}
