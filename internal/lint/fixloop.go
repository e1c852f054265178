package lint

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// maxRounds stops fixes that undo each other.
const maxRounds = 20

// Sources maps paths to their text.
type Sources map[string]string

// Linter lints sources as they stand in memory. The edits it proposes may touch any of them.
type Linter func(ctx context.Context, sources Sources) ([]File, error)

// Outcome is what the fix loop made of a set of sources.
type Outcome struct {
	// Sources holds the final text of every source, changed or not.
	Sources Sources
	// Fixed counts the findings that were fixed, by rule.
	Fixed map[string]int
	// Remaining comes from linting Sources. Each fix left in it has its reason.
	Remaining []File
}

// ApplyFixes lints and fixes sources until nothing is left to fix. It writes no
// file. Fixes that overlap wait for the next round, and a rule whose fixes break
// the syntax is withheld while the other rules carry on.
func ApplyFixes(ctx context.Context, sources Sources, linter Linter, unsafe bool) (Outcome, error) {
	files, err := linter(ctx, sources)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Sources: sources, Fixed: map[string]int{}, Remaining: files}
	broken := map[string]bool{}
	oneRuleAtATime := false
	for rounds := 0; rounds < maxRounds; {
		if err := ctx.Err(); err != nil {
			return Outcome{}, err
		}
		round := planRound(outcome, func(f Finding, chosen map[string]int) bool {
			wanted := f.Fix.IsSafe() || unsafe && f.Fix.IsUnsafe()
			return wanted && !broken[f.Rule] && (!oneRuleAtATime || len(chosen) == 0 || chosen[f.Rule] > 0)
		})
		if len(round.fixed) == 0 {
			break
		}
		next := round.apply()
		if files, err = linter(ctx, next); err != nil {
			return Outcome{}, err
		}
		if brokeSyntax(outcome.Remaining, files) {
			oneRuleAtATime = len(round.fixed) > 1
			for rule := range round.fixed {
				broken[rule] = !oneRuleAtATime
			}
			continue
		}
		outcome.Sources, outcome.Remaining = next, files
		for rule, count := range round.fixed {
			outcome.Fixed[rule] += count
		}
		rounds++
	}
	explainLeftovers(outcome.Remaining, broken, unsafe)
	return outcome, nil
}

func brokeSyntax(before, after []File) bool {
	alreadyBroken := map[string]bool{}
	for _, file := range before {
		alreadyBroken[file.Path] = !file.Parses()
	}
	return slices.ContainsFunc(after, func(file File) bool { return !file.Parses() && !alreadyBroken[file.Path] })
}

func explainLeftovers(files []File, broken map[string]bool, unsafe bool) {
	for _, file := range files {
		for i, finding := range file.Findings {
			switch wanted := finding.Fix.IsSafe() || unsafe && finding.Fix.IsUnsafe(); {
			case wanted && broken[finding.Rule]:
				file.Findings[i].Fix = NoFix("the result would not parse")
			case wanted:
				file.Findings[i].Fix = NoFix("the fixes did not settle")
			}
		}
	}
}

// round is a set of fixes that do not touch each other.
type round struct {
	sources Sources
	edits   map[string][]Edit
	// claimed marks, per file, the bytes that an edit replaces or is inserted before.
	claimed map[string][]bool
	fixed   map[string]int
}

func planRound(state Outcome, wanted func(f Finding, chosen map[string]int) bool) *round {
	r := &round{sources: state.Sources, edits: map[string][]Edit{}, claimed: map[string][]bool{}, fixed: map[string]int{}}
	// Findings may share one fix, as when one edit sorts several imports.
	taken := map[*Fix]bool{}
	for _, file := range state.Remaining {
		for _, finding := range file.Findings {
			if !wanted(finding, r.fixed) {
				continue
			}
			if _, tried := taken[finding.Fix]; !tried {
				taken[finding.Fix] = r.take(file.Path, finding.Fix)
			}
			if taken[finding.Fix] {
				r.fixed[finding.Rule]++
			}
		}
	}
	return r
}

// take adds fix to the round unless it touches one that is there, or points outside its text.
func (r *round) take(findingPath string, fix *Fix) bool {
	for _, edit := range fix.Edits {
		path := cmp.Or(edit.Path, findingPath)
		text, known := r.sources[path]
		if !known || edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
			return false
		}
		if r.claimed[path] == nil {
			r.claimed[path] = make([]bool, len(text)+1)
		}
		if slices.Contains(r.claimed[path][edit.Start:max(edit.End, edit.Start+1)], true) {
			return false
		}
	}
	for _, edit := range fix.Edits {
		path := cmp.Or(edit.Path, findingPath)
		for at := edit.Start; at < max(edit.End, edit.Start+1); at++ {
			r.claimed[path][at] = true
		}
		r.edits[path] = append(r.edits[path], edit)
	}
	return true
}

func (r *round) apply() Sources {
	next := maps.Clone(r.sources)
	for path, edits := range r.edits {
		next[path] = applyEdits(next[path], edits)
	}
	return next
}
