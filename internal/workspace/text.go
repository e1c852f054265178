package workspace

import (
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a file that is never written back, such as a config. It drops
// a byte order mark, decodes the UTF-16 that Windows PowerShell saves, and ends lines with LF.
func (r *Root) ReadText(path string) (string, error) {
	data, err := r.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), data)
	return lineEnds.Replace(text), err
}

// Locate is Rel for a path that may lie outside the root: the result then starts with "../".
// A relative path is taken from dir, itself relative to the root.
func (r *Root) Locate(dir, path string) string {
	if !filepath.IsAbs(path) {
		return filepath.ToSlash(filepath.Join(dir, path))
	}
	if rel, err := r.Rel(path); err == nil {
		return rel
	}
	rel, err := filepath.Rel(r.dir, path)
	if err != nil { // Another drive.
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(rel)
}

// Ancestors lists the root and each folder above it, nearest first, as Locate spells them.
func (r *Root) Ancestors() []string {
	dirs := []string{"."}
	for dir := r.dir; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		dirs = append(dirs, r.Locate(dirs[len(dirs)-1], ".."))
	}
	return dirs
}
