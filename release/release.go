// Package release takes an MCP server from a git tag to the registries of its packages, a
// GitHub release, the MCP Registry and a Homebrew tap. What server.json lists decides what is built.
//
// Check finds what would go wrong before anything is published. Build decides
// everything and writes it to dist/ as a Plan. Publish carries the plan out, and
// may be run again after any failure. Verify looks at the result from outside.
package release

import (
	"cmp"
	"errors"
	"io"

	"github.com/solhint-mcp/solhint-mcp/release/internal/destination"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
)

// Endpoints are the addresses of the services. An empty one means the public
// service, or for npm whichever registry npm is configured with.
type Endpoints struct {
	Registry, NPM, GitHub string
	// PyPI takes uploads. PyPIIndex is the simple index, which by default lies beside it.
	PyPI, PyPIIndex string
	// Images takes the place of the registry in the name of every image.
	Images string
	// NuGet is the address of a service index, and Cargo that of a crates.io API.
	NuGet, Cargo string
}

func (e Endpoints) services(p *manifest.Project, log io.Writer) *destination.Services {
	return &destination.Services{Addresses: destination.Addresses(e), Project: p, Log: orDiscard(log)}
}

func orDiscard(log io.Writer) io.Writer { return cmp.Or(log, io.Discard) }

// asCheckError turns the refusal of a project into the error that callers know.
func asCheckError(p *manifest.Project, err error) error {
	if refusal, ok := errors.AsType[*manifest.Refusal](err); ok {
		report := reportOf(p)
		report.Problems = refusal.Problems
		return &CheckError{report}
	}
	return err
}
