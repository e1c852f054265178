package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Save is os.WriteFile that makes missing folders, and leaves the file as it was if it
// fails, as on a full disk. It is for paths that a person or this program chose.
func Save(path string, data []byte, mode fs.FileMode) error {
	if err := save(path, data, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func save(path string, data []byte, mode fs.FileMode) error {
	info, err := os.Stat(path)
	if err == nil {
		if !info.Mode().IsRegular() { // Such as /dev/stdout, which must not be replaced.
			return os.WriteFile(path, data, mode)
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	file := newStagedFile(folder, filepath.Base(path))
	defer file.discard()
	if err := file.fill(string(data), mode, info); err != nil {
		return err
	}
	return file.commit()
}
