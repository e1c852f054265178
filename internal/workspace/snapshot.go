// Package workspace is the one way to a project's files: a snapshot to read
// from, the selection of files, the reading of text, and atomic writes.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 16 << 20

var (
	// ErrOutside is the cause of every refusal to leave the root.
	ErrOutside = errors.New("is outside the project root")
	// ErrBrokenLink is the cause of a failure to read through a link that leads nowhere.
	// It is not fs.ErrNotExist, so that such a config is not taken for an absent one.
	ErrBrokenLink = errors.New("is a link to a file that does not exist")
)

// IsMissing reports whether err says that there is nothing at a path.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Tree is where a snapshot's files are kept, such as the disk. Its methods take
// paths as Locate returns them, follow links, and start their errors with the path.
type Tree interface {
	// Stat describes a file or a folder.
	Stat(path string) (fs.FileInfo, error)
	// ReadFile returns the bytes of a regular file as a string, unchanged.
	ReadFile(path string) (string, error)
	// ReadDir lists a folder, in any order.
	ReadDir(path string) ([]fs.DirEntry, error)
	// IsLink reports whether the last element of path is itself a link.
	IsLink(path string) bool
	// RealPath is the absolute path that path leads to, with no link in it.
	RealPath(path string) (string, error)
	// Unconfined is the same tree, with leave to reach outside the project.
	Unconfined() Tree
}

// Snapshot is a project to read from. Its methods take paths as Rel returns
// them. Unless it is trusted, they do not reach outside the project, even
// through a link. It is safe for concurrent use.
type Snapshot struct {
	Tree
	// dir has no symbolic links in it; givenDir is the same folder as the user spelt it.
	dir, givenDir string
}

// With is the same project with the files of another tree.
func (s *Snapshot) With(tree Tree) *Snapshot {
	return &Snapshot{Tree: tree, dir: s.dir, givenDir: s.givenDir}
}

// Trusted is the view for paths that the project itself chose, as in a config
// or an import. They may lead outside it.
func (s *Snapshot) Trusted() *Snapshot { return s.With(s.Unconfined()) }

// IsConfined is false for a snapshot that is trusted.
func (s *Snapshot) IsConfined() bool { return s.Tree != s.Unconfined() }

// Dir is the absolute path of the root.
func (s *Snapshot) Dir() string { return s.dir }

// Abs is the absolute form of path.
func (s *Snapshot) Abs(path string) string { return absolute(s.dir, path) }

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

// Rel turns a path from a user, absolute or relative to the root, into a clean
// relative path with forward slashes.
func (s *Snapshot) Rel(path string) (string, error) {
	if !filepath.IsAbs(path) {
		if filepath.IsLocal(filepath.Clean(path)) {
			return filepath.ToSlash(filepath.Clean(path)), nil
		}
		if rel, ok := within(s.dir, s.Abs(path)); ok && strings.HasPrefix(filepath.Clean(path), "..") {
			return rel, nil
		}
		return "", outside(s.dir, path)
	}
	for _, dir := range []string{s.dir, s.givenDir} {
		if rel, ok := within(dir, path); ok {
			return rel, nil
		}
	}
	if resolved, err := s.RealPath(path); err == nil {
		if rel, ok := within(s.dir, resolved); ok {
			return rel, nil
		}
	}
	return "", outside(s.dir, path)
}

func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func outside(dir, path string) error {
	return fmt.Errorf("%s %w (%s); give a path inside it", path, ErrOutside, dir)
}

// Locate is Rel for a path that may lie outside the root: the result then starts with "../".
// A relative path is taken from dir, itself relative to the root.
func (s *Snapshot) Locate(dir, path string) string {
	if !filepath.IsAbs(path) {
		return filepath.ToSlash(filepath.Join(dir, path))
	}
	if rel, err := s.Rel(path); err == nil {
		return rel
	}
	return s.fromRoot(path)
}

func (s *Snapshot) fromRoot(absolute string) string {
	rel, err := filepath.Rel(s.dir, absolute)
	if err != nil { // Another drive.
		return filepath.ToSlash(absolute)
	}
	return filepath.ToSlash(rel)
}

// ID is the one path of a file or folder, however many links lead to it, as
// Locate spells it. A path that leads nowhere is its own ID.
func (s *Snapshot) ID(path string) string {
	resolved, err := s.RealPath(path)
	if err != nil {
		return path
	}
	return s.fromRoot(resolved)
}

// Exists reports whether path leads to a file or a folder.
func (s *Snapshot) Exists(path string) bool {
	_, err := s.Stat(path)
	return err == nil
}

// Names lists what is in a folder, sorted. It is empty if the folder cannot be read.
func (s *Snapshot) Names(dir string) []string {
	entries, _ := s.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	slices.Sort(names)
	return names
}

// Ancestors lists the root and each folder above it, nearest first, as Locate spells them.
func (s *Snapshot) Ancestors() []string {
	dirs := []string{"."}
	for dir := s.dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, path.Join(dirs[len(dirs)-1], ".."))
	}
	return dirs
}

// RepositoryTop is the top of the Git repository that holds the folder dir, as
// Locate spells it. Outside any repository, it is dir itself.
func (s *Snapshot) RepositoryTop(dir string) string {
	trusted := s.Trusted()
	for above := s.Abs(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		if top := s.fromRoot(above); trusted.Exists(path.Join(top, ".git")) {
			return top
		}
	}
	return dir
}
