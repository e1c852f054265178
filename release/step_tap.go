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

const formulaFolder = "Formula/"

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
	return Homebrew, s.plan.Tap + "/" + formulaFolder + s.plan.Formula.Name
}

func (s *tapStep) checkAccess(ctx context.Context) error {
	// GitHub does not say what an app's token may do, but that of a workflow never leaves its repository.
	if s.TapToken == "" && strings.HasPrefix(s.GitHubToken, "ghs_") && s.plan.Tap != s.plan.Repository {
		return fmt.Errorf("a workflow's own token cannot write to %s; set HOMEBREW_TAP_TOKEN to one that can", s.plan.Tap)
	}
	_, err := checkWritable(ctx, s.tap, cmp.Or(s.TapToken, s.GitHubToken))
	return err
}

func (s *tapStep) pending(ctx context.Context) (_ bool, err error) {
	if s.current, err = s.tap.ReadFile(ctx, formulaFolder+s.plan.Formula.Name); errors.Is(err, github.ErrNotFound) {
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
