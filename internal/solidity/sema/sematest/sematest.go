// Package sematest gives tests a program over sources in memory.
package sematest

import (
	"path"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/version"
)

// Sources implements sema.Sources. An import names a path as it stands, unless it starts with a dot.
type Sources struct {
	// Files maps each path to its text.
	Files map[string]string
	// Compilers, if set, build every file. Otherwise a file's own pragmas decide, or else the latest does.
	Compilers version.Range

	trees map[string]*syntax.File
}

// Program makes a program over files.
func Program(files map[string]string) *sema.Program { return sema.New(&Sources{Files: files}) }

// Resolve implements sema.Sources.
func (s *Sources) Resolve(from, importPath string) string {
	if strings.HasPrefix(importPath, "./") || strings.HasPrefix(importPath, "../") {
		importPath = path.Join(path.Dir(from), importPath)
	}
	if _, exists := s.Files[importPath]; !exists {
		return ""
	}
	return importPath
}

// Tree implements sema.Sources. It parses a file again only if its text has changed.
func (s *Sources) Tree(file string) *syntax.File {
	text, exists := s.Files[file]
	if !exists {
		return nil
	}
	if s.trees == nil {
		s.trees = map[string]*syntax.File{}
	}
	if tree := s.trees[file]; tree == nil || tree.Source != text {
		s.trees[file], _ = syntax.Parse(text) // The tree lists its errors.
	}
	return s.trees[file]
}

// Versions implements sema.Sources.
func (s *Sources) Versions(file string) version.Range {
	if s.Compilers != nil {
		return s.Compilers
	}
	return sema.OwnVersions(s.Tree(file))
}
