package protobuf

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheExamplesAreWhatTheyClaim(t *testing.T) {
	const options = "  rules_option: {rpc_names_case: {convention: lower_camel_case}, service_names_end_with: {text: Service}}\n"
	for _, doc := range Docs() {
		if doc.ID == "FILE_NAMES_LOWER_SNAKE_CASE" {
			continue // Its examples are names, not code.
		}
		config := "lint:\n  rules: {no_default: true, add: [" + doc.ID + "]}\n" + options
		engine := newEngine(t, map[string]string{"bad.proto": doc.Bad, "good.proto": doc.Good, ".protolint.yaml": config})
		for name, want := range map[string]int{"bad.proto": ExitFindings, "good.proto": ExitClean} {
			if report := run(t, engine, Job{Targets: []string{name}}); report.ExitCode() != want {
				t.Errorf("%s: %s exits with %d:\n%s", doc.ID, name, report.ExitCode(), describe(report, true))
			}
		}
	}
}

func TestThePageOfRulesIsCurrent(t *testing.T) {
	const path = "../../docs/protobuf-rules.md"
	var page strings.Builder
	page.WriteString("# Protobuf rules\n\n<!-- Generated from the rules by `go test ./internal/protobuf -update`. -->\n\n" +
		"[protobuf.md](protobuf.md) says how to turn rules on and off. Every rule also takes the option `severity`.\n\n" +
		"| Rule | Default | Fix | Summary |\n|---|---|---|---|\n")
	for _, doc := range Docs() {
		fmt.Fprintf(&page, "| [%s](#%s) | %s | %s | %s |\n", doc.ID, strings.ToLower(doc.ID), doc.Default, map[bool]string{true: "yes"}[doc.Fix != ""], doc.Summary)
	}
	category := ""
	for _, doc := range Docs() {
		if doc.Category != category {
			category = doc.Category
			fmt.Fprintf(&page, "\n## %s\n", category)
		}
		fmt.Fprintf(&page, "\n### %s\n\n%s\n", doc.ID, strings.TrimSpace(doc.Summary+" "+doc.Notes))
		if doc.Options != "" {
			fmt.Fprintf(&page, "\n**Options.** %s\n", doc.Options)
		}
		if doc.Fix != "" {
			fmt.Fprintf(&page, "\n**Fix.** %s\n", doc.Fix)
		}
		if doc.Bad != "" {
			fmt.Fprintf(&page, "\nReported:\n\n```proto\n%s\n```\n\nAccepted:\n\n```proto\n%s\n```\n", doc.Bad, doc.Good)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	committed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	expectSame(t, page.String(), string(committed))
}
