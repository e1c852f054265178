package release

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/solhint-mcp/solhint-mcp/internal/retry"
	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
	"github.com/solhint-mcp/solhint-mcp/registry"
)

// The destinations of a release, as Only and Skip name them.
const (
	GitHub   = "github"
	NPM      = "npm"
	Registry = "registry"
	Homebrew = "homebrew"
)

// DefaultNPMWait outlasts the slowest that npm is known to serve a new version.
const DefaultNPMWait = 30 * time.Minute

// Selection chooses the destinations of a release.
type Selection struct {
	Only, Skip []string
	// PrereleaseTo names those of Registry and Homebrew that take a prerelease too.
	PrereleaseTo []string
}

// skips gives the reason for each destination that a version does not go to.
func (s Selection) skips(version, tap string) (map[string]string, error) {
	destinations := []string{GitHub, NPM, Registry, Homebrew}
	for _, name := range slices.Concat(s.Only, s.Skip, s.PrereleaseTo) {
		if !slices.Contains(destinations, name) {
			return nil, fmt.Errorf("there is no step %q%s; choose from %s", name, suggest.Hint(name, destinations), strings.Join(destinations, ", "))
		}
	}
	reasons := map[string]string{}
	for _, name := range destinations {
		switch {
		case slices.Contains(s.Skip, name) || len(s.Only) > 0 && !slices.Contains(s.Only, name):
			reasons[name] = "not chosen"
		case name == Homebrew && tap == "":
			reasons[name] = "package.json has no mcpRelease.homebrewTap"
		case (name == Homebrew || name == Registry) && isPrerelease(version) && !slices.Contains(s.PrereleaseTo, name):
			reasons[name] = "a prerelease would take the place of the stable version; --prerelease-to " + name + " allows that"
		}
	}
	if len(reasons) == len(destinations) && len(s.Only) > 0 {
		return nil, fmt.Errorf("no step is left to run (%s: %s)", s.Only[0], reasons[s.Only[0]])
	} else if len(reasons) == len(destinations) {
		return nil, errors.New("no step is left to run")
	}
	return reasons, nil
}

// PublishOptions configure Publish.
type PublishOptions struct {
	Dir string
	// DryRun makes every check and writes nothing.
	DryRun bool
	Selection
	Endpoints
	// GitHubToken writes the release, and the tap too unless TapToken is set.
	GitHubToken, TapToken string
	// Login is for the MCP Registry, as in registry.Client.Authorize.
	Login registry.Login
	// NPMWait bounds each wait for npm to serve what was published.
	NPMWait time.Duration
	// Report is told of each step as it ends, and Log receives progress. Either may be nil.
	Report func(Outcome)
	Log    io.Writer
}

// Outcome is how one step ended.
type Outcome struct {
	Destination string
	// Subject is what the step publishes or looks at. It is "" for a whole destination.
	Subject string
	Status  Status
	// Detail gives the reason for a skip or a failure.
	Detail string
}

// Status is the result of a step.
type Status string

// The statuses.
const (
	Published Status = "published"
	// Unchanged means that the service had it already.
	Unchanged Status = "unchanged"
	// Planned means that only a dry run kept it from being published.
	Planned  Status = "planned"
	Skipped  Status = "skipped"
	Verified Status = "ok"
	Failed   Status = "failed"
)

// step is one write to a service.
type step interface {
	describe() (destination, subject string)
	// pending asks the service whether the write is still to be made. Other content
	// in its place is an error. It changes nothing, so a dry run calls it too.
	pending(context.Context) (bool, error)
	apply(context.Context) error
}

// gated is a step that must wait for something before its first attempt.
type gated interface{ await(context.Context) error }

// skip is the answer of a step that has no business with this version.
type skip string

func (s skip) Error() string { return string(s) }

// publisher is one run of Publish.
type publisher struct {
	PublishOptions
	project *project
	plan    *Plan
	dist    string
	skips   map[string]string
	retry   retry.Policy
	// npm is nil if no step needs it.
	npm *npmTarget
}

// Publish carries out the plan in dist/. It looks at every credential and every
// destination before its first write, and again before each one, so a rerun
// finishes what a failure left undone and repeats nothing.
func Publish(ctx context.Context, options PublishOptions) error {
	p, err := newPublisher(ctx, options)
	if err != nil {
		return err
	}
	steps, checks, err := p.steps(ctx)
	if err != nil {
		return err
	}
	for _, name := range []string{GitHub, NPM, Registry, Homebrew} {
		if reason := p.skips[name]; reason != "" {
			p.Report(Outcome{Destination: name, Status: Skipped, Detail: reason})
		}
	}
	outcomes, err := p.preflight(ctx, steps, checks)
	if err != nil {
		return fmt.Errorf("nothing was published:\n%w", err)
	}
	for i, step := range steps {
		if outcomes[i].Status == Planned && !p.DryRun {
			if outcomes[i], err = carryOut(ctx, p.retry, step); err != nil {
				return fmt.Errorf("%s: %s: %w\nOnce that is mended, run this again; it goes on from here", outcomes[i].Destination, outcomes[i].Subject, err)
			}
		}
		p.Report(outcomes[i])
	}
	if p.DryRun {
		return nil
	}
	return p.awaitRoot(ctx) // So that success means that users can install it.
}

func newPublisher(ctx context.Context, options PublishOptions) (*publisher, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	options.Log = orDiscard(options.Log)
	if options.Report == nil {
		options.Report = func(Outcome) {}
	}
	p := &publisher{PublishOptions: options, project: loadProject(dir), dist: filepath.Join(dir, distFolder), retry: retry.Patient(options.Log)}
	if p.plan, err = readPlan(p.dist); err != nil {
		return nil, err
	}
	if p.plan.Snapshot {
		return nil, errors.New("dist/ holds a snapshot, which is never published; tag the commit and run `solhint-mcp release build`")
	}
	head, err := git(ctx, dir, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return nil, err
	}
	if head != p.plan.Commit {
		return nil, fmt.Errorf("dist/ was built from commit %.12s, but HEAD is %.12s; run `solhint-mcp release build`", p.plan.Commit, head)
	}
	if err := checkClean(ctx, dir); err != nil {
		return nil, err
	}
	p.skips, err = options.skips(p.plan.Version, p.plan.Tap)
	return p, err
}

// precondition is what a destination needs before anything is written anywhere.
type precondition struct {
	destination string
	// writing marks one that matters only if the destination has a write to make.
	writing bool
	check   func(context.Context) error
}

// steps returns the writes in order. What cannot be undone comes as late as it
// can, and nothing is made public before what it points to.
func (p *publisher) steps(ctx context.Context) (steps []step, checks []precondition, err error) {
	chosen := func(destination string) bool { return p.skips[destination] == "" }
	release, err := p.githubRelease()
	if err != nil {
		return nil, nil, err
	}
	if chosen(NPM) || chosen(Registry) {
		if p.npm, err = p.newNPMTarget(ctx); err != nil {
			return nil, nil, err
		}
	}
	if chosen(GitHub) {
		steps = append(steps, release.draftSteps()...)
		checks = append(checks, precondition{GitHub, false, release.checkAccess})
	} else if chosen(Registry) || chosen(Homebrew) {
		checks = append(checks, precondition{GitHub, false, release.checkPublic})
	}
	if chosen(NPM) {
		steps = append(steps, p.npm.steps()...)
		checks = append(checks, precondition{NPM, true, p.npm.checkAccess})
	}
	if chosen(GitHub) {
		steps = append(steps, publicStep{release})
	}
	if chosen(Registry) {
		listing, err := p.registryStep()
		if err != nil {
			return nil, nil, err
		}
		listing.warnIfUnlistable()
		steps, checks = append(steps, listingStep{listing, p}), append(checks, precondition{Registry, true, listing.checkAccess})
	}
	if chosen(Homebrew) {
		tap, err := p.tapStep()
		if err != nil {
			return nil, nil, err
		}
		steps, checks = append(steps, tap), append(checks, precondition{Homebrew, true, tap.checkAccess})
	}
	return steps, checks, nil
}

// preflight finds the first obstacle at every destination, and what each step would do.
func (p *publisher) preflight(ctx context.Context, steps []step, checks []precondition) ([]Outcome, error) {
	var obstacles []error
	blocked, writes := map[string]bool{}, map[string]bool{}
	try := func(destination string, look func() error) {
		if blocked[destination] {
			return
		}
		if err := p.retry.Do(ctx, look); err != nil {
			blocked[destination], obstacles = true, append(obstacles, fmt.Errorf("%s: %w", destination, err))
		}
	}
	require := func(writing bool) {
		for _, c := range checks {
			if c.writing == writing && (!writing || writes[c.destination]) {
				try(c.destination, func() error { return c.check(ctx) })
			}
		}
	}
	require(false)
	outcomes := make([]Outcome, len(steps))
	for i, step := range steps {
		destination, _ := step.describe()
		try(destination, func() (err error) {
			outcomes[i], err = look(ctx, step)
			return err
		})
		writes[destination] = writes[destination] || outcomes[i].Status == Planned
	}
	require(true)
	return outcomes, errors.Join(obstacles...)
}

func outcomeOf(s step, status Status) Outcome {
	destination, subject := s.describe()
	return Outcome{Destination: destination, Subject: subject, Status: status}
}

func look(ctx context.Context, s step) (Outcome, error) {
	pending, err := s.pending(ctx)
	outcome := outcomeOf(s, Unchanged) // A step may learn its subject by looking.
	if reason, ok := errors.AsType[skip](err); ok {
		outcome.Status, outcome.Detail, err = Skipped, string(reason), nil
	} else if pending {
		outcome.Status = Planned
	}
	return outcome, err
}

// carryOut looks before every attempt: a write whose reply was lost may have been made.
func carryOut(ctx context.Context, policy retry.Policy, s step) (outcome Outcome, err error) {
	if gate, ok := s.(gated); ok {
		if err := gate.await(ctx); err != nil {
			return outcomeOf(s, Failed), err
		}
	}
	tried := false
	err = policy.Do(ctx, func() (err error) {
		if outcome, err = look(ctx, s); err != nil || outcome.Status != Planned {
			return err
		}
		tried = true
		return s.apply(ctx)
	})
	if tried && outcome.Status != Skipped {
		outcome.Status = Published
	}
	return outcome, err
}
