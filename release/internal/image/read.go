package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
)

// has reports whether an image has a file of that name in any folder.
func has(image v1.Image, fileName string) bool {
	_, err := read(image, func(name string) bool { return path.Base(name) == fileName })
	return err == nil
}

// read returns the first of an image's files that is wanted.
func read(image v1.Image, wanted func(name string) bool) ([]byte, error) {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	for archive := tar.NewReader(flattened); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, err
		}
		if wanted(path.Join("/", header.Name)) {
			return io.ReadAll(archive)
		}
	}
}

func open(dir string) (v1.ImageIndex, error) { return layout.ImageIndexFromPath(dir) }

// CheckIntact makes sure that each blob in a folder of images still has the hash that it is named by.
func CheckIntact(dir string) error {
	index, err := open(dir)
	if err != nil {
		return err
	}
	listed, err := index.IndexManifest()
	if err != nil {
		return err
	}
	for _, entry := range listed.Manifests {
		image, err := index.Image(entry.Digest)
		if err != nil {
			return err
		}
		parts, err := image.Manifest()
		if err != nil {
			return err
		}
		for _, blob := range append([]v1.Descriptor{entry, parts.Config}, parts.Layers...) {
			if data, err := os.ReadFile(filepath.Join(dir, "blobs", "sha256", blob.Digest.Hex)); err != nil || artifact.Hash(data) != blob.Digest.Hex {
				return fmt.Errorf("the blob %.12s is gone or has changed", blob.Digest.Hex)
			}
		}
	}
	return nil
}

// ErrForeign means that no image of an index runs on this machine.
var ErrForeign = errors.New("no image is for this machine")

// Unpack copies the entry point of a CPU's image out of the folder from, and returns the command that runs it.
func Unpack(from, cpu, into string) ([]string, error) {
	index, err := open(from)
	if err != nil {
		return nil, err
	}
	return unpack(index, cpu, into)
}

func unpack(index v1.ImageIndex, cpu, into string) ([]string, error) {
	listed, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(listed.Manifests, func(d v1.Descriptor) bool { return d.Platform != nil && d.Platform.Architecture == cpu })
	if i < 0 {
		return nil, ErrForeign
	}
	image, err := index.Image(listed.Manifests[i].Digest)
	if err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	command := slices.Clone(config.Config.Entrypoint)
	if len(command) == 0 || !strings.HasPrefix(command[0], "/") {
		return nil, errors.New("the image has no entry point")
	}
	program, err := read(image, func(name string) bool { return name == command[0] })
	if err != nil {
		return nil, fmt.Errorf("read %s in the image: %w", command[0], err)
	}
	command[0] = filepath.Join(into, path.Base(command[0]))
	return command, os.WriteFile(command[0], program, 0o755)
}
