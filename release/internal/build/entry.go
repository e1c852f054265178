package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/launch"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
	"github.com/solhint-mcp/solhint-mcp/release/mcpb"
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

// hasBundles reports whether anything says how a host would start the bare program on stdio.
func (j *job) hasBundles() bool {
	if j.program == nil {
		return false
	}
	lead := j.program.lead
	return j.Settings.Bundle != nil || lead.Transport.URL == "" && lead.RegistryType != model.RegistryTypeOCI &&
		(j.MakerOf(lead) == manifest.Wrapper || lead.RegistryType == model.RegistryTypeMCPB)
}

func (j *job) packBundles(ctx context.Context) ([]artifact.File, error) {
	if !j.hasBundles() {
		return nil, nil
	}
	if strings.Contains(j.Tag, "/") {
		fmt.Fprintf(j.Log, "No bundles are made, as the Registry takes none from a tag with a slash, such as %s.\n", j.Tag)
		return nil, nil
	}
	common, err := j.bundle(ctx)
	if err != nil {
		return nil, err
	}
	binaries := slices.DeleteFunc(slices.Clone(j.program.binaries), func(b built) bool {
		return !slices.Contains([]string{"darwin", "linux", "windows"}, b.GOOS) || b.GOARCH != "amd64" && b.GOARCH != "arm64"
	})
	files := make([]artifact.File, len(binaries))
	return files, errors.Join(parallel.Each(ctx, len(binaries), func(i int) (err error) {
		binary, bundle := binaries[i], common
		bundle.Platform, _ = npmwrap.Platform(binary.GOOS, binary.GOARCH)
		if bundle.Program, err = os.ReadFile(binary.Path); err != nil {
			return err
		}
		var packed bytes.Buffer
		if err := bundle.Write(&packed); err != nil {
			return err
		}
		files[i], err = j.write(fmt.Sprintf("%s_%s_%s_%s.mcpb", j.program.command, j.Version, binary.GOOS, binary.GOARCH), packed.Bytes())
		return err
	})...)
}

// bundle is what the bundles of all platforms have in common.
func (j *job) bundle(ctx context.Context) (mcpb.Bundle, error) {
	lead, author := j.program.lead, ""
	if npm, ok := lead.Manifest.(*manifest.NPM); ok {
		author = npm.AuthorName()
	}
	licenses, err := j.Documents(manifest.Licenses)
	bundle := mcpb.Bundle{
		Name: j.program.command, DisplayName: j.Server.Title, Version: j.Version, Description: j.Server.Description,
		Author: cmp.Or(author, path.Dir(j.Repository)), License: j.License(),
		Homepage: j.homepage(), Launch: mcpb.LaunchOf(lead.Package), Documents: licenses,
	}
	offered := j.offered
	if own := j.Settings.Bundle; own != nil && err == nil {
		bundle.Launch = *own
		start := launch.Launch{Args: own.DefaultArgs(), Env: launch.Of(lead.Package, j.program.answers).Env}
		for name, value := range own.Env {
			start.Env[name] = cmp.Or(start.Env[name], mcpb.Launch{Args: []string{value}, UserConfig: own.UserConfig}.DefaultArgs()[0])
		}
		if offered, err = launch.Program(j.program.local.Path).Start(ctx, start); err != nil {
			return bundle, fmt.Errorf("started as the setting bundle says, the server makes no handshake: %w", err)
		}
	}
	if offered != nil {
		for _, tool := range offered.Tools {
			bundle.Tools = append(bundle.Tools, mcpb.Tool{Name: tool.Name, Description: tool.Description})
		}
	}
	return bundle, err
}
