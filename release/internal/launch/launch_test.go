package launch

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/registry/pkg/model"
)

func listed(t *testing.T) (pkg model.Package) {
	const text = `{"registryType": "oci",
		"runtimeArguments": [
			{"type": "named", "name": "-e", "value": "TOKEN={token}", "variables": {"token": {"isRequired": true}}},
			{"type": "named", "name": "-e", "value": "PROXY={proxy}", "variables": {"proxy": {}}}],
		"packageArguments": [
			{"type": "positional", "value": "serve"},
			{"type": "named", "name": "--verbose", "format": "boolean"},
			{"type": "named", "name": "--port", "default": "8000"},
			{"type": "named", "name": "--mode", "isRequired": true, "choices": ["read", "write"]},
			{"type": "positional", "valueHint": "folder", "isRequired": true, "isRepeated": true}],
		"environmentVariables": [{"name": "API_URL", "isRequired": true}, {"name": "DEBUG"}],
		"transport": {"type": "streamable-http", "url": "http://localhost:{port}/mcp"}}`
	if err := json.Unmarshal([]byte(text), &pkg); err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestAClientAsksOnlyForWhatIsRequired(t *testing.T) {
	values, undeclared := Match(listed(t), strings.Fields("serve --verbose --port=9000 /data --stdio"))
	if len(undeclared) != 1 || undeclared[0] != "--stdio" {
		t.Errorf("undeclared: %q", undeclared)
	}
	for want, answers := range map[string]Answers{
		"[serve --port 8000 --mode read .] map[API_URL:https://stand-in.invalid TOKEN:.] http://localhost:8000/mcp":               {},
		"[serve --verbose --port 9000 --mode read /data] map[API_URL:https://stand-in.invalid TOKEN:.] http://localhost:9000/mcp": {Values: values},
		"[serve --port 8000 --mode read .] map[API_URL:real TOKEN:.] http://localhost:8000/mcp":                                   {Getenv: func(name string) string { return map[string]string{"API_URL": "real", "DEBUG": "1"}[name] }},
	} {
		if l := Of(listed(t), answers); fmt.Sprint(l.Args, " ", l.Env, " ", l.Transport.URL) != want {
			t.Errorf("got %+v, want %s", l, want)
		}
	}
}
