package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/release/github"
	"github.com/solhint-mcp/solhint-mcp/release/homebrew"
)

// formulaPath is where Homebrew looks for a tap's formula. It reads only the first of
// Formula/, HomebrewFormula/ and the root, so a new folder would hide the formulae that are there.
func formulaPath(ctx context.Context, tap *github.Repository, fileName string) (string, error) {
	root, err := tap.Root(ctx)
	if err != nil && !errors.Is(err, github.ErrNotFound) { // A repository with no commits has no root.
		return "", err
	}
	for _, folder := range []string{"Formula", "HomebrewFormula"} {
		switch root[folder] {
		case "dir":
			return folder + "/" + fileName, nil
		case "symlink":
			return "", fmt.Errorf("%s in %s is a symbolic link; make it a folder", folder, tap)
		}
	}
	for name, kind := range root {
		if kind != "dir" && strings.HasSuffix(name, ".rb") {
			return fileName, nil
		}
	}
	return "Formula/" + fileName, nil
}

// tapStep commits the formula to a Homebrew tap.
type tapStep struct {
	*publisher
	tap     *github.Repository
	formula string
	// current is the tap's formula at the last look.
	current github.File
}

func (p *publisher) tapStep() (*tapStep, error) {
	formula, err := os.ReadFile(filepath.Join(p.dist, p.plan.Formula.Path))
	if err != nil {
		return nil, err
	}
	tap, err := github.Open(p.GitHub, p.plan.Tap, cmp.Or(p.TapToken, p.GitHubToken))
	return &tapStep{publisher: p, tap: tap, formula: string(formula)}, err
}

func (s *tapStep) describe() (string, string) {
	return Homebrew, s.plan.Tap + "/" + cmp.Or(s.current.Path, s.plan.Formula.Name)
}

func (s *tapStep) checkAccess(ctx context.Context) error {
	// GitHub does not say what an app's token may do, but that of a workflow never leaves its repository.
	if s.TapToken == "" && strings.HasPrefix(s.GitHubToken, "ghs_") && s.plan.Tap != s.plan.Repository {
		return fmt.Errorf("a workflow's own token cannot write to %s; set HOMEBREW_TAP_TOKEN to one that can", s.plan.Tap)
	}
	_, err := checkWritable(ctx, s.tap, cmp.Or(s.TapToken, s.GitHubToken))
	return err
}

func (s *tapStep) pending(ctx context.Context) (bool, error) {
	path, err := formulaPath(ctx, s.tap, s.plan.Formula.Name)
	if err != nil {
		return false, err
	}
	if s.current, err = s.tap.ReadFile(ctx, path); errors.Is(err, github.ErrNotFound) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	version, hashes := homebrew.Read(s.current.Text)
	_, ours := homebrew.Read(s.formula)
	switch order := compareVersions(version, s.plan.Version); {
	case order > 0:
		return false, skip("the tap has the later version " + version)
	case order < 0:
		return true, nil
	case !maps.Equal(hashes, ours): // Any other difference is a maintainer's own edit.
		return false, fmt.Errorf("the tap has version %s with other archives; %s", version, cureDifferent)
	}
	return false, nil
}

func (s *tapStep) apply(ctx context.Context) error {
	file := s.current
	file.Text = s.formula
	return s.tap.WriteFile(ctx, file, strings.TrimSuffix(s.plan.Formula.Name, ".rb")+" "+s.plan.Version)
}
