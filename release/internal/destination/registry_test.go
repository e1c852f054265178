package destination

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
)

// The warning compares addresses, and sends no request.
func TestAPrivateNPMWithTheOfficialRegistryGetsAWarning(t *testing.T) {
	const private = "http://127.0.0.1:4873"
	server := &registry.Server{Packages: []model.Package{{RegistryType: model.RegistryTypeNPM, Identifier: "tides"}}}
	for _, test := range []struct {
		registry, npm string
		want          bool
	}{{"", private, true}, {"", model.RegistryURLNPM + "/", false}, {"http://127.0.0.1:8080", private, false}} {
		var log strings.Builder
		services := &Services{Addresses: Addresses{Registry: test.registry, NPM: test.npm}, Project: &manifest.Project{}, Log: &log}
		step, err := services.registryStep(server)
		must(t, err)
		step.warnIfUnlistable(t.Context())
		if strings.Contains(log.String(), "looks for tides only on") != test.want {
			t.Errorf("%+v: logged %q", test, &log)
		}
	}
}
