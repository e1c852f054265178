package jsts

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
)

// outcome is tsc's answer for one program.
type outcome struct {
	// Files holds the project's own files in the program, and any other that has findings.
	Files map[string][]lint.Finding
	// Stopped is true if an error kept tsc from checking types.
	Stopped bool

	cached bool
	// read lists, by absolute path, all the files of the program.
	read []string
}

// quietOptions undo whatever a tsconfig may do to the output.
var quietOptions = []string{"--pretty", "false", "--locale", "en", "--listFiles", "--explainFiles", "false", "--traceResolution", "false"}

// check answers from the cache if none of the program's inputs has changed.
// A run never reuses a .tsbuildinfo: incremental tsc misses some errors that a full run finds.
func (t *tsc) check(ctx context.Context, p program) (outcome, error) {
	compiler := findInstall(p[0].dir(), "typescript", "tsc")
	if compiler.dir == "" {
		return outcome{}, errors.New(notInstalled("typescript", t.Name()))
	}
	compiler.native = compiler.platformFile("@typescript/typescript-", "", filepath.Join("lib", "tsc"))

	start := time.Now()
	var found outcome
	var last inputs
	lastKey := lint.NewKey("tsc inputs", compiler.identity(), t.Root.Dir(), p[0].path)
	resultKey := func(in inputs) (lint.Key, time.Time) {
		sum := t.fingerprint(p, in)
		return lint.NewKey(string(lastKey[:]), string(sum.Digest[:])), sum.Changed
	}
	if decode(t.Cache.Get(lastKey)[0], &last) {
		if key, _ := resultKey(last); decode(t.Cache.Get(key)[0], &found) {
			found.cached = true
			return found, nil
		}
	}

	found, err := t.run(ctx, compiler, p)
	if err != nil {
		return outcome{}, err
	}
	if slices.ContainsFunc(p, func(c *tsconfig) bool { return c.err != nil }) {
		return found, nil
	}
	now := t.inputsOf(p, found, compiler)
	if key, changed := resultKey(now); changed.Before(start) && p.isCurrent() {
		t.Cache.Put(map[lint.Key][]byte{lastKey: encode(now), key: encode(found)})
	}
	return found, nil
}

// isCurrent reports whether the configs would still be read as they were.
func (p program) isCurrent() bool {
	return slices.EqualFunc(p, loadGraph(p[0].path), func(a, b *tsconfig) bool {
		return slices.Equal(a.consulted, b.consulted) && slices.Equal(a.references, b.references)
	})
}

func (t *tsc) run(ctx context.Context, compiler install, p program) (outcome, error) {
	var copied mirror
	config := p[0]
	args := []string{"--project", config.path, "--noEmit"}
	writesState := config.flags["incremental"] || config.flags["composite"] || config.err != nil
	if len(p) > 1 || writesState {
		scratch, err := t.newScratch()
		if err != nil {
			return outcome{}, err
		}
		defer os.RemoveAll(scratch)
		args = append(args, "--incremental", "--tsBuildInfoFile", filepath.Join(scratch, "state.tsbuildinfo"))
		if len(p) > 1 {
			if copied, err = t.mirror(ctx, scratch, p); err != nil {
				return outcome{}, err
			}
			args = []string{"--build", copied.of(config.path), "--force"}
		}
	}
	result, err := compiler.run(ctx, copied.of(t.Root.Dir()), append(args, quietOptions...)...)
	if err != nil {
		return outcome{}, err
	}
	found, errorCount := t.parse(copied.restore(string(result.Stdout)), p)
	crashed := slices.ContainsFunc([]string{"\n    at ", "panic:", "fatal error"}, func(sign string) bool {
		return bytes.Contains(bytes.ToLower(result.Stderr), []byte(sign))
	})
	switch {
	case result.ExitCode != 0 && (errorCount == 0 || crashed || result.ExitCode < 0 || result.ExitCode > 4):
		return outcome{}, failure(result)
	case config.err != nil && errorCount == 0:
		return outcome{}, config.err // It may have references that went unchecked.
	}
	return found, nil
}

// newScratch makes a folder for one run, and clears away those of killed processes.
func (t *tsc) newScratch() (string, error) {
	if err := os.MkdirAll(t.Scratch, 0o700); err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(t.Scratch)
	if err != nil {
		return "", err
	}
	leftovers, _ := os.ReadDir(parent)
	for _, leftover := range leftovers {
		if info, err := leftover.Info(); err == nil && strings.HasPrefix(info.Name(), "tsc-") && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, info.Name())) // Another run may get to it first.
		}
	}
	return os.MkdirTemp(parent, "tsc-")
}

var tscDiagnostic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(.+?)\((\d+),(\d+)\): )??(error|warning) (TS\d+): (.*)$`)
})

// parse reads tsc's diagnostics and its list of files.
func (t *tsc) parse(output string, p program) (found outcome, errorCount int) {
	found.Files = map[string][]lint.Finding{}
	note := func(file string) {
		if name := t.rel(file); contains(t.Root.Dir(), file) && !inNodeModules("/"+name) && found.Files[name] == nil && isFile(file) {
			found.Files[name] = nil
		}
	}
	for _, config := range p {
		for _, file := range config.consulted {
			note(file)
		}
	}
	var last *lint.Finding
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, " ") {
			if last != nil {
				last.Message += " " + strings.TrimSpace(line)
			}
			continue
		}
		last = nil
		var match []string
		if strings.Contains(line, " TS") {
			match = tscDiagnostic().FindStringSubmatch(line)
		}
		if match == nil {
			if filepath.IsAbs(line) {
				found.read = append(found.read, filepath.Clean(line))
				note(filepath.Clean(line))
			}
			continue
		}
		errorCount++
		finding := lint.Finding{Rule: match[5], Severity: lint.Error, Line: 1, Column: 1, Message: match[6]}
		if match[4] == "warning" {
			finding.Severity = lint.Warning
		}
		name := t.rel(p[0].path)
		if match[1] != "" {
			name = t.rel(join(t.Root.Dir(), match[1]))
			finding.Line, _ = strconv.Atoi(match[2])
			finding.Column, _ = strconv.Atoi(match[3])
		}
		if finding.Rule == "TS18003" && len(p) == 1 && p[0].dir() != t.Root.Dir() {
			continue // A nested config with no input is a base for others.
		}
		found.Stopped = found.Stopped || stopsChecking(name, finding)
		found.Files[name] = append(found.Files[name], finding)
		last = &found.Files[name][len(found.Files[name])-1]
	}
	for name, findings := range found.Files {
		tscCounting.normalize(join(t.Root.Dir(), name), findings)
	}
	return found, errorCount
}

// parserErrors are the ranges of codes that TypeScript's parser reports.
var parserErrors = [][2]int{
	{1002, 1012}, {1068, 1068}, {1109, 1110}, {1121, 1146}, {1160, 1161}, {1177, 1181}, {1185, 1185}, {1198, 1199},
	{1351, 1353}, {1359, 1359}, {1381, 1390}, {1433, 1443}, {1472, 1472}, {1487, 1490}, {2657, 2657}, {2809, 2809},
	{8002, 8017}, {17002, 17002}, {17008, 17008}, {17014, 17015},
}

// stopsChecking reports whether a finding is in a config or is a syntax error. After either, tsc checks no types.
func stopsChecking(file string, finding lint.Finding) bool {
	code, _ := strconv.Atoi(strings.TrimPrefix(finding.Rule, "TS"))
	return hasExtension(file, ".json") || slices.ContainsFunc(parserErrors, func(codes [2]int) bool { return codes[0] <= code && code <= codes[1] })
}
