package report

import (
	"bufio"
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

type object = map[string]any

// printSARIF prints SARIF 2.1.0. As in Solhint's, what kept a file from being
// linted is a notification of a failed invocation, not a result.
func printSARIF(out *bufio.Writer, report Report) {
	rules, artifacts, results, notifications := []object{}, []object{}, []object{}, []object{}
	ruleIndex, places := map[string]int{}, locator{}
	for index, file := range report.Files {
		uri := fileURI(filepath.Join(report.Dir, file.Path))
		artifacts = append(artifacts, object{"location": object{"uri": uri}})
		for _, finding := range file.Findings {
			entry := object{
				"level":   finding.Severity.String(),
				"message": object{"text": finding.Message},
				"locations": []object{{"physicalLocation": object{
					"artifactLocation": object{"uri": uri, "index": index},
					"region":           places.ofFinding(finding),
				}}},
			}
			if finding.Rule == "" {
				notifications = append(notifications, entry)
				continue
			}
			if _, listed := ruleIndex[finding.Rule]; !listed {
				ruleIndex[finding.Rule] = len(rules)
				rules = append(rules, object{"id": finding.Rule})
			}
			entry["ruleId"], entry["ruleIndex"] = finding.Rule, ruleIndex[finding.Rule]
			if len(finding.Related) > 0 {
				entry["relatedLocations"] = relatedLocations(finding, report.Dir, file.Path, places)
			}
			results = append(results, entry)
		}
	}
	for _, failure := range report.Failures {
		notifications = append(notifications, object{"level": "error", "message": object{"text": failure}})
	}
	successful := len(notifications) == 0
	for _, notice := range report.Degraded {
		notifications = append(notifications, object{"level": "warning", "message": object{"text": notice}})
	}
	for _, note := range report.Notes {
		notifications = append(notifications, object{"level": "note", "message": object{"text": note}})
	}
	run := object{
		"tool":       object{"driver": object{"name": buildinfo.Name, "version": buildinfo.Version, "rules": rules}},
		"columnKind": "utf16CodeUnits",
		"artifacts":  artifacts,
		"results":    results,
	}
	if len(notifications) > 0 {
		run["invocations"] = []object{{"executionSuccessful": successful, "toolConfigurationNotifications": notifications}}
	}
	encode(out, object{"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": []object{run}}, "  ")
}

func relatedLocations(finding lint.Finding, dir, path string, places locator) []object {
	locations := make([]object, len(finding.Related))
	for i, related := range finding.Related {
		locations[i] = object{"id": i, "message": object{"text": related.Message}, "physicalLocation": object{
			"artifactLocation": object{"uri": fileURI(filepath.Join(dir, cmp.Or(related.Path, path)))},
			"region":           places.of(related.Span),
		}}
	}
	return locations
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
