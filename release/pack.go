package release

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/homebrew"
	"github.com/solhint-mcp/solhint-mcp/release/mcpb"
)

const (
	readmeNames  = `(?i)^readme(\.md|\.txt)?$`
	licenseNames = `(?i)^(licen[cs]e|copying|notice)([.-].*)?$`
)

// documents reads the files at the top of the project whose names match a pattern.
func (p *project) documents(pattern string) (map[string][]byte, error) {
	entries, err := os.ReadDir(p.dir)
	if err != nil {
		return nil, err
	}
	files, wanted := map[string][]byte{}, regexp.MustCompile(pattern)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && wanted.MatchString(name) && !strings.HasSuffix(name, ".go") {
			if files[name], err = os.ReadFile(p.path(name)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (b *builder) packNPM(ctx context.Context) error {
	readme, readmeErr := b.documents(readmeNames)
	licenses, licensesErr := b.documents(licenseNames)
	dir := b.path(distFolder, npmFolder)
	if err := errors.Join(readmeErr, licensesErr, os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	wrapper := npmwrap.Wrapper{
		Manifest: b.packageText, Version: b.plan.Version, Command: b.command, PlatformPrefix: b.platformPrefix(),
		Repository: "git+" + b.plan.homepage() + ".git", Readme: readme, Licenses: licenses,
	}
	b.plan.Platforms = make([]npmwrap.Package, len(b.binaries))
	err := errors.Join(parallel.Each(ctx, len(b.binaries), func(i int) (err error) {
		binary := b.binaries[i]
		b.plan.Platforms[i], err = wrapper.PackPlatform(dir, npmwrap.Binary{GOOS: binary.GOOS, GOARCH: binary.GOARCH, Path: binary.Path})
		return err
	})...)
	if err == nil {
		b.plan.Root, err = wrapper.PackRoot(dir, b.plan.Platforms)
	}
	return err
}

// packBundles also writes the final server.json, which lists them.
func (b *builder) packBundles(ctx context.Context) error {
	common, err := b.bundle()
	if err != nil {
		return err
	}
	binaries := slices.DeleteFunc(slices.Clone(b.binaries), func(a artifact) bool {
		return !slices.Contains([]string{"darwin", "linux", "windows"}, a.GOOS) || a.GOARCH != "amd64" && a.GOARCH != "arm64"
	})
	files := make([]File, len(binaries))
	err = errors.Join(parallel.Each(ctx, len(binaries), func(i int) (err error) {
		binary, bundle := binaries[i], common
		bundle.Platform, _ = npmwrap.Platform(binary.GOOS, binary.GOARCH)
		if bundle.Program, err = os.ReadFile(binary.Path); err != nil {
			return err
		}
		var packed bytes.Buffer
		if err := bundle.Write(&packed); err != nil {
			return err
		}
		files[i], err = b.write(fmt.Sprintf("%s_%s_%s_%s.mcpb", b.command, b.plan.Version, binary.GOOS, binary.GOARCH), packed.Bytes())
		return err
	})...)
	if err != nil {
		return err
	}
	b.plan.Assets = append(b.plan.Assets, files...)
	return b.writeServer(files)
}

// bundle is what the bundles of all platforms have in common.
func (b *builder) bundle() (mcpb.Bundle, error) {
	listed, _ := b.npmPackage()
	derived := mcpb.LaunchOf(listed)
	author, _, _ := strings.Cut(textOrMember(b.pkg.Author, "name"), " <")
	licenses, err := b.documents(licenseNames)
	bundle := mcpb.Bundle{
		Name: b.command, DisplayName: b.server.Title, Version: b.plan.Version, Description: b.server.Description,
		Author: cmp.Or(author, strings.Split(b.plan.Repository, "/")[0]), License: textOrMember(b.pkg.License, "type"),
		Homepage: cmp.Or(b.server.WebsiteURL, b.plan.homepage()), Launch: *cmp.Or(b.pkg.Settings.Bundle, &derived), Documents: licenses,
	}
	for _, tool := range b.offered.Tools {
		bundle.Tools = append(bundle.Tools, mcpb.Tool{Name: tool.Name, Description: tool.Description})
	}
	return bundle, err
}

func (b *builder) writeServer(bundles []File) error {
	server := *b.server
	server.Version, server.Packages = b.plan.Version, slices.Clone(server.Packages)
	for i, listed := range server.Packages {
		if listed.Version != "" {
			server.Packages[i].Version = b.plan.Version
		}
	}
	for _, bundle := range bundles {
		server.Packages = append(server.Packages, model.Package{
			RegistryType: model.RegistryTypeMCPB, Identifier: b.plan.assetURL(bundle.Name), Version: b.plan.Version,
			FileSHA256: bundle.SHA256, Transport: model.Transport{Type: model.TransportTypeStdio},
		})
	}
	text := indented(server)
	// The bundles may have taken it past one of the Registry's limits.
	if _, problems := registry.Parse(distFolder+"/"+serverFile, text); registry.HasErrors(problems) && !b.plan.Snapshot {
		return &CheckError{Report{Problems: problems}}
	}
	file, err := b.write(serverFile, text)
	b.plan.Assets = append(b.plan.Assets, file)
	return err
}

func (b *builder) writeFormula(context.Context) error {
	formula := homebrew.Formula{
		Name: b.command, Program: b.binaries[0].program(), Description: b.server.Description, Version: b.plan.Version,
		Homepage: cmp.Or(b.server.WebsiteURL, b.plan.homepage()), License: textOrMember(b.pkg.License, "type"), ServeArgs: b.serveArgs(),
	}
	for _, binary := range b.binaries {
		if archive, ok := b.output.archiveOf(binary); ok && homebrew.Supports(binary.GOOS, binary.GOARCH) {
			asset := b.plan.Assets[slices.IndexFunc(b.plan.Assets, func(f File) bool { return f.Name == archive.Name })]
			formula.Archives = append(formula.Archives, homebrew.Archive{GOOS: binary.GOOS, GOARCH: binary.GOARCH, URL: b.plan.assetURL(asset.Name), SHA256: asset.SHA256})
		}
	}
	ruby, err := formula.Ruby()
	switch {
	case err == nil:
		b.plan.Formula, err = b.write("homebrew/"+homebrew.FileName(b.command), []byte(ruby))
	case b.plan.Tap == "":
		fmt.Fprintf(b.options.Log, "No formula was written: %v.\n", err)
		return nil
	}
	return err
}

// indented is for values of this package's own types, which always encode.
func indented(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return text.Bytes()
}
