package release

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/release/github"
)

// githubRelease is what the steps that make the GitHub release share.
type githubRelease struct {
	*publisher
	repository *github.Repository
	// found is the release or its draft, and is zero until there is one.
	found github.Release
	// newest is false if a later version has been released.
	newest bool
	// tagMissing means that GitHub is to create the tag.
	tagMissing bool
}

func (p *publisher) githubRelease() (*githubRelease, error) {
	repository, err := github.Open(p.GitHub, p.plan.Repository, p.GitHubToken)
	return &githubRelease{publisher: p, repository: repository}, err
}

func checkWritable(ctx context.Context, repository *github.Repository, token string) (github.Access, error) {
	if token == "" {
		return github.Access{}, fmt.Errorf("there is no token for %s; set GITHUB_TOKEN, as in GITHUB_TOKEN=$(gh auth token)", repository)
	}
	access, err := repository.Access(ctx)
	switch {
	case errors.Is(err, github.ErrNotFound):
		return access, fmt.Errorf("%s does not exist, or the token cannot see it; create it, or skip this step", repository)
	case err == nil && access.ReadOnly:
		return access, fmt.Errorf("the token cannot write to %s; it needs write access to the repository's contents", repository)
	}
	return access, err
}

func (r *githubRelease) checkAccess(ctx context.Context) error {
	access, err := checkWritable(ctx, r.repository, r.GitHubToken)
	switch {
	case err != nil:
		return err
	case access.FullName != r.plan.Repository:
		return fmt.Errorf("GitHub calls the repository %s, and the manifests call it %s; correct them, since npm and the Registry compare letter for letter", access.FullName, r.plan.Repository)
	case access.Private && (r.skips[Registry] == "" || r.skips[Homebrew] == ""):
		return fmt.Errorf("%s is private, so the Registry and Homebrew could not download from it; make it public, or add --skip registry,homebrew", r.repository)
	}
	tagged, err := r.repository.Commit(ctx, "tags/"+r.plan.Tag)
	if r.tagMissing = errors.Is(err, github.ErrNotFound); r.tagMissing {
		if tagged, err = r.repository.Commit(ctx, r.plan.Commit); errors.Is(err, github.ErrNotFound) {
			return fmt.Errorf("%s does not have commit %.12s; push it", r.repository, r.plan.Commit)
		}
	}
	if err == nil && tagged != r.plan.Commit {
		return fmt.Errorf("on GitHub the tag %s is at commit %.12s, but this build is of %.12s; release a new version", r.plan.Tag, tagged, r.plan.Commit)
	}
	return err
}

// checkPublic is for a run that points to the release's assets without making the release.
func (r *githubRelease) checkPublic(ctx context.Context) (err error) {
	if r.found, err = r.repository.PublicRelease(ctx, r.plan.Tag); errors.Is(err, github.ErrNotFound) {
		return fmt.Errorf("the Registry entry and the formula point to the release %s, which is not public; run the github step too", r.plan.Tag)
	}
	for _, file := range r.plan.Assets {
		missing := false
		if err == nil {
			missing, err = (&assetStep{githubRelease: r, file: file}).pending(ctx)
		}
		if missing {
			return fmt.Errorf("the release %s lacks %s; run the github step too", r.plan.Tag, file.Name)
		}
	}
	return err
}

// find prefers the public release, and then the oldest draft, so that every run picks the same one.
func (r *githubRelease) find(ctx context.Context) error {
	releases, err := r.repository.Releases(ctx)
	if err != nil {
		return err
	}
	r.newest = true
	var found github.Release
	for _, release := range releases {
		if release.Tag == r.plan.Tag && (found.ID == 0 || !release.Draft || found.Draft && release.ID < found.ID) {
			found = release
		}
		if !release.Draft && !release.Prerelease && compareVersions(versionOf(release.Tag), r.plan.Version) > 0 {
			r.newest = false
		}
	}
	if found.ID != 0 { // The list can trail a draft that was made a moment ago.
		r.found = found
	}
	return nil
}

func (r *githubRelease) draft() github.Draft {
	draft := github.Draft{Tag: r.plan.Tag, Notes: r.plan.Notes, Prerelease: isPrerelease(r.plan.Version)}
	if r.tagMissing {
		draft.Commit = r.plan.Commit
	}
	return draft
}

func (r *githubRelease) draftSteps() []step {
	steps := []step{draftStep{r}}
	for _, file := range r.plan.Assets {
		steps = append(steps, &assetStep{githubRelease: r, file: file})
	}
	return steps
}

type draftStep struct{ *githubRelease }

func (s draftStep) describe() (string, string) { return GitHub, "draft of " + s.plan.Tag }

func (s draftStep) pending(ctx context.Context) (bool, error) {
	err := s.find(ctx)
	return s.found.ID == 0, err
}

func (s draftStep) apply(ctx context.Context) (err error) {
	s.found, err = s.repository.CreateDraft(ctx, s.draft())
	return err
}

type assetStep struct {
	*githubRelease
	file File
	// stale is an asset that holds the name and has to go first.
	stale *github.Asset
}

func (s *assetStep) describe() (string, string) { return GitHub, s.file.Name }

func (s *assetStep) pending(ctx context.Context) (bool, error) {
	if s.stale = nil; s.found.ID == 0 {
		return true, nil
	}
	assets, err := s.repository.Assets(ctx, s.found)
	i := slices.IndexFunc(assets, func(asset github.Asset) bool { return asset.Name == s.file.Name })
	if err != nil || i < 0 {
		return err == nil, err
	}
	if assets[i].Complete() {
		hash, err := s.repository.SHA256(ctx, assets[i])
		if err != nil || hash == s.file.SHA256 {
			return false, err
		}
		// Nobody has seen a draft, so its files may still be replaced.
		if !s.found.Draft {
			return false, fmt.Errorf("the release %s has %s with other contents; %s", s.plan.Tag, s.file.Name, cureDifferent)
		}
	}
	s.stale = &assets[i]
	return true, nil
}

const cureDifferent = "build with the same commit and tools as the first run did, or release a new version"

func (s *assetStep) apply(ctx context.Context) error {
	data, err := os.ReadFile(filepath.Join(s.dist, s.file.Path))
	if err == nil && s.stale != nil {
		if err = s.repository.DeleteAsset(ctx, *s.stale); errors.Is(err, github.ErrNotFound) {
			return retry.Passing(err, 0)
		}
	}
	if err != nil {
		return err
	}
	return s.repository.Upload(ctx, s.found, s.file.Name, data)
}

type publicStep struct{ *githubRelease }

func (s publicStep) describe() (string, string) { return GitHub, "release " + s.plan.Tag }

func (s publicStep) pending(ctx context.Context) (bool, error) {
	err := s.find(ctx)
	return s.found.ID == 0 || s.found.Draft, err
}

func (s publicStep) apply(ctx context.Context) error {
	return s.repository.Publish(ctx, s.found, s.draft(), s.newest && !isPrerelease(s.plan.Version))
}
