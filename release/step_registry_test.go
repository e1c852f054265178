package release

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// The warning compares addresses, and sends no request.
func TestAPrivateNPMWithTheOfficialRegistryGetsAWarning(t *testing.T) {
	const private = "http://127.0.0.1:4873"
	server := &registry.Server{Packages: []model.Package{{RegistryType: model.RegistryTypeNPM, Identifier: "tides"}}}
	for _, test := range []struct {
		registry, npm string
		want          bool
	}{{"", private, true}, {"", model.RegistryURLNPM + "/", false}, {"http://127.0.0.1:8080", private, false}} {
		client, err := registry.NewClient(test.registry)
		must(t, err)
		npm := func(name string) (*npmwrap.Client, error) { return npmwrap.NewClient(t.Context(), "", name, test.npm) }
		var log strings.Builder
		(&registryStep{client: client, server: server, npm: npm, log: &log}).warnIfUnlistable()
		if strings.Contains(log.String(), "looks for tides only on") != test.want {
			t.Errorf("%+v: logged %q", test, &log)
		}
	}
}
