//go:build e2e && release

package release_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	writerToken = "ghp_writer0123456789"
	// readerToken is of a user who may only read.
	readerToken = "ghp_reader0123456789"
	// narrowToken is a writer's fine-grained token with no right to write. GitHub reports the writer's role for it.
	narrowToken = "github_pat_narrow0123456789"
	// workflowToken is an app's token, for which GitHub reports no permissions.
	workflowToken = "ghs_workflow0123456789"
)

// fakeGitHub keeps state as GitHub's REST documentation describes it.
type fakeGitHub struct {
	sync.Mutex
	*http.ServeMux
	repositories map[string]*fakeRepository
	lastID       int
	// storage is the address of the host that downloads are redirected to.
	storage string
	// noDigests makes assets look like those uploaded before GitHub gave hashes.
	noDigests bool
}

type fakeRepository struct {
	name    string
	private bool
	// references maps a hash, or a name such as tags/v1.0.0, to a commit.
	references map[string]string
	releases   []*fakeRelease
	latest     string
	files      map[string]string
	commits    int
}

type fakeRelease struct {
	id                int
	Tag               string `json:"tag_name"`
	Target            string `json:"target_commitish"`
	Body              string
	Draft, Prerelease bool
	MakeLatest        string `json:"make_latest"`
	assets            []*fakeAsset
}

type fakeAsset struct {
	id          int
	name, state string
	data        []byte
}

func sha256Of(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// fakeCall is one request for a repository that exists.
type fakeCall struct {
	*fakeGitHub
	w          http.ResponseWriter
	r          *http.Request
	repository *fakeRepository
	token      string
}

func newFakeGitHub() *fakeGitHub {
	g := &fakeGitHub{ServeMux: http.NewServeMux(), repositories: map[string]*fakeRepository{}}
	for route, handle := range map[string]func(fakeCall){
		"GET /repos/{owner}/{repo}":                              fakeCall.getRepository,
		"GET /repos/{owner}/{repo}/commits/{ref...}":             fakeCall.getCommit,
		"GET /repos/{owner}/{repo}/releases":                     fakeCall.listReleases,
		"POST /repos/{owner}/{repo}/releases":                    fakeCall.createRelease,
		"PATCH /repos/{owner}/{repo}/releases/{id}":              fakeCall.editRelease,
		"GET /repos/{owner}/{repo}/releases/{id}/{what}":         fakeCall.getUnderReleases,
		"DELETE /repos/{owner}/{repo}/releases/assets/{what}":    fakeCall.deleteAsset,
		"POST /uploads/{owner}/{repo}/releases/{id}/assets":      fakeCall.upload,
		"GET /web/{owner}/{repo}/releases/download/{tag}/{name}": fakeCall.download,
		"GET /repos/{owner}/{repo}/contents/{path...}":           fakeCall.getFile,
		"GET /repos/{owner}/{repo}/contents/{$}":                 fakeCall.listRoot,
		"PUT /repos/{owner}/{repo}/contents/{path...}":           fakeCall.putFile,
	} {
		g.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			g.Lock()
			defer g.Unlock()
			c := fakeCall{g, w, r, g.repositories[strings.ToLower(r.PathValue("owner")+"/"+r.PathValue("repo"))], strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
			switch {
			case !slices.Contains([]string{"", writerToken, readerToken, narrowToken, workflowToken}, c.token):
				c.fail(401, "Bad credentials")
			case c.repository == nil, c.repository.private && c.token == "":
				c.fail(404, "Not Found")
			case r.Method != "GET" && !c.writes():
				c.fail(403, "Resource not accessible by personal access token")
			default:
				handle(c)
			}
		})
	}
	return g
}

// repository returns a repository, which it creates if need be.
func (g *fakeGitHub) repository(name string) *fakeRepository {
	g.Lock()
	defer g.Unlock()
	key := strings.ToLower(name)
	if g.repositories[key] == nil {
		g.repositories[key] = &fakeRepository{name: name, references: map[string]string{}, files: map[string]string{}}
	}
	return g.repositories[key]
}

func (g *fakeGitHub) nextID() int { g.lastID++; return g.lastID }

// serveStorage is the host of downloads. Like the real one, it refuses a request that brings a token.
func (g *fakeGitHub) serveStorage(w http.ResponseWriter, r *http.Request) {
	g.Lock()
	defer g.Unlock()
	for _, repository := range g.repositories {
		if _, asset := repository.asset(strings.TrimPrefix(r.URL.Path, "/")); asset != nil && r.Header.Get("Authorization") == "" {
			_, _ = w.Write(asset.data)
			return
		}
	}
	w.WriteHeader(400)
}

func (r *fakeRepository) asset(id string) (*fakeRelease, *fakeAsset) {
	for _, release := range r.releases {
		for _, asset := range release.assets {
			if strconv.Itoa(asset.id) == id {
				return release, asset
			}
		}
	}
	return nil, nil
}

func (r *fakeRepository) public(tag string) *fakeRelease {
	return find(r.releases, func(release *fakeRelease) bool { return release.Tag == tag && !release.Draft })
}

func (r *fakeRelease) asset(name string) *fakeAsset {
	return find(r.assets, func(asset *fakeAsset) bool { return asset.name == name })
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// state describes all that a user could see of a repository.
func (r *fakeRepository) state() (lines []string) {
	for _, release := range r.releases {
		lines = append(lines, fmt.Sprintf("release %s draft=%t prerelease=%t notes=%q", release.Tag, release.Draft, release.Prerelease, release.Body))
		for _, asset := range release.assets {
			lines = append(lines, fmt.Sprintf("asset %s %s %s %s", release.Tag, asset.name, asset.state, sha256Of(asset.data)))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		lines = append(lines, fmt.Sprintf("file %s %s", path, sha256Of([]byte(r.files[path]))))
	}
	return append(lines, fmt.Sprintf("%s latest=%s commits=%d references=%v", r.name, r.latest, r.commits, r.references))
}

func (c fakeCall) writes() bool { return c.token == writerToken || c.token == workflowToken }

func (c fakeCall) fail(status int, message string, details ...object) {
	respond(c.w, status, object{"message": message, "errors": details})
}

func (c fakeCall) getRepository() {
	respond(c.w, 200, object{
		"full_name": c.repository.name, "private": c.repository.private,
		"permissions": object{"pull": c.token != workflowToken, "push": c.token == writerToken || c.token == narrowToken},
	})
}

func (c fakeCall) getCommit() {
	if commit := c.repository.references[c.r.PathValue("ref")]; commit != "" {
		fmt.Fprint(c.w, commit)
	} else {
		c.fail(422, "No commit found for SHA: "+c.r.PathValue("ref"))
	}
}

func (c fakeCall) page(items []object) {
	size, _ := strconv.Atoi(c.r.FormValue("per_page"))
	page, _ := strconv.Atoi(c.r.FormValue("page"))
	size, page = min(cmp.Or(size, 30), 100), max(page, 1)
	if page*size < len(items) {
		c.w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`, c.r.Host, c.r.URL.Path, size, page+1))
	}
	respond(c.w, 200, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

func (c fakeCall) releaseJSON(release *fakeRelease) object {
	return object{
		"id": release.id, "tag_name": release.Tag, "draft": release.Draft, "prerelease": release.Prerelease, "body": release.Body,
		"upload_url": fmt.Sprintf("http://%s/uploads/%s/releases/%d/assets{?name,label}", c.r.Host, c.repository.name, release.id),
	}
}

func (c fakeCall) assetJSON(release *fakeRelease, asset *fakeAsset) object {
	tag, digest := release.Tag, any("sha256:"+sha256Of(asset.data))
	if release.Draft {
		tag = fmt.Sprint("untagged-", release.id)
	}
	if c.noDigests || asset.state != "uploaded" {
		digest = nil
	}
	return object{
		"id": asset.id, "name": asset.name, "state": asset.state, "digest": digest,
		"browser_download_url": fmt.Sprintf("http://%s/web/%s/releases/download/%s/%s", c.r.Host, c.repository.name, url.PathEscape(tag), asset.name),
	}
}

func (c fakeCall) listReleases() {
	var items []object
	for _, release := range slices.Backward(c.repository.releases) {
		if !release.Draft || c.writes() {
			items = append(items, c.releaseJSON(release))
		}
	}
	c.page(items)
}

func (c fakeCall) release() *fakeRelease {
	return find(c.repository.releases, func(release *fakeRelease) bool {
		return strconv.Itoa(release.id) == c.r.PathValue("id") && (!release.Draft || c.writes())
	})
}

func (c fakeCall) createRelease() {
	release := &fakeRelease{id: c.nextID()}
	if c.save(release, 201) {
		c.repository.releases = append(c.repository.releases, release)
	}
}

func (c fakeCall) editRelease() {
	if release := c.release(); release != nil {
		c.save(release, 200)
	} else {
		c.fail(404, "Not Found")
	}
}

// save applies the request to a release. Drafts may share a tag; publishing one creates its tag.
func (c fakeCall) save(release *fakeRelease, status int) bool {
	edited := *release
	_ = json.NewDecoder(c.r.Body).Decode(&edited)
	if other := c.repository.public(edited.Tag); !edited.Draft && other != nil && other != release {
		c.fail(422, "Validation Failed", object{"resource": "Release", "field": "tag_name", "code": "already_exists"})
		return false
	}
	if *release = edited; !release.Draft {
		tag := "tags/" + release.Tag
		c.repository.references[tag] = cmp.Or(c.repository.references[tag], release.Target, "the default branch")
		if !release.Prerelease && release.MakeLatest != "false" {
			c.repository.latest = release.Tag
		}
	}
	respond(c.w, status, c.releaseJSON(release))
	return true
}

// getUnderReleases serves tags/{tag}, assets/{id} and {id}/assets, which one ServeMux cannot tell apart.
func (c fakeCall) getUnderReleases() {
	kind, what := c.r.PathValue("id"), c.r.PathValue("what")
	if release := c.repository.public(what); kind == "tags" && release != nil {
		respond(c.w, 200, c.releaseJSON(release))
	} else if _, asset := c.repository.asset(what); kind == "assets" && asset != nil {
		http.Redirect(c.w, c.r, c.storage+"/"+what, http.StatusFound)
	} else if release := c.release(); what == "assets" && release != nil {
		var items []object
		for _, asset := range release.assets {
			items = append(items, c.assetJSON(release, asset))
		}
		c.page(items)
	} else {
		c.fail(404, "Not Found")
	}
}

// brokenUpload, as a header, makes an upload fail as it does upstream: with a 502 and an empty asset left behind.
const brokenUpload = "Test-Broken-Upload"

func (c fakeCall) upload() {
	release, name := c.release(), c.r.URL.Query().Get("name")
	data, err := io.ReadAll(c.r.Body)
	switch {
	case release == nil:
		c.fail(404, "Not Found")
	case release.asset(name) != nil:
		c.fail(422, "Validation Failed", object{"resource": "ReleaseAsset", "field": "name", "code": "already_exists"})
	case err != nil || c.r.Header.Get(brokenUpload) != "":
		release.assets = append(release.assets, &fakeAsset{c.nextID(), name, "starter", nil})
		c.fail(502, "Bad Gateway")
	default:
		release.assets = append(release.assets, &fakeAsset{c.nextID(), name, "uploaded", data})
		respond(c.w, 201, c.assetJSON(release, release.asset(name)))
	}
}

func (c fakeCall) deleteAsset() {
	release, asset := c.repository.asset(c.r.PathValue("what"))
	if asset == nil {
		c.fail(404, "Not Found")
		return
	}
	release.assets = slices.DeleteFunc(release.assets, func(other *fakeAsset) bool { return other == asset })
	c.w.WriteHeader(204)
}

func (c fakeCall) download() {
	if asset := cmp.Or(c.repository.public(c.r.PathValue("tag")), &fakeRelease{}).asset(c.r.PathValue("name")); asset != nil {
		http.Redirect(c.w, c.r, fmt.Sprint(c.storage, "/", asset.id), http.StatusFound)
	} else {
		c.fail(404, "Not Found")
	}
}

func (c fakeCall) listRoot() {
	var entries []object
	for _, path := range slices.Sorted(maps.Keys(c.repository.files)) {
		entry := object{"name": path, "type": "file"}
		if folder, _, nested := strings.Cut(path, "/"); nested {
			entry = object{"name": folder, "type": "dir"}
		}
		entries = append(entries, entry)
	}
	if entries == nil {
		c.fail(404, "This repository is empty.")
		return
	}
	respond(c.w, 200, slices.CompactFunc(entries, func(a, b object) bool { return a["name"] == b["name"] }))
}

func (c fakeCall) getFile() {
	if text, ok := c.repository.files[c.r.PathValue("path")]; ok {
		respond(c.w, 200, object{"type": "file", "encoding": "base64", "content": []byte(text), "sha": sha256Of([]byte(text))})
	} else {
		c.fail(404, "Not Found")
	}
}

func (c fakeCall) putFile() {
	var change struct {
		Content []byte
		SHA     string
	}
	_ = json.NewDecoder(c.r.Body).Decode(&change)
	text, exists := c.repository.files[c.r.PathValue("path")]
	switch {
	case exists && change.SHA == "":
		c.fail(422, `Invalid request. "sha" wasn't supplied.`)
	case exists && change.SHA != sha256Of([]byte(text)):
		c.fail(409, "The file does not match "+change.SHA)
	default:
		c.repository.files[c.r.PathValue("path")] = string(change.Content)
		c.repository.commits++
		respond(c.w, 200, object{})
	}
}
