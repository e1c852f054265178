package manifest

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/release/internal/git"
)

// repository holds the questions to git. Each is asked at most once, and most projects need few of them.
type repository struct {
	// files leads from the project's folder to each file that is not ignored, the nearest first.
	files    func() []string
	origin   func() string
	headTags func() ([]string, error)
	allTags  func() ([]string, error)
}

func lookAt(ctx context.Context, p *Project) repository {
	return repository{
		files:    sync.OnceValue(func() []string { return listFiles(ctx, p) }),
		origin:   sync.OnceValue(func() string { return GitHubRepository(git.Origin(ctx, p.Dir)) }),
		headTags: sync.OnceValues(func() ([]string, error) { return git.Tags(ctx, p.Dir, "--points-at", "HEAD") }),
		allTags:  sync.OnceValues(func() ([]string, error) { return git.Tags(ctx, p.Dir) }),
	}
}

func listFiles(ctx context.Context, p *Project) []string {
	files, err := git.Paths(ctx, p.Dir, "ls-files", "--cached", "--others", "--exclude-standard", "--exclude=node_modules", "--", ":/")
	if err != nil { // There is no repository.
		_ = fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && slices.Contains([]string{"node_modules", ".git", ".venv", "target"}, entry.Name()) {
				return fs.SkipDir
			}
			files = append(files, name)
			return nil
		})
	}
	return files
}

// Find lists the files whose names match any of the patterns, the nearest first. It leaves out those of tests and examples.
func (p *Project) Find(patterns ...string) (found []string) {
	aside := regexp.MustCompile(`(^|/)(node_modules|vendor|testdata|(__)?(tests?|fixtures?)(__)?|examples?|templates?|\.devcontainer)/`)
	for _, name := range p.files() {
		base := path.Base(name)
		if slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, base); return ok }) && !aside.MatchString(name) {
			found = append(found, name)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int {
		return cmp.Or(strings.Count(a, "../")-strings.Count(b, "../"), strings.Count(a, "/")-strings.Count(b, "/"))
	})
	return found
}

// nearest returns the first file of a name that is accepted. It only searches if the one in the project's folder is not.
func (p *Project) nearest(name string, accept func(file string) bool) string {
	if p.Has(name) && accept(name) {
		return name
	}
	for _, file := range p.Find(name) {
		if file != name && accept(file) {
			return file
		}
	}
	return ""
}

// Above looks for any of some names beside a file, and then in each folder above it in the repository.
func (p *Project) Above(file string, names ...string) string {
	for dir := path.Dir(file); ; dir = path.Join(dir, "..") {
		for _, name := range names {
			if p.Has(path.Join(dir, name)) {
				return p.tidy(path.Join(dir, name))
			}
		}
		if here := p.Path(dir); here == p.Top || here == filepath.Dir(here) {
			return ""
		}
	}
}

// tidy gives a file the one spelling that it has in every list and message.
func (p *Project) tidy(name string) string {
	relative, _ := filepath.Rel(p.Dir, p.Path(name)) // Both are absolute.
	return filepath.ToSlash(relative)
}

// FromTop leads to a file of the project from the root of the repository.
func (p *Project) FromTop(name string) string {
	relative, _ := filepath.Rel(p.Top, p.Path(name)) // Both are absolute.
	return filepath.ToSlash(relative)
}

// InWorkflow reports whether any of the repository's workflows matches a pattern.
func (p *Project) InWorkflow(pattern string) bool {
	folder, wanted := filepath.Join(p.Top, ".github", "workflows"), regexp.MustCompile(pattern)
	entries, _ := os.ReadDir(folder) // There may be none.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		return wanted.Match(text)
	})
}

// GitHub is the project's OWNER/NAME on GitHub, or "".
func (p *Project) GitHub() string {
	if p.Server != nil && p.Server.Repository != nil {
		return GitHubRepository(p.Server.Repository.URL)
	}
	for _, pkg := range p.Packages {
		if npm, ok := pkg.Manifest.(*NPM); ok && npm.GitHub() != "" {
			return npm.GitHub()
		}
	}
	return p.origin()
}

// GitHubRepository returns the OWNER/NAME in any of git's ways to write a GitHub address, or "".
func GitHubRepository(address string) string {
	found := regexp.MustCompile(`(?:^|[/@.])github\.com(?::\d+)?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?(?:/|/tree/.*|#.*)?$`).FindStringSubmatch(address)
	if found == nil {
		return ""
	}
	return found[1]
}

// The patterns of Documents.
const (
	Readmes  = `(?i)^readme(\.md|\.txt)?$`
	Licenses = `(?i)^(licen[cs]e|copying|notice)([.-].*)?$`
)

// Documents reads the files at the top of the project whose names match a pattern.
func (p *Project) Documents(pattern string) (map[string][]byte, error) {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return nil, err
	}
	files, wanted := map[string][]byte{}, regexp.MustCompile(pattern)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && wanted.MatchString(name) && !strings.HasSuffix(name, ".go") {
			if files[name], err = os.ReadFile(p.Path(name)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// License is the project's licence as an SPDX expression, or "". Of licence files, it knows the two commonest by their titles.
func (p *Project) License() string {
	license := p.Settings.License
	for _, pkg := range p.Packages {
		if npm, ok := pkg.Manifest.(*NPM); ok {
			license = cmp.Or(license, textOrMember(npm.License, "type"))
		}
	}
	for _, name := range []string{"LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE"} {
		for title, id := range map[string]string{`(The )?MIT License`: "MIT", `Apache License\s+Version 2\.0`: "Apache-2.0"} {
			if license == "" && regexp.MustCompile(`^\W*`+title).MatchString(p.Text(name)) {
				license = id
			}
		}
	}
	return license
}
