package release

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/registry/pkg/model"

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

func (p *publisher) registryStep() (*registryStep, error) {
	text, err := os.ReadFile(filepath.Join(p.dist, serverFile))
	if err != nil {
		return nil, err
	}
	server, problems := registry.Parse(distFolder+"/"+serverFile, text)
	if registry.HasErrors(problems) {
		return nil, &CheckError{Report{Problems: problems}}
	}
	client, err := registry.NewClient(p.Registry)
	return &registryStep{client, server, p.Login, func(string) (*npmwrap.Client, error) { return p.npm.client, nil }, p.NPMWait, p.Log}, err
}

func (s *registryStep) describe() (string, string) {
	return Registry, s.server.Name + " " + s.server.Version
}

// warnIfUnlistable is no refusal, since another address may be a proxy of the public npm.
func (s *registryStep) warnIfUnlistable() {
	for _, listed := range s.server.Packages {
		if listed.RegistryType != model.RegistryTypeNPM || s.client.URL() != registry.DefaultURL {
			continue
		}
		// The step itself reports a failure to find npm.
		if npm, err := s.npm(listed.Identifier); err == nil && npm.URL() != model.RegistryURLNPM {
			fmt.Fprintf(s.log, "Warning: the official MCP Registry looks for %s only on %s, and this run uses %s. "+
				"Unless the package reaches both, the Registry will refuse it; change --npm-registry or --registry.\n", listed.Identifier, model.RegistryURLNPM, npm.URL())
		}
	}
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

// listingStep is a registryStep that follows our own publish to npm.
type listingStep struct {
	*registryStep
	run *publisher
}

func (s listingStep) await(ctx context.Context) error {
	if err := s.registryStep.await(ctx); err != nil {
		return err
	}
	return s.run.awaitRoot(ctx)
}
