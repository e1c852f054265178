package release

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/npmwrap"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// npmTarget is what the steps that publish to npm share.
type npmTarget struct {
	*publisher
	client *npmwrap.Client
	// listings holds the last look at each package that is still to be published.
	// It is nil for a name that is free.
	listings map[npmwrap.Package]*npmwrap.Listing
}

func (p *publisher) newNPMTarget(ctx context.Context) (*npmTarget, error) {
	client, err := p.project.npmClient(ctx, p.plan.Root.Name, p.Endpoints)
	return &npmTarget{p, client, map[npmwrap.Package]*npmwrap.Listing{}}, err
}

func (t *npmTarget) upload(pkg npmwrap.Package) npmwrap.Upload {
	upload := npmwrap.Upload{Package: pkg, Dir: filepath.Join(t.dist, npmFolder), Repository: t.plan.Repository}
	if os.Getenv("CI") == "" { // Nobody watches a CI job's log for a link.
		upload.Prompt = t.Log
	}
	return upload
}

func (t *npmTarget) steps() []step {
	var steps []step
	for _, pkg := range t.plan.Platforms {
		steps = append(steps, npmStep{t, pkg})
	}
	return append(steps, rootStep{npmStep{t, t.plan.Root}})
}

// checkAccess makes sure that every name still to be published is free or ours.
func (t *npmTarget) checkAccess(ctx context.Context) error {
	user, err := t.client.User(ctx)
	trusted := errors.Is(err, npmwrap.ErrNotLoggedIn) && registry.InActions()
	if err != nil && !trusted {
		return err
	}
	var obstacles []error
	for _, pkg := range t.plan.packages() {
		listing, pending := t.listings[pkg]
		switch {
		case !pending:
		case trusted && listing == nil:
			obstacles = append(obstacles, fmt.Errorf("%s is not on npm yet, and OIDC cannot create a package; publish the first version with a token", pkg.Name))
		case trusted:
			obstacles = append(obstacles, t.client.CheckTrust(ctx, t.upload(pkg)))
		case listing != nil:
			obstacles = append(obstacles, t.checkOurs(pkg.Name, *listing, user))
		}
	}
	return errors.Join(obstacles...)
}

func (t *npmTarget) checkOurs(name string, listing npmwrap.Listing, user string) error {
	const cure = "choose another name in package.json"
	if maintainers := listing.MaintainerNames(); len(maintainers) > 0 {
		if !slices.Contains(maintainers, user) {
			return fmt.Errorf("%s belongs to %s, and npm is logged in as %s; %s, or log in as a maintainer", name, strings.Join(maintainers, ", "), user, cure)
		}
		return nil
	}
	// Some registries, Verdaccio among them, record no maintainers.
	for _, version := range listing.Versions {
		if version.MCPName == t.plan.Name || strings.EqualFold(npmRepository(version.Repository), t.plan.Repository) {
			return nil
		}
	}
	if len(listing.Versions) == 0 {
		return nil
	}
	return fmt.Errorf("%s is someone else's: none of its versions comes from %s; %s", name, t.plan.Repository, cure)
}

type npmStep struct {
	*npmTarget
	pkg npmwrap.Package
}

func (s npmStep) describe() (string, string) { return NPM, s.pkg.String() }

func (s npmStep) pending(ctx context.Context) (bool, error) {
	listing, err := s.client.Listing(ctx, s.pkg.Name)
	if errors.Is(err, npmwrap.ErrNotFound) {
		s.listings[s.pkg] = nil
		return true, nil
	} else if err != nil {
		return false, err
	}
	if served, ok := listing.Versions[s.pkg.Version]; ok {
		return false, checkIntegrity(served, s.pkg)
	}
	if _, used := listing.Time[s.pkg.Version]; used {
		return false, fmt.Errorf("%s was withdrawn from npm, which never takes a version twice; release a new version", s.pkg)
	}
	s.listings[s.pkg] = &listing
	return true, nil
}

// checkIntegrity is sound only because the tarballs are reproducible.
func checkIntegrity(served npmwrap.Version, pkg npmwrap.Package) error {
	if served.Dist.Integrity != pkg.Integrity {
		return fmt.Errorf("%s is on npm with other contents; %s", pkg, cureDifferent)
	}
	return nil
}

func (s npmStep) apply(ctx context.Context) error {
	var listing npmwrap.Listing
	if known := s.listings[s.pkg]; known != nil {
		listing = *known
	}
	return s.client.Publish(ctx, s.upload(s.pkg), listing.Tag(s.pkg.Version))
}

// rootStep publishes the package that users install. An install that finds it
// before its platform package succeeds without the program, and npx caches that.
type rootStep struct{ npmStep }

func (s rootStep) await(ctx context.Context) error { return s.awaitPackages(ctx, s.plan.Platforms...) }

// awaitRoot is the last word on the root package. While npm lags, it refuses a
// version that is taken without showing by whose bytes.
func (p *publisher) awaitRoot(ctx context.Context) error {
	if p.skips[NPM] != "" {
		return nil
	}
	return p.npm.awaitPackages(ctx, p.plan.Root)
}

func (t *npmTarget) awaitPackages(ctx context.Context, packages ...npmwrap.Package) error {
	wait := npmWait{t.client, time.Now(), t.NPMWait, t.Log}
	for _, pkg := range packages {
		served, err := wait.until(ctx, pkg.Name, pkg.Version)
		if err == nil {
			err = checkIntegrity(served, pkg)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// npmWait is one allowance of time for npm to serve new versions.
type npmWait struct {
	client *npmwrap.Client
	start  time.Time
	limit  time.Duration
	log    io.Writer
}

func (w npmWait) until(ctx context.Context, name, version string) (npmwrap.Version, error) {
	const longestPause = 20 * time.Second
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		served, err := w.client.Served(ctx, name, version)
		if !errors.Is(err, npmwrap.ErrNotFound) && !retry.IsPassing(err) {
			return served, err
		}
		waited := time.Since(w.start)
		if waited >= w.limit {
			return served, fmt.Errorf("after a wait of %v: %s; a new version can take 20 minutes to appear, and --npm-wait allows for that", w.limit, err.Error())
		}
		fmt.Fprintf(w.log, "Waiting for npm to serve %s@%s (%v of at most %v)\n", name, version, waited.Round(time.Second), w.limit)
		if err := retry.Sleep(ctx, min(pause, w.limit-waited)); err != nil {
			return served, err
		}
	}
}
