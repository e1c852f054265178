package jsts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

const biomePackage = "@biomejs/biome"

var biomeConfigs = []string{"biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"}

type biome struct{}

func (biome) Name() string { return "biome" }

func (biome) Handles(path string) bool {
	return isScript(path) || isComponent(path) || hasExtension(path, ".json", ".jsonc", ".css", ".graphql", ".gql")
}

func (biome) traits() traits {
	var outside []string
	userDir, err := os.UserConfigDir()
	for _, name := range biomeConfigs {
		if err == nil {
			outside = append(outside, filepath.Join(userDir, "biome", name))
		}
		if given := os.Getenv("BIOME_CONFIG_PATH"); given != "" {
			outside = append(outside, given, filepath.Join(given, name))
		}
	}
	return traits{
		packageName: biomePackage, idle: "no biome.json",
		configs: biomeConfigs, outside: outside,
		context:     []string{".gitignore", ".ignore", ".git/info/exclude", "package.json", "pnpm-workspace.yaml", "tsconfig.json", "turbo.json", "turbo.jsonc"},
		isFileLocal: biomeIsFileLocal, counting: biomeCounting,
	}
}

// locate picks the folder of the nearest root config.
func (biome) locate(dir, top string) home {
	at := home{dir: top}
search:
	for folder := range upwards(dir) {
		for _, name := range biomeConfigs {
			file := filepath.Join(folder, name)
			if !isFile(file) {
				continue
			}
			var config struct{ Root, Extends any }
			_ = readJSON(file, &config) // Biome will say what is wrong with it.
			if at.wanted = true; contains(top, folder) && config.Root != false && config.Extends != "//" {
				at.dir = folder
				break search
			}
		}
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			break // What lies above the repository is not the project's.
		}
	}
	at.install = findInstall(at.dir, biomePackage, "biome")
	// With builds for both C libraries installed, Biome's launcher has to choose.
	if glibc, musl := at.install.platformFile("@biomejs/cli-", "", "biome"), at.install.platformFile("@biomejs/cli-", "-musl", "biome"); (glibc == "" || musl == "") && os.Getenv("BIOME_BINARY") == "" {
		at.install.native = glibc + musl
	}
	return at
}

type biomeDiagnostic struct {
	Severity, Message, Category string
	Location                    struct {
		Path  string
		Start struct{ Line, Column int }
	}
	Advices []struct{ Text string }
}

func (biome) lint(ctx context.Context, at home, files []string) (batch, error) {
	result, err := at.install.run(ctx, at.dir, arguments(at.dir, files, "lint", "--reporter=json", "--max-diagnostics=none", "--no-errors-on-unmatched", "--colors=off")...)
	if err != nil {
		return nil, err
	}
	var report struct{ Diagnostics []biomeDiagnostic }
	if !decodeReport(result, &report) {
		if strings.HasPrefix(string(result.Stdout), "{") {
			return nil, fmt.Errorf("cannot read the report of Biome %s; upgrade it to 2.4 or later, or set engines.biome to false", at.install.version)
		}
		return nil, failure(result)
	}
	found := batch{}
	for _, d := range report.Diagnostics {
		file := join(at.dir, d.Location.Path)
		_, requested := slices.BinarySearch(files, file)
		switch {
		case !requested && d.Severity != "error" && d.Severity != "fatal":
			// Advice on a config.
		case !requested:
			return nil, errors.New(strings.TrimSpace(d.Location.Path + " " + d.Message))
		case d.Location.Start.Line == 0 && !strings.HasPrefix(d.Category, "lint/"):
			found.fail(file, errors.New(d.Message))
		default:
			found.add(file, d.finding())
		}
	}
	if result.ExitCode != 0 && len(found) == 0 {
		return nil, failure(result)
	}
	return found, nil
}

func (d biomeDiagnostic) finding() lint.Finding {
	finding := lint.Finding{Severity: lint.Note, Line: max(d.Location.Start.Line, 1), Column: max(d.Location.Start.Column, 1), Message: d.Message}
	switch d.Severity {
	case "error", "fatal":
		finding.Severity = lint.Error
	case "warning":
		finding.Severity = lint.Warning
	}
	if d.Category != "parse" {
		finding.Rule = d.Category
	}
	for _, advice := range d.Advices {
		if strings.HasPrefix(advice.Text, "Safe fix:") {
			finding.Fix = &lint.Fix{External: true}
		}
	}
	return finding
}
