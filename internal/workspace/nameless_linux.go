package workspace

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createNameless opens a file in folder that goes away with the process, unless giveName is called.
func createNameless(folder *os.Root, mode fs.FileMode) (*os.File, error) {
	file, err := folder.OpenFile(".", os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, err
	}
	// A name can only be given through /proc. And half of the descriptors stay free, for the files that get one at once.
	var limit unix.Rlimit
	if _, err := os.Stat(procPath(file)); err != nil || unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil || uint64(file.Fd()) > limit.Cur/2 {
		_ = file.Close()
		return nil, fs.ErrInvalid
	}
	return file, nil
}

func giveName(file *os.File, folder *os.Root, name string) error {
	dir, err := folder.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	return unix.Linkat(unix.AT_FDCWD, procPath(file), int(dir.Fd()), name, unix.AT_SYMLINK_FOLLOW)
}

func procPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }
