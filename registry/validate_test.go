package registry

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/registry/pkg/model"
)

// The rules are compared with the real Registry's in e2e/release.

func manifest(more string) string {
	return `{"$schema": "` + model.CurrentSchemaURL + `", "name": "com.example/weather", "description": "Forecasts", "version": "1.0.0",
		"remotes": [{"type": "sse", "url": "https://example.com"}]` + more + `}`
}

func TestParseReportsEveryProblemOnce(t *testing.T) {
	_, problems := Parse("server.json", []byte(`{
		"name": "weather", "descriptions": "Forecasts", "version": "latest", "version": "1.0.0",
		"packages": [7, {"registryType": "npm", "identifier": "a b", "transport": "stdio",
			"packageArguments": [{"type": "named", "name": "--a", "isRequired": "yes"}, {"type": "positional"}]}]}`))
	var got []string
	for _, problem := range problems {
		got = append(got, problem.Key+" "+problem.Message)
	}
	want := []string{
		`name "weather" does not match ^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`,
		`version is given twice`,
		`packages[0] is a number: 7`,
		`packages[1].transport is a string: "stdio"`,
		`packages[1].packageArguments[0].isRequired is a string: "yes"`,
		`descriptions is not a known key`,
		`$schema is missing`,
		`packages[1].identifier "a b" contains a space`,
		`packages[1].version is missing`,
		`packages[1].packageArguments[1] is positional, and has neither a value nor a hint`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF" + strings.ReplaceAll(manifest(""), "\n", "\r\n"): "",
		manifest(`, "title": null`):                               "",
		manifest(`,`):                                             "line 2 is not valid JSON",
		"// Ours\n" + manifest(""):                                "line 1 is not valid JSON",
		"":                                                        "line 1 is not valid JSON",
		"\xff\xfe{\x00}\x00":                                      "not UTF-8",
		"[]":                                                      "holds an array",
	} {
		_, problems := Parse("server.json", []byte(text))
		if want == "" && len(problems) > 0 || want != "" && (len(problems) != 1 || !strings.Contains(problems[0].Message, want)) {
			t.Errorf("%q: got %v, want %q", text, problems, want)
		}
	}
}

func TestOnlyPublicHostsMayBeRemotes(t *testing.T) {
	for _, host := range strings.Fields("example.com Example.COM. xn--bcher-kva.example 203.0.113.9 2001:db8::1 203-0-113-9.sslip.io mylocal.dev") {
		if !isPublicHost(host) {
			t.Errorf("%s is refused", host)
		}
	}
	for _, host := range strings.Fields(`localhost a.localhost printer.local db.internal intranet a..b 127.0.0.1 127.1 0x7f.0.0.1 10.1.2.3
		100.64.0.1 ::1 ::ffff:10.0.0.1 fd00::1 2002::1 app.lvh.me 10.0.0.1.nip.io app-10-0-0-1.nip.io 7f000001.nip.io fd00--1.sslip.io`) {
		if isPublicHost(host) {
			t.Errorf("%s is accepted", host)
		}
	}
}

func TestTokenCovers(t *testing.T) {
	claims := `{"permissions": [{"action": "publish", "resource": "com.example.*"}, {"action": "edit", "resource": "*"}]}`
	token := Token{Value: "header." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".signature"}
	for name, want := range map[string]bool{"com.example.api/a": true, "com.Example.api/a": false, "org.other/a": false} {
		if err := token.Covers(name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := (Token{Value: "opaque"}).Covers("org.other/a"); err != nil {
		t.Errorf("a token that says nothing is left to the Registry, but: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(manifest(`, "icons": [{"src": "https://example.com", "sizes": ["any"]}], "repository": {"url": "https://github.com/a/b", "source": "github"}`))
	f.Add(`{"remotes": [{"type": "sse", "url": "https://{a}x:{b}/{c}", "variables": {"a": {"choices": ["b"]}}}], "_meta": {}}`)
	f.Add(`{"name": "io.github./", "packages": [{"registryType": "oci", "identifier": "a/b:1.0.0", "runtimeArguments": [{"type": "named"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		server, problems := Parse("server.json", []byte(text))
		if HasErrors(problems) {
			return
		}
		// What is sent to the Registry is this encoding, not the file.
		if again, problems := Parse("server.json", encode(server)); HasErrors(problems) || len(Differences(server, again)) > 0 {
			t.Errorf("an accepted server changes when it is encoded: %v", problems)
		}
	})
}
