package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

const absent = "absent"

// OnlineState is what the services have of the version that was checked.
type OnlineState struct {
	NPM []NPMState `json:"npm"`
	// Registry is "absent", the status of the entry, or "" if it could not be asked.
	Registry string `json:"registry"`
}

// NPMState is what npm serves of one package.
type NPMState struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Served  bool   `json:"served"`
	MCPName string `json:"mcpName,omitempty"`
}

func (p *project) npmClient(ctx context.Context, name string, endpoints Endpoints) (*npmwrap.Client, error) {
	address := endpoints.NPM
	if p.pkg != nil && p.pkg.Name == name {
		address = cmp.Or(address, p.pkg.PublishConfig.Registry)
	}
	return npmwrap.NewClient(ctx, p.dir, name, address)
}

func (p *project) checkOnline(ctx context.Context, endpoints Endpoints) (*OnlineState, error) {
	state := &OnlineState{NPM: []NPMState{}}
	var failures []error
	for i, listed := range p.server.Packages {
		if listed.RegistryType != model.RegistryTypeNPM || listed.Identifier == "" || listed.Version == "" {
			continue
		}
		found, err := p.checkServed(ctx, fmt.Sprintf("packages[%d]", i), listed, endpoints)
		if failures = append(failures, err); err == nil {
			state.NPM = append(state.NPM, found)
		}
	}
	var err error
	state.Registry, err = p.checkListed(ctx, endpoints)
	return state, errors.Join(append(failures, err)...)
}

func (p *project) checkServed(ctx context.Context, key string, listed model.Package, endpoints Endpoints) (NPMState, error) {
	state := NPMState{Name: listed.Identifier, Version: listed.Version}
	npm, err := p.npmClient(ctx, listed.Identifier, endpoints)
	if err != nil {
		return state, err
	}
	served, err := retry.Value(ctx, retry.Brief(nil), func() (npmwrap.Version, error) { return npm.Served(ctx, state.Name, state.Version) })
	if errors.Is(err, npmwrap.ErrNotFound) {
		p.report(registry.Warning, p.serverFile, key, "publish to npm before the Registry; a new version can take 20 minutes to appear",
			"npm does not serve %s@%s yet", state.Name, state.Version)
		return state, nil
	}
	if err != nil {
		return state, err
	}
	state.Served, state.MCPName = true, served.MCPName
	if err := checkOwnership(served, state.Name, p.server.Name); err != nil {
		p.refuse(p.serverFile, key, cureOwnership, "%v", err)
	}
	return state, nil
}

const cureOwnership = "correct mcpName in package.json and release a new version, as npm never changes one"

// checkOwnership is the Registry's test that an npm package belongs to a server.
func checkOwnership(served npmwrap.Version, npmName, serverName string) error {
	if served.MCPName == "" {
		return fmt.Errorf("npm serves %s@%s with no mcpName, and the Registry needs %q", npmName, served.Version, serverName)
	}
	if served.MCPName != serverName {
		return fmt.Errorf("npm serves %s@%s with the mcpName %q, and the Registry needs %q", npmName, served.Version, served.MCPName, serverName)
	}
	return nil
}

func (p *project) checkListed(ctx context.Context, endpoints Endpoints) (string, error) {
	client, err := registry.NewClient(endpoints.Registry)
	if err != nil {
		return "", err
	}
	entry, err := retry.Value(ctx, retry.Brief(nil), func() (registry.Entry, error) { return client.Version(ctx, p.server.Name, p.server.Version) })
	if errors.Is(err, registry.ErrNotFound) {
		return absent, nil
	}
	if err != nil {
		return "", err
	}
	if err := withoutAddedBundles(entry, p.server).Matches(p.server); err != nil {
		p.refuse(p.serverFile, "version", "run `solhint-mcp release version patch`", "%v", err)
	}
	return string(entry.Status), nil
}

// withoutAddedBundles takes from an entry the bundles that a build adds to source.
func withoutAddedBundles(entry registry.Entry, source *registry.Server) registry.Entry {
	listed, own := entry.Server.Packages, len(source.Packages)
	if len(listed) > own && !slices.ContainsFunc(listed[own:], func(added model.Package) bool { return added.RegistryType != model.RegistryTypeMCPB }) {
		entry.Server.Packages = listed[:own]
	}
	return entry
}
