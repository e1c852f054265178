package workspace

import (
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

// Write makes all the changes or none. Each file is replaced atomically, and keeps
// its mode and its owner. If a file no longer holds its Before, nothing is written.
func (r *Root) Write(changes ...Change) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	w := &writer{Root: r, folders: map[string]*os.Root{}, targets: map[string]string{}}
	defer w.close()

	staged := make([]*stagedFile, 0, len(changes))
	for _, change := range changes {
		file, err := w.stage(change.Path, change.After)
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
			return errors.Join(fmt.Errorf("write %s: %w", changes[i].Path, err), w.restore(changes[:i]))
		}
	}
	if err := renameAll(staged, changes); err != nil {
		return errors.Join(err, w.restore(changes))
	}
	return nil
}

// writer is one call of Write.
type writer struct {
	*Root
	// folders are open, by their real paths.
	folders map[string]*os.Root
	// targets maps the real path of each file to the path that its change has.
	targets map[string]string
}

func (w *writer) close() {
	for _, folder := range w.folders {
		_ = folder.Close()
	}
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

func (w *writer) restore(changes []Change) error {
	var failures []error
	for _, change := range changes {
		file, err := w.stage(change.Path, change.Before)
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

func (w *writer) stage(path, text string) (*stagedFile, error) {
	info, err := w.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return nil, fmt.Errorf("%s is read-only; make it writable first", path)
	}
	// A link stays a link: the file it leads to is replaced.
	target, err := w.RealPath(path)
	if err != nil {
		return nil, err
	}
	if other, taken := w.targets[target]; taken && other != path {
		return nil, fmt.Errorf("%s and %s are one file; name only one of them", other, path)
	}
	w.targets[target] = path
	folder, err := w.openFolder(filepath.Dir(target))
	if err != nil {
		return nil, err
	}
	file := newStagedFile(folder, filepath.Base(target))
	if err := file.fill(text, info.Mode().Perm(), info); err != nil {
		file.discard()
		return nil, fmt.Errorf("write %s: %w", path, cause(err))
	}
	return file, nil
}

func (w *writer) openFolder(dir string) (folder *os.Root, err error) {
	switch rel, inside := within(w.dir, dir); {
	case w.folders[dir] != nil:
		return w.folders[dir], nil
	case w.disk.confined == nil:
		folder, err = os.OpenRoot(dir)
	case inside:
		folder, err = w.disk.confined.OpenRoot(rel)
	default:
		err = outside(w.dir, dir)
	}
	if err == nil {
		w.folders[dir] = folder
		sweep(folder)
	}
	return folder, err
}
