// Package workspace is the project on disk: confinement to its root, finding
// files, ignore files, and atomic writes.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 16 << 20

// ErrOutside is the cause of every refusal to leave the root.
var ErrOutside = errors.New("is outside the project root")

// Root is a project folder. Its methods take paths as Rel returns them, and do
// not reach outside the folder, even through a symbolic link.
type Root struct {
	// dir has no symbolic links in it; givenDir is the same folder as the user spelt it.
	dir, givenDir string
	confined      *os.Root
	followLinks   bool
	writing       sync.Mutex
}

// Open opens the project in dir.
func Open(dir string) (*Root, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(given)
	if err != nil {
		return nil, fmt.Errorf("cannot open the project folder %s: %w", given, cause(err))
	}
	confined, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, fmt.Errorf("cannot open the project folder %s: %w", given, cause(err))
	}
	return &Root{dir: resolved, givenDir: given, confined: confined}, nil
}

// OpenTrusted is Open for the command line, where a person chose the paths:
// symbolic links are followed wherever they lead.
func OpenTrusted(dir string) (*Root, error) {
	root, err := Open(dir)
	if err == nil {
		root.followLinks = true
	}
	return root, err
}

// Trusted is a view of the same folder for paths that the project itself chose,
// as in a config or an import. They may lead outside it. Do not close the view.
func (r *Root) Trusted() *Root {
	return &Root{dir: r.dir, givenDir: r.givenDir, confined: r.confined, followLinks: true}
}

// Close releases the folder.
func (r *Root) Close() { _ = r.confined.Close() }

// Dir is the absolute path of the root.
func (r *Root) Dir() string { return r.dir }

// Abs is the absolute form of path.
func (r *Root) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.dir, filepath.FromSlash(path))
}

// Rel turns a path from a user, absolute or relative to the root, into a clean
// relative path with forward slashes.
func (r *Root) Rel(path string) (string, error) {
	if !filepath.IsAbs(path) {
		if filepath.IsLocal(filepath.Clean(path)) {
			return filepath.ToSlash(filepath.Clean(path)), nil
		}
		if rel, ok := within(r.dir, r.Abs(path)); ok && strings.HasPrefix(filepath.Clean(path), "..") {
			return rel, nil
		}
		return "", r.outside(path)
	}
	for _, dir := range []string{r.dir, r.givenDir} {
		if rel, ok := within(dir, path); ok {
			return rel, nil
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		if rel, ok := within(r.dir, resolved); ok {
			return rel, nil
		}
	}
	return "", r.outside(path)
}

func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func (r *Root) outside(path string) error {
	return fmt.Errorf("%s %w (%s); give a path inside it", path, ErrOutside, r.dir)
}

// reach applies an operation to path. os.Root refuses every absolute link, so
// a refusal gets a second look at where the links really lead.
func reach[T any](r *Root, path string, confined func(*os.Root, string) (T, error), free func(string) (T, error)) (T, error) {
	var none T
	var value T
	var err error
	if r.followLinks {
		value, err = free(r.Abs(path))
	} else if value, err = confined(r.confined, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		if resolved, linkErr := filepath.EvalSymlinks(r.Abs(path)); linkErr == nil {
			rel, ok := within(r.dir, resolved)
			if !ok {
				return none, r.outside(path)
			}
			value, err = confined(r.confined, rel)
		}
	}
	if err != nil {
		return none, fmt.Errorf("%s: %w", path, cause(err))
	}
	return value, nil
}

// cause strips the system call and the absolute path from a file error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Stat describes the file at path, following links.
func (r *Root) Stat(path string) (fs.FileInfo, error) {
	return reach(r, path, (*os.Root).Stat, os.Stat)
}

func (r *Root) open(path string) (*os.File, error) {
	return reach(r, path,
		func(root *os.Root, name string) (*os.File, error) { return root.OpenFile(name, readFlags, 0) },
		func(name string) (*os.File, error) { return os.OpenFile(name, readFlags, 0) })
}

// ReadFile returns the bytes of a regular file as a string, unchanged.
func (r *Root) ReadFile(path string) (string, error) {
	file, err := r.open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", path, cause(err))
	case info.IsDir():
		return "", fmt.Errorf("%s is a folder, not a file", path)
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxFileSize:
		return "", fmt.Errorf("%s is larger than the limit of 16 MiB; split it or exclude it", path)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return "", fmt.Errorf("%s: %w", path, cause(err))
	}
	// Nothing else holds data, and a copy would double the memory that sources take.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// readFlags keep a named pipe from blocking the open. Regular files are unaffected.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK
