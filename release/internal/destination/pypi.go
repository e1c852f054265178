package destination

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/internal/versions"
	"github.com/solhint-mcp/solhint-mcp/internal/web"
	"github.com/solhint-mcp/solhint-mcp/registry"
	"github.com/solhint-mcp/solhint-mcp/release/internal/artifact"
	"github.com/solhint-mcp/solhint-mcp/release/internal/launch"
	"github.com/solhint-mcp/solhint-mcp/release/internal/manifest"
	"github.com/solhint-mcp/solhint-mcp/release/internal/wheel"
)

const (
	publicUpload = "https://upload.pypi.org/legacy/"
	publicIndex  = model.RegistryURLPyPI + "/simple"
)

// pypi reads an index as installers do, and writes through the uv command.
type pypi struct{ *Services }

func (p pypi) uploadURL() string { return cmp.Or(p.PyPI, publicUpload) }

// index is the address of the simple API. Unless it is given, it lies beside that of uploads.
func (p pypi) index() (string, error) {
	beside := strings.TrimSuffix(strings.TrimRight(p.uploadURL(), "/"), "/legacy") + "/simple"
	return web.Base("the Python index", cmp.Or(p.PyPIIndex, strings.Replace(beside, "//upload.pypi.org/", "//pypi.org/", 1)))
}

// distribution is a file in an index. Its hash is "" if the index gives none, or one of another kind.
type distribution struct{ url, sha256 string }

// hash downloads the file if need be.
func (d distribution) hash(ctx context.Context) (string, error) {
	if d.sha256 != "" {
		return d.sha256, nil
	}
	data, err := fetch(ctx, d.url, "*/*", d.url)
	return artifact.Hash(data), err
}

// files lists the files of one version by name.
func (p pypi) files(ctx context.Context, name, version string) (map[string]distribution, error) {
	index, err := p.index()
	if err != nil {
		return nil, err
	}
	page, _ := url.Parse(index + "/" + url.PathEscape(manifest.PythonName(name)) + "/") // Base has checked it.
	body, err := fetch(ctx, page.String(), "text/html", name)
	if errors.Is(err, ErrAbsent) {
		err = nil
	}
	files := map[string]distribution{}
	for _, link := range regexp.MustCompile(`(?i)<a\s[^>]*?href=["']([^"']+)`).FindAllSubmatch(body, -1) {
		address, malformed := page.Parse(html.UnescapeString(string(link[1])))
		if malformed == nil && versions.SameInPython(wheel.VersionOf(path.Base(address.Path)), version) {
			_, hash, _ := strings.Cut(address.Fragment, "sha256=")
			files[path.Base(address.Path)] = distribution{address.String(), hash}
		}
	}
	return files, err
}

// description is the README that the index shows for a version.
func (p pypi) description(ctx context.Context, listed model.Package) (string, error) {
	files, err := p.files(ctx, listed.Identifier, listed.Version)
	if err != nil {
		return "", err
	} else if len(files) == 0 {
		return "", absentf("%s is not on PyPI", Spec(listed))
	}
	// The Registry reads this page, which can trail the index. Few other indexes have it.
	index, _ := p.index() // It has just been read.
	body, err := fetch(ctx, fmt.Sprintf("%s/pypi/%s/%s/json", strings.TrimSuffix(index, "/simple"), url.PathEscape(listed.Identifier), url.PathEscape(listed.Version)), "", Spec(listed))
	var page struct{ Info *struct{ Description string } }
	if err == nil && json.Unmarshal(body, &page) == nil && page.Info != nil {
		return page.Info.Description, nil
	} else if err != nil && index == publicIndex {
		return "", err
	}
	for name, file := range files {
		if strings.HasSuffix(name, ".whl") {
			if body, err = fetch(ctx, file.url, "*/*", name); err != nil {
				return "", err
			}
			return wheel.Metadata(body)
		}
	}
	return "", absentf("%s has no wheel to read its README from", Spec(listed))
}

func (p pypi) prove(ctx context.Context, listed model.Package, serverName string) error {
	readme, err := p.description(ctx, listed)
	return cmp.Or(err, proveByReadme(readme, listed, serverName))
}

func (p pypi) run(ctx context.Context, v *verification, pkg *manifest.Package) (string, error) {
	flags := []string{"--no-cache"}
	if index, _ := p.index(); index != publicIndex { // The proof has been read from it.
		flags = append(flags, "--index", index)
	}
	return v.greet(ctx, "uvx "+Spec(pkg.Package), launch.UVX(pkg.Identifier, v.Version, flags...), pkg)
}

type pypiWriter struct {
	pypi
	run *publication
}

func (p pypi) writer(run *publication) writer {
	if len(run.Artifacts.Of(PyPI)) == 0 {
		return nil
	}
	return pypiWriter{p, run}
}

func (w pypiWriter) steps() (steps []step) {
	for _, file := range w.run.Artifacts.Of(PyPI) {
		steps = append(steps, pypiStep{w, file})
	}
	return steps
}

// pypiLogin is the user and the password that uv finds in the environment.
func pypiLogin() (user, password string) {
	if token := os.Getenv("UV_PUBLISH_TOKEN"); token != "" {
		return "__token__", token
	}
	return os.Getenv("UV_PUBLISH_USERNAME"), os.Getenv("UV_PUBLISH_PASSWORD")
}

func (w pypiWriter) checkAccess(ctx context.Context) error {
	if _, err := web.Base("the Python index", w.uploadURL()); err != nil {
		return err
	}
	if err := web.CheckPrivate(w.uploadURL()); err != nil {
		return err
	}
	first := w.run.Artifacts.Of(PyPI)[0]
	if _, password := pypiLogin(); password == "" && !registry.InActions() {
		return errors.New("there is no credential; set UV_PUBLISH_TOKEN, or publish from a GitHub Actions job with id-token: write that PyPI trusts")
	}
	// With no token, this trades the job's identity for one.
	if err := w.uv(ctx, first, "--dry-run"); err != nil {
		return err
	}
	return w.checkLogin(ctx, first.Package)
}

// checkLogin shows the credential to an index that is read where it is written. PyPI only looks at one during an upload.
func (w pypiWriter) checkLogin(ctx context.Context, name string) error {
	user, password := pypiLogin()
	index, err := w.index()
	if err != nil || password == "" || !strings.HasPrefix(index, strings.TrimRight(w.uploadURL(), "/")+"/") {
		return err
	}
	page, _ := url.Parse(index + "/" + manifest.PythonName(name) + "/") // Base has checked it.
	page.User = url.UserPassword(user, password)
	if reply, err := web.Do(ctx, web.Request{Method: http.MethodGet, URL: page.String(), Accept: "text/html"}); err == nil && reply.Status == http.StatusUnauthorized {
		return fmt.Errorf("%s refuses the credential in UV_PUBLISH_TOKEN, or in UV_PUBLISH_USERNAME and UV_PUBLISH_PASSWORD", page.Host)
	}
	return nil
}

// uv uploads one file. It must not repeat an upload blindly: the caller looks at the index first.
func (w pypiWriter) uv(ctx context.Context, file artifact.Artifact, flags ...string) error {
	trust := "always"
	if _, password := pypiLogin(); password != "" {
		trust = "never"
	}
	args := append([]string{"publish", "--no-config", "--no-progress", "--color=never", "--publish-url", w.uploadURL(), "--trusted-publishing", trust}, flags...)
	run := w.runUV
	if run == nil {
		run = proc.Run
	}
	result, err := run(ctx, proc.Command{
		Name: "uv", Args: append(args, file.Name), Dir: w.Project.Path(artifact.Folder, path.Dir(file.Path)), Env: []string{"UV_HTTP_RETRIES=0"},
	})
	if err != nil || result.ExitCode == 0 {
		return err
	}
	said := strings.Join(strings.Fields(string(result.Stderr)), " ") // uv wraps its lines.
	_, reason, _ := strings.Cut(said, "error: ")
	err = errors.New("uv failed: " + cmp.Or(reason, said))
	says := func(pattern string) bool { return regexp.MustCompile(`(?i)` + pattern).MatchString(said) }
	switch {
	case says(`filename (has already been|was previously) used`):
		return fmt.Errorf("%s was deleted from PyPI, which never takes a name twice; release a new version", file.Name)
	case says(`status code 409|already exists?`):
		return nil // Whose file it is shows once it is served.
	case says(`invalid peer certificate`):
	case says(`status code (408|429|5\d\d)|error sending request|connection (closed|reset)|timed out`):
		return retry.Passing(err, 0)
	case trust == "always" && says(`trusted publishing|status code 403`):
		return fmt.Errorf("%w; on PyPI, make this workflow of %s a trusted publisher of %s, or a pending one if the project is new", err, w.run.Repository, file.Package)
	}
	return err
}

func (w pypiWriter) settle(ctx context.Context) error {
	start := time.Now()
	for _, file := range w.run.Artifacts.Of(PyPI) {
		err := w.until(ctx, start, PyPI, file.Name, func() error {
			pending, err := pypiStep{w, file}.pending(ctx)
			if pending {
				return absentf("%s is not on PyPI", file.Name)
			}
			return err
		})
		if err != nil && !errors.Is(err, errKept) {
			return err
		}
	}
	return nil
}

type pypiStep struct {
	pypiWriter
	file artifact.Artifact
}

func (s pypiStep) describe() (string, string) { return PyPI, s.file.Name }

func (s pypiStep) pending(ctx context.Context) (bool, error) {
	files, err := s.files(ctx, s.file.Package, s.file.Version)
	if err != nil {
		return false, err
	}
	// A file that this build lacks counts too, or one version would hold two builds.
	foreign := ""
	for name, served := range files {
		hash, err := served.hash(ctx)
		if err != nil {
			return false, err
		}
		if !s.isBuilt(name, hash) && foreign != s.file.Name {
			foreign = name
		}
	}
	if foreign != "" {
		if err := s.run.github.recall(ctx); err != nil {
			return false, err
		}
		if s.run.github.earlier.mark != (mark{s.run.Commit, true}) {
			return false, fmt.Errorf("%s is on PyPI with other contents; %s", foreign, cureDifferent)
		}
	}
	if foreign == s.file.Name {
		return false, errKept
	}
	_, there := files[s.file.Name]
	return !there, nil
}

func (s pypiStep) isBuilt(name, sha256 string) bool {
	for _, file := range s.run.Artifacts.Of(PyPI) {
		if file.Name == name && file.SHA256 == sha256 {
			return true
		}
	}
	return false
}

func (s pypiStep) apply(ctx context.Context) error { return s.uv(ctx, s.file) }
