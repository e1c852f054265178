package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Change replaces the text of one file.
type Change struct {
	Path string
	// Before is the text that After was made from.
	Before, After string
	// NewName, if set, renames the file within its folder. No other file may have that name.
	NewName string
}

// Write makes all the changes or none. Each file is replaced atomically and
// keeps its mode. If a file no longer holds its Before, nothing is written.
func (r *Root) Write(changes ...Change) error {
	r.writing.Lock()
	defer r.writing.Unlock()

	staged := make([]*stagedFile, 0, len(changes))
	for _, change := range changes {
		file, err := r.stage(change.Path, change.After)
		if err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
		defer file.discard()
		staged = append(staged, file)
	}
	for _, change := range changes {
		if now, err := r.ReadFile(change.Path); err != nil || now != change.Before {
			return fmt.Errorf("nothing was written: %s changed since it was read; run the fix again", change.Path)
		}
	}
	for i, file := range staged {
		if err := file.commit(); err != nil {
			return errors.Join(fmt.Errorf("write %s: %w", changes[i].Path, err), r.restore(changes[:i]))
		}
	}
	if err := renameAll(staged, changes); err != nil {
		return errors.Join(err, r.restore(changes))
	}
	return nil
}

// renameAll gives the files their new names, or leaves all with their old ones.
func renameAll(files []*stagedFile, changes []Change) error {
	for i, change := range changes {
		if change.NewName == "" {
			continue
		}
		if err := renameIn(files[i].folder, files[i].name, change.NewName); err != nil {
			err = fmt.Errorf("rename %s to %s: %w", change.Path, change.NewName, err)
			for j, done := range changes[:i] {
				if done.NewName != "" {
					err = errors.Join(err, renameIn(files[j].folder, done.NewName, files[j].name))
				}
			}
			return err
		}
	}
	return nil
}

func renameIn(folder *os.Root, from, to string) error {
	// Where letter case is ignored, the new name may find the file itself.
	if taken, err := folder.Lstat(to); err == nil {
		if own, err := folder.Lstat(from); err != nil || !os.SameFile(own, taken) {
			return fs.ErrExist
		}
	}
	return folder.Rename(from, to)
}

func (r *Root) restore(changes []Change) error {
	var failures []error
	for _, change := range changes {
		file, err := r.stage(change.Path, change.Before)
		if err == nil {
			err = file.commit()
			file.discard()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s was changed and could not be put back: %w", change.Path, err))
		}
	}
	return errors.Join(failures...)
}

// stagedFile is new content that waits beside the file it will replace.
type stagedFile struct {
	folder          *os.Root
	temporary, name string
}

func newStagedFile(folder *os.Root, name string) *stagedFile {
	return &stagedFile{folder: folder, temporary: ".solhint-mcp-" + rand.Text() + ".tmp", name: name}
}

func (r *Root) stage(path, text string) (*stagedFile, error) {
	info, err := r.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return nil, fmt.Errorf("%s is read-only; make it writable first", path)
	}
	// A link stays a link: the file it leads to is replaced.
	target, err := filepath.EvalSymlinks(r.Abs(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, cause(err))
	}
	folder, err := r.openFolder(filepath.Dir(target))
	if err != nil {
		return nil, err
	}
	file := newStagedFile(folder, filepath.Base(target))
	if err := file.fill(text, info.Mode().Perm()); err != nil {
		file.discard()
		return nil, fmt.Errorf("write %s: %w", path, cause(err))
	}
	return file, nil
}

func (r *Root) openFolder(dir string) (*os.Root, error) {
	if r.disk.confined == nil {
		return os.OpenRoot(dir)
	}
	if rel, ok := within(r.dir, dir); ok {
		return r.disk.confined.OpenRoot(rel)
	}
	return nil, outside(r.dir, dir)
}

func (f *stagedFile) fill(text string, mode fs.FileMode) error {
	file, err := f.folder.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err := file.WriteString(text); err != nil {
		_ = file.Close()
		return err
	}
	return errors.Join(file.Chmod(mode), file.Sync(), file.Close())
}

func (f *stagedFile) commit() error { return f.folder.Rename(f.temporary, f.name) }

func (f *stagedFile) discard() {
	_ = f.folder.Remove(f.temporary) // Gone already after a commit.
	_ = f.folder.Close()
}
