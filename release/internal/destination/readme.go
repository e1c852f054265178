package destination

import (
	"fmt"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
)

// proveByReadme is the proof of ownership in PyPI, NuGet and crates.io.
func proveByReadme(readme string, listed model.Package, serverName string) error {
	if err := manifest.FindMarker(readme, serverName); err != nil {
		return &Unproven{fmt.Sprintf("the published README of %s %v", Spec(listed), err), "correct it and release a new version, as a published one never changes"}
	}
	return nil
}
