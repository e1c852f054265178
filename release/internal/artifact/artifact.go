// Package artifact is the list that builders hand to destinations.
package artifact

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
)

// Folder holds every artifact, and Entry is the final server.json within it.
const (
	Folder = "dist"
	Entry  = "server.json"
)

// The kinds of artifact, beside the registry types of server.json.
const (
	// Asset is a file of the GitHub release.
	Asset = "asset"
	// Platform is the npm package that holds a native program for one platform.
	Platform = "platform"
	Formula  = "formula"
)

// File is a file in Folder.
type File struct {
	// Name is the name under which it is published, and Path leads to it from Folder.
	Name, Path, SHA256 string
}

// Artifact is one thing that a release publishes.
type Artifact struct {
	Kind string
	File
	// Package and Version name the package that it is, or is a file of.
	Package, Version string
	// Digest is the hash by which npm or an image registry knows it.
	Digest string
}

// List holds artifacts in the order in which they are published.
type List []Artifact

// Of returns the artifacts of some kinds.
func (l List) Of(kinds ...string) List {
	return slices.DeleteFunc(slices.Clone(l), func(a Artifact) bool { return !slices.Contains(kinds, a.Kind) })
}

// Has reports whether any artifact is of a package.
func (l List) Has(kind, name string) bool {
	return slices.ContainsFunc(l, func(a Artifact) bool { return a.Kind == kind && a.Package == name })
}

// Release says what a list of artifacts is a release of.
type Release struct {
	// Name is the server's name in the MCP Registry.
	Name, Version, Tag, Commit string
	// Repository and Tap are OWNER/NAME on GitHub. Either may be "".
	Repository, Tap string
}

// Homepage is the page of the repository.
func (r Release) Homepage() string { return "https://github.com/" + r.Repository }

// AssetURL is where an asset will be once the release is public.
func (r Release) AssetURL(name string) string {
	return r.Homepage() + "/releases/download/" + url.PathEscape(r.Tag) + "/" + url.PathEscape(name)
}

// Hash is the SHA-256 of data, in hex.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// JSON is the indented text of a value of our own types, which always encode.
func JSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return text.Bytes()
}
