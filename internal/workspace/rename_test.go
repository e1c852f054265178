package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteUndoesEverythingIfANewNameIsTaken(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"first", "second", "taken"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	err = root.Write(
		Change{Path: "first", Before: "first", After: "new", NewName: "free"},
		Change{Path: "second", Before: "second", After: "new", NewName: "taken"})
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, fs.ErrExist) || len(entries) != 3 {
		t.Fatalf("got %v and %v", err, entries)
	}
	for _, entry := range entries {
		if text, _ := root.ReadFile(entry.Name()); text != entry.Name() {
			t.Errorf("%s holds %q", entry.Name(), text)
		}
	}
}
