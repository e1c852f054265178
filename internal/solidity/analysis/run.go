package analysis

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/codebase"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/compile"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// run is one request on one state of the project.
type run struct {
	Engine
	ctx     context.Context
	request lint.Request
	code    *codebase.Codebase
	// idle holds the programs that no goroutine is using. Each remembers what it has worked out.
	idle chan *sema.Program
}

func (e Engine) start(ctx context.Context, request lint.Request) *run {
	if code := request.Code; code != nil {
		edited := lint.Sources{code.Path: code.Text}
		maps.Copy(edited, request.Edited)
		request.Paths, request.Edited, request.Code = []string{code.Path}, edited, nil
	}
	return &run{
		Engine: e, ctx: ctx, request: request,
		code: codebase.Open(ctx, e.Root, e.Store, request.Edited), idle: make(chan *sema.Program, runtime.GOMAXPROCS(0)),
	}
}

func (r *run) lint(withImporters bool) (lint.Result, error) {
	if len(r.request.Paths) > 1 {
		r.code.Files() // The listing is needed anyway, and gives identities for nothing.
	}
	files, identities := r.requested()
	asked := len(files)
	if withImporters {
		for _, importer := range r.code.Importers(identities) {
			if r.request.Ignored == nil || !r.request.Ignored(importer) {
				files, identities = append(files, lint.File{Path: importer}), append(identities, importer)
			}
		}
	}
	loaded := r.code.Load(identities)
	var done atomic.Int64
	errs := parallel.Each(r.ctx, len(files), func(i int) error {
		if r.request.Progress != nil {
			defer func() { r.request.Progress(int(done.Add(1)), len(files)) }()
		}
		if files[i].Err != nil {
			return files[i].Err
		}
		if _, err := r.code.Text(identities[i]); err != nil {
			return err
		}
		program := r.program()
		files[i].Findings = r.check(program, program.Unit(identities[i]), i < asked)
		r.rest(program) // Not after a panic, which may leave it half changed.
		return nil
	})
	if err := r.ctx.Err(); err != nil {
		return lint.Result{}, err
	}
	result := lint.Result{Engine: "native compile checks"}
	for i, file := range files {
		if file.Err = errs[i]; i < asked || file.Err != nil || len(file.Findings) > 0 {
			result.Files = append(result.Files, file)
		}
	}
	result.Caveats = r.caveats(result.Files, identities, loaded)
	return result, nil
}

// requested lists the files of the request, with their identities. One that lies behind a link out of the root fails.
func (r *run) requested() (files []lint.File, identities []string) {
	files, identities = make([]lint.File, len(r.request.Paths)), make([]string, len(r.request.Paths))
	parallel.Each(r.ctx, len(files), func(i int) error {
		name := r.request.Paths[i]
		files[i].Path, identities[i] = name, r.code.Identity(name)
		if identities[i] != name {
			if _, files[i].Err = r.Root.Stat(name); files[i].Err != nil {
				identities[i] = ""
			}
		}
		return nil
	})
	return files, identities
}

func (r *run) program() *sema.Program {
	select {
	case program := <-r.idle:
		return program
	default:
		return sema.New(r.code)
	}
}

func (r *run) rest(program *sema.Program) {
	select {
	case r.idle <- program:
	default:
	}
}

// check reports on one file. Unless it was asked for, it only imports one that was.
func (r *run) check(program *sema.Program, unit *sema.Unit, asked bool) []lint.Finding {
	findings := compile.Check(program, unit, r.code)
	for i := range findings {
		findings[i].Class = classOf(findings[i], unit.Errors)
	}
	if rule := r.request.Rule; rule != "" {
		findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Rule != rule && !(asked && f.IsSyntaxError()) })
	}
	keepInFile(findings)
	lint.Locate(findings)
	return findings
}

func classOf(finding lint.Finding, failures []*syntax.ParseError) lint.Class {
	if slices.ContainsFunc(failures, func(failure *syntax.ParseError) bool {
		return failure.Offset == finding.Span.Start && failure.End == finding.Span.End
	}) {
		return lint.SyntaxError
	}
	return lint.CompileError
}
