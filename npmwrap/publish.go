package npmwrap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/internal/retry"
)

const (
	commandTimeout = 15 * time.Minute
	// firstTrustingNPM is the first npm that can publish with a CI job's identity.
	firstTrustingNPM = "11.5.1"
)

// ErrNotLoggedIn means that npm has no credential that the registry accepts.
var ErrNotLoggedIn = errors.New("not logged in")

// User returns the account that npm publishes as.
func (c *Client) User(ctx context.Context) (string, error) {
	result, err := c.npm(ctx, "", "whoami")
	if failed, ok := errors.AsType[*failure](err); ok && slices.Contains([]string{"ENEEDAUTH", "E401"}, failed.Code) {
		return "", fmt.Errorf("npm is %w to %s; run `npm login`", ErrNotLoggedIn, c.base)
	}
	var user string
	if err == nil && (json.Unmarshal(result.Stdout, &user) != nil || user == "") {
		return "", fmt.Errorf("npm is %w to %s; run `npm login`", ErrNotLoggedIn, c.base)
	}
	return user, err
}

// CheckTrust finds out whether this CI job may publish a package by its OIDC
// identity. The tarball is in dir. Nothing is published.
func (c *Client) CheckTrust(ctx context.Context, dir string, p Package) error {
	result, err := c.npm(ctx, p.Name, "publish", c.tarball(dir, p), "--dry-run", "--force", "--loglevel=warn")
	// In a dry run npm exchanges the identity as usual, and only warns if that gave it no token.
	if err != nil || !bytes.Contains(result.Stderr, []byte("requires you to be logged in")) {
		return err
	}
	version, err := proc.Output(ctx, proc.Command{Name: "npm", Args: []string{"--version"}, Dir: c.dir})
	if version = strings.TrimSpace(version); err == nil && semver.Compare("v"+version, "v"+firstTrustingNPM) < 0 {
		return fmt.Errorf("npm %s cannot publish with OIDC; install %s or later", version, firstTrustingNPM)
	}
	return fmt.Errorf("npm does not trust this workflow with %s; add it as a trusted publisher in the package's settings, where letter case counts", p.Name)
}

// Publish uploads a tarball from dir under a dist-tag. If npm has the version
// already that is no error, so compare the integrity once it is served.
func (c *Client) Publish(ctx context.Context, dir string, p Package, tag string) error {
	_, err := c.npm(ctx, p.Name, "publish", c.tarball(dir, p), "--tag="+tag, "--access=public", "--dry-run=false")
	failed, ok := errors.AsType[*failure](err)
	switch {
	case !ok:
		return err
	case strings.Contains(failed.Summary, "publish over"), strings.Contains(failed.Summary, "already present"), failed.Code == "EPUBLISHCONFLICT":
		return nil
	case failed.Code == "E409":
		return retry.Passing(err, 0) // The package was being written to.
	case failed.Code == "EOTP":
		return fmt.Errorf("npm wants a one-time password for %s; set NPM_CONFIG_OTP to one and run this again, or use a token that bypasses 2FA", p.Name)
	case failed.Code == "E404":
		return fmt.Errorf("%w; npm says this when the scope does not exist, or the login may not publish %s", err, p.Name)
	}
	return err
}

// Tag chooses the dist-tag for a new version: latest, or next for a prerelease.
// A version that is older than the tag's present one gets "previous" instead.
func (l Listing) Tag(version string) string {
	tag := "latest"
	if semver.Prerelease("v"+version) != "" {
		tag = "next"
	}
	if semver.Compare("v"+version, "v"+l.Tags[tag]) < 0 {
		return "previous"
	}
	return tag
}

// tarball is relative where it can be: on Windows npm is a batch file, which mangles a path with spaces.
func (c *Client) tarball(dir string, p Package) string {
	path := filepath.Join(dir, p.File)
	if relative, err := filepath.Rel(c.dir, path); err == nil {
		return "./" + filepath.ToSlash(relative)
	}
	return path
}

// failure is the error that npm prints with --json.
type failure struct{ Code, Summary string }

func (f *failure) Error() string { return strings.TrimSpace("npm failed: " + f.Code + " " + f.Summary) }

func (c *Client) npm(ctx context.Context, name string, args ...string) (proc.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	// npm must not repeat an upload blindly: the caller looks at the registry first.
	args = slices.Concat(args, c.Flags(name), []string{"--json", "--fetch-retries=0", "--workspaces=false", "--update-notifier=false", "--logs-max=0"})
	result, err := proc.Run(ctx, proc.Command{Name: "npm", Args: args, Dir: c.dir})
	if err != nil || result.ExitCode == 0 {
		return result, err
	}
	var report struct{ Error failure }
	_ = json.Unmarshal(result.Stdout, &report) // A crash leaves only standard error.
	failed := &report.Error
	failed.Summary = cmp.Or(failed.Summary, strings.TrimSpace(string(result.Stderr)))
	passing := []string{"E408", "E429", "E500", "E502", "E503", "E504", "E52", "ECONN", "EPIPE", "ETIMEDOUT", "EIDLETIMEOUT", "EAI_AGAIN", "ERR_SOCKET", "FETCH_ERROR"}
	if slices.ContainsFunc(passing, func(prefix string) bool { return strings.HasPrefix(failed.Code, prefix) }) {
		return result, retry.Passing(failed, 0)
	}
	return result, failed
}
