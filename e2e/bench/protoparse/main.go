// Command protoparse parses the .proto files under the given folders on every
// core and does nothing else. It is the floor that lint-proto is measured against.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

func main() {
	if err := parseAll(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func parseAll(folders []string) error {
	var paths []string
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".proto" {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(parallel.Each(context.Background(), len(paths), func(i int) error {
		data, err := os.ReadFile(paths[i])
		if err == nil {
			_, err = parser.Parse(paths[i], bytes.NewReader(data), reporter.NewHandler(nil))
		}
		return err
	})...)
}
