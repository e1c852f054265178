package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/github"
	"github.com/solhint-mcp/solhint-mcp/release/homebrew"
)

const installTimeout = 5 * time.Minute

// VerifyOptions configure Verify.
type VerifyOptions struct {
	// Dir holds the manifests, which supply the names. No build is needed.
	Dir string
	// Version is "" for the one in the manifests.
	Version string
	Selection
	Endpoints
	// GitHubToken may be "". It only lifts the API's rate limit.
	GitHubToken string
	// Log receives progress. It may be nil.
	Log io.Writer
}

// verifier is one run of Verify.
type verifier struct {
	VerifyOptions
	*project
	retry retry.Policy
	// assets holds the hash of each file of the release, as it was downloaded.
	assets map[string]string
	// claims holds the hashes that the release's own files give for each other.
	claims []claim
	// assetsErr is why the release could not be read.
	assetsErr error
}

// claim is one place's word on the hash of an asset.
type claim struct{ source, asset, hash string }

// Verify looks at a published version as a user would, and returns one outcome
// for each destination. The error is for a project that cannot be read.
func Verify(ctx context.Context, options VerifyOptions) ([]Outcome, error) {
	v := &verifier{VerifyOptions: options, project: loadProject(options.Dir), retry: retry.Brief(orDiscard(options.Log))}
	if err := v.checkError(); err != nil {
		return nil, err
	}
	if v.Version = versionOf(cmp.Or(v.Version, v.server.Version)); !isVersion(v.Version) {
		return nil, fmt.Errorf("%q is not a version", v.Version)
	}
	skips, err := v.skips(v.Version, v.pkg.Settings.HomebrewTap)
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, destination := range []struct {
		name   string
		verify func(context.Context) (string, error)
	}{{GitHub, v.verifyAssets}, {NPM, v.verifyNPX}, {Registry, v.verifyListing}, {Homebrew, v.verifyFormula}} {
		outcome := Outcome{Destination: destination.name, Status: Skipped, Detail: skips[destination.name]}
		if outcome.Detail == "" {
			outcome.Status = Verified
			if outcome.Subject, err = destination.verify(ctx); errors.As(err, new(skip)) {
				outcome = Outcome{destination.name, "", Skipped, err.Error()}
			} else if err != nil {
				outcome = Outcome{destination.name, "", Failed, err.Error()}
			}
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, context.Cause(ctx)
}

// download fetches the release's assets, once.
func (v *verifier) download(ctx context.Context) error {
	if v.assets == nil {
		v.assets = map[string]string{}
		v.assetsErr = v.retry.Do(ctx, func() error { return v.hashAssets(ctx) })
	}
	return v.assetsErr
}

func (v *verifier) hashAssets(ctx context.Context) error {
	if v.repository() == "" {
		return errors.New("the manifests name no GitHub repository")
	}
	repository, err := github.Open(v.GitHub, v.repository(), v.GitHubToken)
	if err != nil {
		return err
	}
	release, err := repository.PublicRelease(ctx, "v"+v.Version)
	if errors.Is(err, github.ErrNotFound) {
		if release, err = repository.PublicRelease(ctx, v.Version); errors.Is(err, github.ErrNotFound) {
			return fmt.Errorf("%s has no public release v%s", repository, v.Version)
		}
	}
	if err != nil {
		return err
	}
	assets, err := repository.Assets(ctx, release)
	for _, asset := range assets {
		if v.assets[asset.Name] != "" {
			continue
		}
		data, err := github.Download(ctx, asset)
		if err != nil {
			return err
		}
		v.assets[asset.Name] = hashOf(data)
		v.claims = append(v.claims, v.claimsIn(asset.Name, data)...)
	}
	return err
}

func (v *verifier) claimsIn(name string, data []byte) (claims []claim) {
	if name == serverFile {
		server, _ := registry.Parse(name, data)
		return v.bundleClaims(name, cmp.Or(server, &registry.Server{}))
	}
	if regexp.MustCompile(`(?i)(checksums|sha256sums)(\.txt)?$`).MatchString(name) {
		for _, line := range regexp.MustCompile(`(?m)^([0-9a-f]{64}) [ *](\S+)`).FindAllStringSubmatch(string(data), -1) {
			claims = append(claims, claim{name, line[2], line[1]})
		}
	}
	return claims
}

func (v *verifier) bundleClaims(source string, server *registry.Server) (claims []claim) {
	for _, listed := range server.Packages {
		if listed.RegistryType == model.RegistryTypeMCPB && strings.Contains(listed.Identifier, "/"+v.repository()+"/releases/") {
			claims = append(claims, claim{source, path.Base(listed.Identifier), listed.FileSHA256})
		}
	}
	return claims
}

// compare holds claims against the assets.
func (v *verifier) compare(ctx context.Context, claims []claim) error {
	if len(claims) == 0 {
		return nil
	}
	if err := v.download(ctx); err != nil {
		return err
	}
	var failures []error
	for _, c := range claims {
		if hash, there := v.assets[c.asset]; !there {
			failures = append(failures, fmt.Errorf("%s lists %s, which the release lacks", c.source, c.asset))
		} else if hash != c.hash {
			failures = append(failures, fmt.Errorf("%s has the hash %.12s, but %s gives %.12s", c.asset, hash, c.source, c.hash))
		}
	}
	return errors.Join(failures...)
}

func (v *verifier) verifyAssets(ctx context.Context) (string, error) {
	if err := v.download(ctx); err != nil {
		return "", err
	}
	failures := []error{v.compare(ctx, v.claims)}
	for _, name := range slices.Sorted(maps.Keys(v.assets)) {
		runnable := regexp.MustCompile(`\.(tar\.\w+|tgz|zip|mcpb)$`).MatchString(name)
		if runnable && !slices.ContainsFunc(v.claims, func(c claim) bool { return c.asset == name }) {
			failures = append(failures, fmt.Errorf("no file of the release gives a hash for %s", name))
		}
	}
	if len(v.claims) == 0 {
		return "", errors.New("the release has no checksums")
	}
	return fmt.Sprintf("%d assets match their hashes", len(v.claims)), errors.Join(failures...)
}

func (v *verifier) verifyNPX(ctx context.Context) (string, error) {
	npm, err := v.npmClient(ctx, v.pkg.Name, v.Endpoints)
	if err != nil {
		return "", err
	}
	served := func(name string) (npmwrap.Version, error) {
		return retry.Value(ctx, v.retry, func() (npmwrap.Version, error) { return npm.Served(ctx, name, v.Version) })
	}
	root, err := served(v.pkg.Name)
	if err == nil {
		err = checkOwnership(root, v.pkg.Name, v.server.Name)
	}
	// npx tries only this machine's platform.
	for _, name := range slices.Sorted(maps.Keys(root.OptionalDependencies)) {
		if err == nil && strings.HasPrefix(name, v.platformPrefix()) {
			_, err = served(name)
		}
	}
	if err != nil {
		return "", err
	}
	// Outside the project, npx cannot take the local package for the published one.
	empty, err := os.MkdirTemp("", "solhint-mcp-verify-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(empty)
	spec := v.pkg.Name + "@" + v.Version
	command := slices.Concat([]string{"npx", "--yes", "--cache=./cache"}, npm.Flags(v.pkg.Name, v.platformPrefix()), []string{spec}, v.serveArgs())
	offered, err := greet(ctx, toolset.Target{Command: command, Dir: empty, Timeout: installTimeout}, v.Version)
	if err != nil {
		return "", fmt.Errorf("npx %s: %w", spec, err)
	}
	return fmt.Sprintf("npx %s answers with that version and %d tools", spec, len(offered.Tools)), nil
}

func (v *verifier) verifyListing(ctx context.Context) (string, error) {
	client, err := registry.NewClient(v.Registry)
	if err != nil {
		return "", err
	}
	entry, err := retry.Value(ctx, v.retry, func() (registry.Entry, error) { return client.Version(ctx, v.server.Name, v.Version) })
	if err != nil {
		return "", err
	}
	if entry.Status == model.StatusDeleted {
		return "", fmt.Errorf("%s %s was deleted", v.server.Name, v.Version)
	}
	return fmt.Sprintf("%s %s is %s", v.server.Name, v.Version, entry.Status), v.compare(ctx, v.bundleClaims("the Registry", &entry.Server))
}

func (v *verifier) verifyFormula(ctx context.Context) (string, error) {
	tap, err := github.Open(v.GitHub, v.pkg.Settings.HomebrewTap, v.GitHubToken)
	if err != nil {
		return "", err
	}
	fileName := homebrew.FileName(cmp.Or(v.command(), v.bundledCommand(ctx), path.Base(v.pkg.Name)))
	name, err := retry.Value(ctx, v.retry, func() (string, error) { return formulaPath(ctx, tap, fileName) })
	if err != nil {
		return "", err
	}
	formula, err := retry.Value(ctx, v.retry, func() (github.File, error) { return tap.ReadFile(ctx, name) })
	if err != nil {
		return "", err
	}
	version, hashes := homebrew.Read(formula.Text)
	switch order := compareVersions(version, v.Version); {
	case order > 0:
		return "", skip("the tap has the later version " + version)
	case order < 0 || len(hashes) == 0:
		return "", fmt.Errorf("%s does not install %s; its version is %q", name, v.Version, version)
	}
	var claims []claim
	for _, address := range slices.Sorted(maps.Keys(hashes)) {
		if !strings.HasPrefix(address, "https://github.com/"+v.repository()+"/releases/download/") || versionOf(path.Base(path.Dir(address))) != v.Version {
			return "", fmt.Errorf("%s downloads %s, which is not in this release", name, address)
		}
		claims = append(claims, claim{"the formula", path.Base(address), hashes[address]})
	}
	return fmt.Sprintf("%s matches %d archives", name, len(claims)), v.compare(ctx, claims)
}

// bundledCommand reads the program's name from the names of the release's bundles, or returns "".
func (v *verifier) bundledCommand(ctx context.Context) string {
	_ = v.download(ctx) // The comparison of hashes reports a failure.
	for _, name := range slices.Sorted(maps.Keys(v.assets)) {
		if command, _, ok := strings.Cut(name, "_"+v.Version+"_"); ok && strings.HasSuffix(name, ".mcpb") {
			return command
		}
	}
	return ""
}
