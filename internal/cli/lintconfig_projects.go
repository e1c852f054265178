package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/agentconfig"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// configProjects are the folder trees of a run. The first is the working directory.
type configProjects []agentconfig.Project

func (p *configProjects) open(ctx context.Context, targets []string, ignored workspace.Ignore, user bool) error {
	if _, err := p.at(".", ""); err != nil {
		return err
	}
	if len(targets) == 0 {
		targets = []string{"."}
	}
	for _, target := range targets {
		if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("there is no file or folder %s; correct the path, or give none to check the working directory", target)
		}
		project, path, err := p.holding(target)
		if err == nil {
			err = project.Add(ctx, path, ignored)
		}
		if err != nil {
			return err
		}
	}
	if here := (*p)[0]; len(here.Files) > 0 {
		if err := p.addRepositoryAround(ctx, here.Root.Dir()); err != nil {
			return err
		}
	}
	if !user {
		return nil
	}
	homeDir, err := os.UserHomeDir()
	if err != nil {
		return fmt.Errorf("--user needs a home folder: %w", err)
	}
	home, err := workspace.OpenTrusted(homeDir)
	if err == nil {
		*p = append(*p, agentconfig.UserConfigs(home.Snapshot))
	}
	return err
}

// addRepositoryAround adds the servers that are defined above dir, since a host started in dir has them too.
func (p *configProjects) addRepositoryAround(ctx context.Context, dir string) error {
	top := repositoryOf(dir)
	if top == "" || top == dir {
		return nil
	}
	root, err := workspace.OpenTrusted(top)
	if err != nil {
		return err
	}
	below, _ := root.Rel(dir) // It is inside by construction.
	around := agentconfig.Project{Root: root.Snapshot, Label: strings.Repeat("../", strings.Count(below, "/")+1)}
	if around.AddContext(ctx, below, workspace.Ignore{}); around.DefinesServers() {
		*p = append(*p, around)
	}
	return nil
}

// holding returns the project that target is in, and its path there.
func (p *configProjects) holding(target string) (*agentconfig.Project, string, error) {
	if path, err := (*p)[0].Root.Rel(target); err == nil {
		return &(*p)[0], path, nil
	}
	absolute, err := filepath.Abs(target)
	if err != nil {
		return nil, "", err
	}
	dir := projectFolder(absolute)
	project, err := p.at(dir, strings.TrimSuffix(filepath.ToSlash(dir), "/")+"/")
	if err != nil {
		return nil, "", err
	}
	path, err := project.Root.Rel(absolute)
	return project, path, err
}

func (p *configProjects) at(dir, label string) (*agentconfig.Project, error) {
	if i := slices.IndexFunc(*p, func(project agentconfig.Project) bool { return project.Label == label }); i >= 0 {
		return &(*p)[i], nil
	}
	root, err := workspace.OpenTrusted(dir)
	if err != nil {
		return nil, err
	}
	*p = append(*p, agentconfig.Project{Root: root.Snapshot, Label: label})
	return &(*p)[len(*p)-1], nil
}

// projectFolder is the top of the repository that holds a path. Outside one, it
// is the path's own folder, or the one that holds its .claude or the like.
func projectFolder(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		path = filepath.Dir(path)
	}
	if top := repositoryOf(path); top != "" {
		return top
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if agentconfig.IsHostFolder(filepath.Base(dir)) {
			return filepath.Dir(dir)
		}
	}
	return path
}

// repositoryOf is the top of the git repository that holds dir, or "". A home
// folder under version control does not count: its configs are for --user.
func repositoryOf(dir string) string {
	for ; dir != filepath.Dir(dir) && !isHome(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}
