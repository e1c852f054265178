//go:build e2e && release

package release_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// cleanRun publishes a build with no fault, and returns its writes and the state that it leaves.
func cleanRun(p project) (writes, state []string) {
	p.t.Helper()
	p.publish().want(0)
	_, writes = p.takeWrites()
	return writes, p.state()
}

// afresh is the same build, with services that have never heard of it.
func (p project) afresh(t *testing.T) project {
	fresh := p.in(newWorld(t))
	fresh.erase()
	return fresh
}

// breakEachWrite publishes until a run succeeds, taking the builds in turn. Each write ends one
// run just before it takes effect and another just after, so every state in between is recovered from.
func (w *world) breakEachWrite(end func(call), builds ...project) (broken, effects []string) {
	w.t.Helper()
	times, faulted := map[string]int{}, false
	w.interceptWith(func(c call) {
		switch {
		case c.write == "" || times[c.write] == 2:
			c.pass()
			return
		case faulted:
			w.t.Errorf("%s was tried after a write had failed", c.write)
		case times[c.write] == 0:
			broken = append(broken, c.write)
		default:
			c.takeEffect()
		}
		times[c.write], faulted = times[c.write]+1, true
		end(c)
	})
	for run := 0; ; run++ {
		faulted = false
		// Naming npm's registry saves asking npm for it each time.
		result := builds[run%len(builds)].publish("--npm-registry", w.env["NPM_CONFIG_REGISTRY"])
		if !faulted {
			result.want(0)
			break
		} else if result.Code == 0 {
			w.t.Fatalf("the run that broke at %s succeeded:\n%s", broken[len(broken)-1], result.Stdout)
		}
	}
	w.interceptWith(nil)
	_, effects = w.takeWrites()
	return broken, effects
}

// wholeWrites leaves out the blobs of images, of which there are several and which are the same whoever uploads them.
func wholeWrites(writes []string) []string {
	return slices.DeleteFunc(slices.Clone(writes), func(write string) bool { return strings.HasPrefix(write, "oci") && strings.HasSuffix(write, "/ID") })
}

func TestARerunFinishesAReleaseThatWasKilledAtAnyWrite(t *testing.T) {
	t.Parallel()
	built := newQuickTiny(t, "killed", everyType...)
	writes, state := cleanRun(built)
	if len(wholeWrites(writes)) != 13 {
		t.Fatalf("a clean run makes these writes, want 13 and the blobs: %q", writes)
	}
	p := built.afresh(t)
	broken, effects := p.breakEachWrite(func(call) { p.kill() }, p)
	wantEqual(t, "writes that were broken", broken, slices.Compact(slices.Clone(writes)))
	wantEqual(t, "writes of all runs", wholeWrites(effects), wholeWrites(writes))
	wantEqual(t, "state", p.state(), state)
}

func TestFreshClonesWhoseBuildsDifferFinishAReleaseThatFailedAtAnyWrite(t *testing.T) {
	t.Parallel()
	first := newTiny(t, "differing", everyType...)
	first.onlyThisPlatform()
	edit(t, first.dir, ".goreleaser.yaml", "-s -w", "-s -w -buildid={{ .Now.UnixNano }}")
	first.build("0.1.0")
	second := first.clone()
	second.release("build").want(0)
	one, other := first.plan(), second.plan()
	if one.Assets[0] == other.Assets[0] || one.Platforms[0] == other.Platforms[0] || one.Packages[0] == other.Packages[0] || one.Packages[1] == other.Packages[1] {
		t.Fatal("the builds do not differ")
	}

	broken, effects := first.breakEachWrite(func(c call) { respond(c.w, 403, object{"message": "refused"}) }, first, first, second, second, second)
	if len(wholeWrites(broken)) < 13 {
		t.Errorf("only these writes were broken: %q", broken)
	}
	lasting := slices.DeleteFunc(wholeWrites(effects), func(write string) bool { return strings.Contains(write, "/assets") })
	if len(lasting) != 9 || len(slices.Compact(slices.Clone(lasting))) != 9 {
		t.Errorf("these writes cannot be undone, and each must be made once: %q", lasting)
	}
	first.release("verify").want(0, "2 assets match", "npx ", "uvx ", "the program in ", "0.1.0 is active", "matches 1 archives")
	third := first.clone()
	third.release("build").want(0)
	third.publish().want(0, "kept from an earlier build of this commit")
	first.wantNoWrites()

	third.commit("Change nothing but the commit")
	third.git(third.dir, "tag", "--force", "v0.1.0")
	third.release("build").want(0)
	third.push() // As if the tag had been moved on GitHub too.
	third.publish().want(2, "github: the release v0.1.0 is of commit", "oci: ghcr.io/acme/differing:0.1.0 is in its registry with other contents", "is on npm with other contents", "is on PyPI with other contents")
	first.wantNoWrites()
}

func TestTheDraftOfAnotherCommitIsTakenOver(t *testing.T) {
	t.Parallel()
	p := newQuickTiny(t, "retagged")
	p.interceptWith(func(c call) {
		if strings.HasPrefix(c.write, "npm") {
			respond(c.w, 403, object{"error": "refused"})
		} else {
			c.pass()
		}
	})
	p.publish().want(2)
	p.interceptWith(nil)
	edit(t, p.dir, "main.go", "Hello.", "Hello again.")
	p.build("0.1.0")
	p.publish().want(0)
	public := p.remote().public("v0.1.0")
	if len(p.remote().releases) != 1 || !strings.Contains(public.Body, p.plan().Commit) || strings.Count(public.Body, "<!--") != 1 {
		t.Errorf("the release says:\n%s", public.Body)
	}
	for _, file := range p.plan().Assets {
		if sha256Of(public.asset(file.Name).data) != file.SHA256 {
			t.Errorf("%s is of the first commit", file.Name)
		}
	}
}

func TestOneRunOutlastsFaultsThatPass(t *testing.T) {
	t.Parallel()
	built := newQuickTiny(t, "passing", everyType...)
	writes, state := cleanRun(built)
	hangUp := func(c call) {
		if connection, _, err := http.NewResponseController(c.w).Hijack(); err == nil {
			_ = connection.Close()
		}
	}
	for name, fault := range map[string]func(call){
		"503 before": func(c call) { c.w.WriteHeader(503) },
		"502 after":  func(c call) { c.takeEffect(); c.w.WriteHeader(502) },
		"lost reply": func(c call) { c.takeEffect(); hangUp(c) },
		"429":        func(c call) { c.w.Header().Set("Retry-After", "1"); respond(c.w, 429, object{"message": "Slow down"}) },
	} {
		t.Run(name, func(t *testing.T) {
			p, failed := built.afresh(t), map[string]bool{}
			p.interceptWith(func(c call) {
				if c.write == "" || failed[c.write] {
					c.pass()
					return
				}
				failed[c.write] = true
				fault(c)
			})
			p.publish().want(0, "trying again")
			_, effects := p.takeWrites()
			wantEqual(t, "writes", wholeWrites(effects), wholeWrites(writes))
			wantEqual(t, "state", p.state(), state)
		})
	}

	t.Run("each service fails its first reads", func(t *testing.T) {
		p, seen := built.afresh(t), map[string]int{}
		p.interceptWith(func(c call) {
			if seen[c.service]++; seen[c.service] <= 2 {
				c.w.WriteHeader(500)
			} else {
				c.pass()
			}
		})
		p.publish().want(0)
		wantEqual(t, "state", p.state(), state)
	})

	t.Run("GitHub's rate limits are waited out", func(t *testing.T) {
		p := built.afresh(t)
		var requests int
		var closedUntil time.Time
		p.interceptWith(func(c call) {
			if c.service != "github" {
				c.pass()
				return
			}
			if time.Now().Before(closedUntil) {
				t.Errorf("%s came before the limit ended", c.r.URL)
			}
			switch requests++; requests {
			case 3:
				closedUntil = time.Now().Add(3 * time.Second).Truncate(time.Second)
				c.w.Header().Set("X-RateLimit-Remaining", "0")
				c.w.Header().Set("X-RateLimit-Reset", fmt.Sprint(closedUntil.Unix()))
				respond(c.w, 403, object{"message": "API rate limit exceeded"})
			case 9:
				closedUntil = time.Now().Add(2 * time.Second)
				c.w.Header().Set("Retry-After", "2")
				respond(c.w, 403, object{"message": "You have exceeded a secondary rate limit"})
			default:
				c.pass()
			}
		})
		p.publish().want(0, "rate limit")
		wantEqual(t, "state", p.state(), state)
	})

	t.Run("a half-uploaded asset is replaced", func(t *testing.T) {
		p, broken := built.afresh(t), false
		p.interceptWith(func(c call) {
			if strings.HasSuffix(c.write, "server.json") && !broken {
				broken = true
				c.r.Header.Set(brokenUpload, "yes")
			}
			c.pass()
		})
		p.publish().want(0)
		if _, effects := p.takeWrites(); !slices.Contains(effects, "github DELETE /repos/Acme/passing/releases/assets/ID") {
			t.Errorf("no asset was deleted: %q", effects)
		}
		wantEqual(t, "state", p.state(), state)
	})

	t.Run("a draft is found on a later page, and its stale files are replaced", func(t *testing.T) {
		p := built.afresh(t)
		p.github.noDigests = true
		draft := &fakeRelease{id: p.github.nextID(), Tag: "v0.1.0", Draft: true, Body: p.plan().Notes}
		for i := range 110 {
			draft.assets = append(draft.assets, &fakeAsset{p.github.nextID(), fmt.Sprint("screenshot-", i), "uploaded", nil})
			p.remote().releases = append(p.remote().releases, &fakeRelease{id: p.github.nextID(), Tag: fmt.Sprint("nightly-", i), Prerelease: true})
		}
		draft.assets = append(draft.assets, &fakeAsset{p.github.nextID(), "checksums.txt", "uploaded", []byte("of another build")})
		p.remote().releases = slices.Insert(p.remote().releases, 0, draft)
		p.publish().want(0)
		if len(p.remote().releases) != 111 || draft.Draft || string(draft.asset("checksums.txt").data) != read(t, p.dir, "dist", "checksums.txt") {
			t.Fatalf("the draft was not finished:\n%s", strings.Join(p.state(), "\n"))
		}
		p.takeWrites()
		p.publish().want(0)
		p.wantNoWrites()
	})
}

func TestNothingPointsToWhatNPMDoesNotServeYet(t *testing.T) {
	t.Parallel()
	built := newQuickTiny(t, "lag")
	writes, state := cleanRun(built)
	platform, root := "/"+built.plan().Platforms[0].Name, "/@acme/lag"
	// hide makes npm deny a package while hidden says so.
	hide := func(p project, path string, hidden func() bool) {
		p.interceptWith(func(c call) {
			if c.r.Method == "GET" && (c.r.URL.Path == path || c.r.URL.Path == path+"/0.1.0") && hidden() {
				respond(c.w, 404, object{"error": "not found"})
			} else {
				c.pass()
			}
		})
	}
	always := func() bool { return true }

	t.Run("the root waits for the platform packages", func(t *testing.T) {
		p := built.afresh(t)
		hide(p, platform, always)
		p.publish("--npm-wait", "1500ms").want(2, "after a wait of 1.5s: "+platform[1:], "--wait")
		_, effects := p.takeWrites()
		wantEqual(t, "writes", effects, writes[:slices.Index(writes, "npm PUT "+root)])

		// npm refuses the package as a repeat while it still denies having it.
		p.publish("--npm-wait", "0s").want(2, "after a wait of 0s")
		p.interceptWith(nil)
		p.publish().want(0)
		wantEqual(t, "state", p.state(), state)
	})

	t.Run("the Registry waits for the root, and is logged in to afterwards", func(t *testing.T) {
		p := built.afresh(t)
		hide(p, root, always)
		p.publish("--npm-wait", "0s").want(2, "after a wait")
		if attempts, _ := p.takeWrites(); slices.Contains(attempts, "registry POST /v0.1/publish") {
			t.Fatal("the Registry was written to")
		}
		polls, loginsDuringWait := 0, 0
		hide(p, root, func() bool {
			if polls++; polls <= 2 {
				p.locked(func() { loginsDuringWait = p.logins })
			}
			return polls <= 2
		})
		p.publish("--skip", "npm").want(0, "Waiting for npm to serve @acme/lag@0.1.0")
		if p.logins != loginsDuringWait+1 {
			t.Errorf("%d logins came after the wait, want 1", p.logins-loginsDuringWait)
		}
		wantEqual(t, "state", p.state(), state)
	})

	t.Run("other bytes that npm was hiding keep it out of the Registry", func(t *testing.T) {
		p, refused := built.afresh(t), false
		p.publishAs("maintainer", `{"name": "@acme/lag", "version": "0.1.0", "mcpName": "io.github.Acme/lag"}`)
		hide(p, root, func() bool {
			p.locked(func() { refused = slices.Contains(p.attempts, "npm PUT "+root) })
			return !refused
		})
		p.publish().want(2, "@acme/lag@0.1.0 is on npm with other contents")
		if len(registryEntriesOf("io.github.Acme/lag")) > 0 {
			t.Error("the Registry lists it")
		}
	})

	t.Run("a wrong mcpName keeps it out of the Registry", func(t *testing.T) {
		p := built.afresh(t)
		p.interceptWith(func(c call) {
			if c.r.URL.Path == root+"/0.1.0" {
				respond(c.w, 200, object{"version": "0.1.0", "mcpName": "io.github.acme/lag"})
			} else {
				c.pass()
			}
		})
		p.publish().want(2, `with the mcpName "io.github.acme/lag", and the Registry needs "io.github.Acme/lag"`)
		attempts, _ := p.takeWrites()
		wantEqual(t, "writes", attempts, writes[:slices.Index(writes, "registry POST /v0.1/publish")])
		p.run(p.dir, "registry", "publish", "--login", "oidc").want(1, "io.github.acme/lag")
		p.release("check", "--online").want(1, "io.github.acme/lag")
		p.wantNoWrites()
	})
}

func TestVerifyCatchesWhatChangedAfterTheRelease(t *testing.T) {
	t.Parallel()
	p := newQuickTiny(t, "swapped")
	p.publish().want(0)
	delete(p.env, "GITHUB_TOKEN")
	stem := p.assetStem(runtime.GOOS, runtime.GOARCH)
	public := p.remote().public("v0.1.0")
	archive, bundle, checksums := public.asset(stem+".tar.gz"), public.asset(stem+".mcpb"), public.asset("checksums.txt")

	honest := sha256Of(archive.data)
	archive.data = []byte("something else")
	p.release("verify", "--skip", "npm").want(1, "but checksums.txt gives", "but the formula gives", "ok         registry")
	checksums.data = []byte(strings.Replace(string(checksums.data), honest, sha256Of(archive.data), 1))
	p.release("verify", "--skip", "npm").want(1, "ok         github", "but the formula gives")
	bundle.data = []byte("something else")
	p.release("verify", "--skip", "npm").want(1, "but server.json gives", "but the Registry gives")
	public.assets = slices.DeleteFunc(public.assets, func(asset *fakeAsset) bool { return asset == archive })
	p.release("verify", "--only", "homebrew").want(1, "which the release lacks")

	platform := "/" + p.plan().Platforms[0].Name
	p.interceptWith(func(c call) {
		if strings.HasPrefix(c.r.URL.Path, platform) && filepath.Ext(c.r.URL.Path) == ".tgz" {
			respond(c.w, 404, object{})
		} else {
			c.pass()
		}
	})
	p.release("verify", "--only", "npm").want(1, "which is not installed")
}
