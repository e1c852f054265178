package rules

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// FuzzFix checks that the fixes within one file settle and keep it parsing, whatever its layout.
func FuzzFix(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/*/*.txtar")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range txtar.Parse(data).Files {
			if filepath.Ext(file.Name) == ".proto" {
				f.Add(string(file.Data))
			}
		}
	}
	var enabled []Enabled
	for _, rule := range All {
		enabled = append(enabled, Enabled{rule, lint.Error})
	}
	settings := &Settings{}
	f.Fuzz(func(t *testing.T, text string) {
		outcome, err := lint.ApplyFixes(t.Context(), lint.Sources{"a.proto": text}, func(_ context.Context, draft lint.Draft) ([]lint.File, error) {
			return []lint.File{{Path: "a.proto", Findings: Check("a.proto", draft.Sources["a.proto"], enabled, settings).Findings}}, nil
		}, false)
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range outcome.Remaining[0].Findings {
			if finding.Fix != nil && (finding.Fix.Withheld == "the result would not parse" || finding.Fix.Withheld == "the fixes did not settle") {
				t.Errorf("%s at line %d: %s", finding.Rule, finding.Line, finding.Fix.Withheld)
			}
		}
		if before, after := countParts(text), countParts(outcome.Sources["a.proto"]); before != after {
			t.Errorf("%v statements and comments became %v", before, after)
		}
	})
}

func countParts(text string) (counts [2]int) {
	if file, mistake := syntax.Parse(text); mistake == nil {
		counts = [2]int{len(slices.Collect(file.All())), len(file.Comments)}
	}
	return counts
}

func TestSuggestedNames(t *testing.T) {
	for _, test := range []struct{ name, upperSnake, upperCamel string }{
		{"HTTPCode", "HTTP_CODE", "HTTPCode"},
		{"songName", "SONG_NAME", "SongName"},
		{"foo_bar", "FOO_BAR", "FooBar"},
		{"FOO_BAR", "FOO_BAR", "FooBar"},
		{"_a__b_", "A_B", "AB"},
		{"A1", "A1", "A1"},
		{"s3Url", "S3_URL", "S3Url"},
		{"userIDsByDNSName", "USER_IDS_BY_DNS_NAME", "UserIDsByDNSName"},
		{"HTTPAsync", "HTTP_ASYNC", "HTTPAsync"},
	} {
		if snake, camel := upperSnake(test.name), upperCamel(test.name); snake != test.upperSnake || camel != test.upperCamel {
			t.Errorf("%+v: got %s and %s", test, snake, camel)
		}
	}
}
