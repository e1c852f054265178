//go:build !linux

package workspace

import (
	"errors"
	"io/fs"
	"os"
)

func createNameless(*os.Root, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func giveName(*os.File, *os.Root, string) error { return errors.ErrUnsupported }
