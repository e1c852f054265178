package release

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
)

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := proc.Output(ctx, proc.Command{Name: "git", Args: args, Dir: dir, Env: []string{"LC_ALL=C"}})
	return strings.TrimRight(out, "\r\n"), err
}

// versionTags lists the tags that name a version, among those that the filters of `git tag` select.
func versionTags(ctx context.Context, dir string, filters ...string) ([]string, error) {
	out, err := git(ctx, dir, append([]string{"tag", "--no-column"}, filters...)...)
	return slices.DeleteFunc(strings.Fields(out), func(tag string) bool { return !isVersion(versionOf(tag)) }), err
}

func versionOf(tag string) string { return strings.TrimPrefix(tag, "v") }

// tagOf finds the tag of a version among tags, or returns "".
func tagOf(version string, tags []string) string {
	for _, tag := range []string{"v" + version, version} {
		if slices.Contains(tags, tag) {
			return tag
		}
	}
	return ""
}

// previousTag is the last release in HEAD's history before version, or "". For
// a final version, prereleases do not count.
func previousTag(ctx context.Context, dir, version string) (string, error) {
	tags, err := versionTags(ctx, dir, "--merged", "HEAD")
	previous := ""
	for _, tag := range tags {
		older := versionOf(tag)
		if compareVersions(older, version) < 0 && compareVersions(older, versionOf(previous)) > 0 && (isPrerelease(version) || !isPrerelease(older)) {
			previous = tag
		}
	}
	return previous, err
}

// checkClean refuses a tree that differs from its commit anywhere but in dist/.
func checkClean(ctx context.Context, dir string) error {
	changes, err := git(ctx, dir, "status", "--porcelain", "--untracked-files=normal", "--", ":/", ":!"+distFolder)
	if err == nil && changes != "" {
		return fmt.Errorf("the working tree has changes that are not committed; commit or stash them:\n%s", changes)
	}
	return err
}
