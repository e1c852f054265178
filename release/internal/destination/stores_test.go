package destination

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/registry/pkg/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The pages are those that the MCP Registry reads, in the shapes that it expects.
func TestProofIsReadWhereTheRegistryReadsIt(t *testing.T) {
	const name, hash = "io.github.Acme/tides", "5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e"
	pages := map[string]string{
		"/index.json":                         `{"resources": [{"@type": "Other", "@id": "x"}, {"@type": "ReadmeUriTemplate/6.13.0", "@id": "SELF/flat/{lower_id}/{lower_version}/readme"}]}`,
		"/flat/tides/1.0.0/readme":            "<!-- mcp-name: " + name + " -->",
		"/api/v1/crates/Tides/1.0.0":          "{}",
		"/api/v1/crates/Tides/1.0.0/readme":   `{"url": "SELF/rendered.html"}`,
		"/rendered.html":                      "<p>mcp-name: " + name + "</p>",
		"/simple/tides/":                      `<a href="../../files/tides-1.0.0.tar.gz#sha256=00">tides-1.0.0.tar.gz</a>`,
		"/pypi/Tides/1.0.0/json":              `{"info": {"description": "mcp-name: ` + name + `"}}`,
		"/repos/Acme/tides/releases/tags/v1":  `{"id": 7}`,
		"/repos/Acme/tides/releases/7/assets": `[{"name": "tides.mcpb", "state": "uploaded", "digest": "sha256:` + hash + `"}]`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, ok := pages[r.URL.Path]; ok {
			fmt.Fprint(w, strings.ReplaceAll(page, "SELF", "http://"+r.Host))
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	services := &Services{Addresses: Addresses{NuGet: server.URL + "/index.json", Cargo: server.URL, PyPI: server.URL + "/legacy/", GitHub: server.URL}}
	for _, kind := range []string{NuGet, Cargo, PyPI, model.RegistryTypeMCPB} {
		served := model.Package{RegistryType: kind, Identifier: "Tides", Version: "1.0.0", FileSHA256: hash}
		if kind == model.RegistryTypeMCPB {
			served.Identifier = "https://github.com/Acme/tides/releases/download/v1/tides.mcpb"
		}
		must(t, services.Prove(t.Context(), served, name))
		later, other := served, served
		later.Version, later.Identifier, other.FileSHA256 = "2.0.0", strings.Replace(served.Identifier, "v1", "v2", 1), "00"
		if err := services.Prove(t.Context(), later, name); !errors.Is(err, ErrAbsent) {
			t.Errorf("%s, before it is served: %v", kind, err)
		}
		if err := services.Prove(t.Context(), other, name+"-pro"); !errors.As(err, new(*Unproven)) {
			t.Errorf("%s, for another server: %v", kind, err)
		}
	}
}
