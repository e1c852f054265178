package build

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
)

// writeEntry packs the bundles, and writes the final server.json, which lists them.
// It is the last asset, so a release that has it has them all.
func (j *job) writeEntry(ctx context.Context) error {
	bundles, err := j.packBundles(ctx)
	if err != nil {
		return err
	}
	server := *j.Server
	server.Version, server.Packages = j.Version, nil
	for _, pkg := range j.Packages {
		listed := j.Published(pkg)
		if listed.Version != "" {
			listed.Version = j.Version
		}
		if listed.RegistryType == model.RegistryTypeMCPB {
			if listed.FileSHA256, err = j.hashOfListed(pkg, bundles); err != nil {
				return err
			}
		}
		server.Packages = append(server.Packages, listed)
	}
	// Where server.json lists nothing but bundles, it has chosen them.
	addsOurs := j.program != nil && j.program.lead.RegistryType != model.RegistryTypeMCPB
	for _, bundle := range bundles {
		if addsOurs && !j.hasAsset(bundle.Name) {
			j.addAsset(bundle)
			server.Packages = append(server.Packages, model.Package{
				RegistryType: model.RegistryTypeMCPB, Identifier: j.AssetURL(bundle.Name), Version: j.Version,
				FileSHA256: bundle.SHA256, Transport: model.Transport{Type: model.TransportTypeStdio},
			})
		}
	}
	text := artifact.JSON(server)
	// The bundles may have taken it past one of the Registry's limits.
	if _, problems := registry.Parse(artifact.Folder+"/"+artifact.Entry, text); registry.HasErrors(problems) && !j.Snapshot {
		return &manifest.Refusal{Problems: problems}
	}
	file, err := j.write(artifact.Entry, text)
	j.addAsset(file)
	return err
}

func (j *job) hasAsset(name string) bool {
	return slices.ContainsFunc(j.Artifacts.Of(artifact.Asset), func(a artifact.Artifact) bool { return a.Name == name })
}

// hashOfListed makes a bundle that server.json lists an asset, if it is one of ours or lies in the project.
func (j *job) hashOfListed(pkg *manifest.Package, ours []artifact.File) (string, error) {
	name := path.Base(pkg.Identifier)
	if strings.HasPrefix(pkg.Identifier, j.Homepage()+"/releases/download/") {
		file, err := j.findBundle(name, ours)
		if err != nil {
			return "", err
		}
		if file.Name != "" {
			if !j.hasAsset(name) {
				j.addAsset(file)
			}
			return file.SHA256, nil
		}
	}
	if pkg.FileSHA256 == manifest.UnknownHash && !j.Snapshot {
		j.Refuse(j.ServerFile, pkg.Key+".fileSha256", fmt.Sprintf("pack %s before the build, into dist/ or beside %s", name, j.ServerFile), "is not known, and there is no such bundle here to take it from")
		return "", j.Err()
	}
	j.await(pkg.Package)
	return pkg.FileSHA256, nil
}

func (j *job) findBundle(name string, ours []artifact.File) (artifact.File, error) {
	if i := slices.IndexFunc(ours, func(file artifact.File) bool { return file.Name == name }); i >= 0 {
		return ours[i], nil
	}
	for _, place := range []string{j.Path(name), j.Path(artifact.Folder, name)} {
		if data, err := os.ReadFile(place); err == nil {
			return j.write(name, data)
		}
	}
	return artifact.File{}, nil
}
