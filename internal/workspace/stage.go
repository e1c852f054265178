package workspace

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"
)

const (
	temporaryPrefix, temporarySuffix = ".solhint-mcp-", ".tmp"
	// abandonedAfter is the age at which a temporary file can only be that of a process that was killed.
	abandonedAfter = 10 * time.Minute
)

// stagedFile is new content that waits beside the file it will replace.
type stagedFile struct {
	folder          *os.Root
	temporary, name string
	// nameless holds the content until the commit, where the system allows, so that a kill leaves nothing behind.
	nameless *os.File
}

func newStagedFile(folder *os.Root, name string) *stagedFile {
	return &stagedFile{folder: folder, temporary: temporaryPrefix + rand.Text() + temporarySuffix, name: name}
}

// fill stores text with mode, and with the owner of the file that it replaces, if there is one.
func (f *stagedFile) fill(text string, mode fs.FileMode, replaces fs.FileInfo) error {
	file, err := createNameless(f.folder, mode)
	if err == nil {
		f.nameless = file
	} else if file, err = f.folder.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return err
	}
	if _, err = file.WriteString(text); err == nil {
		if replaces != nil {
			copyOwner(file, replaces)
		}
		err = errors.Join(file.Chmod(mode), file.Sync())
	}
	if f.nameless == nil {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (f *stagedFile) commit() error {
	if f.nameless != nil {
		if err := giveName(f.nameless, f.folder, f.temporary); err != nil {
			return err
		}
	}
	return f.folder.Rename(f.temporary, f.name)
}

func (f *stagedFile) discard() {
	if f.nameless != nil {
		_ = f.nameless.Close() // It was synced.
	}
	_ = f.folder.Remove(f.temporary) // Gone already after a commit.
}

// sweep removes the temporary files that a killed process left in folder.
func sweep(folder *os.Root) {
	entries, _ := fs.ReadDir(folder.FS(), ".") // They do no harm where they are.
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = folder.Remove(name)
			}
		}
	}
}
