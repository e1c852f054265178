// Package lint holds what every engine shares: findings, fixes, and the loop that applies them.
package lint

import (
	"cmp"
	"slices"
)

// Severity says how much a finding matters.
type Severity uint8

// The severities, least first.
const (
	Off Severity = iota
	Note
	Warning
	Error
)

func (s Severity) String() string {
	return [...]string{"off", "note", "warning", "error"}[s]
}

// Class says what sort of trouble a finding is. Replies put the higher ones first.
type Class uint8

// The classes. Style is also for a finding whose engine does not say.
const (
	Style Class = iota
	Bug
	CompileError
	SyntaxError
)

// Finding is one problem at one place in a file.
type Finding struct {
	// Rule is empty for a syntax error, unless the engine numbers those.
	Rule     string
	Severity Severity
	Class    Class `json:"-"`
	// OfChange is true if only a comparison with Request.Since can find it.
	OfChange bool `json:"-"`
	// Span is zero for a finding of another program, which tells only Line and Column.
	Span Span `json:"-"`
	// Line and Column start at 1, and are where the plain formats show the finding. Locate
	// fills them in, unless the engine must count as the tool that it replaces does.
	Line, Column int
	Message      string
	Related      []Related `json:"-"`
	// Covers lists the rules of other engines that say the same at this finding's places.
	Covers []string `json:"-"`
	Fix    *Fix
}

// Span is the bytes of Source from Start up to End. It carries the whole text,
// so that a format can count lines and columns its own way without reading the file.
type Span struct {
	Source     string
	Start, End int
}

// Related is another place that explains a finding, such as an earlier declaration.
type Related struct {
	// Path is empty for the finding's own file.
	Path    string
	Span    Span
	Message string
}

// IsSyntaxError reports whether the finding says that its file does not parse.
func (f Finding) IsSyntaxError() bool { return f.Rule == "" || f.Class == SyntaxError }

// Label is the rule's id, or "syntax" for a syntax error.
func (f Finding) Label() string { return cmp.Or(f.Rule, "syntax") }

// Sort orders findings by position, keeping the order of those at the same place.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column)
	})
}

// File is the outcome of linting one file.
type File struct {
	// Path is relative to the project root, with forward slashes.
	Path     string
	Findings []Finding
	// Err says why the file could not be linted. Such a file is never clean.
	Err error
	// Partial is true if the engine stopped early, so that a finding that is absent may not be fixed.
	Partial bool
}

// Parses reports whether the file was linted and has no syntax error.
func (f File) Parses() bool {
	return f.Err == nil && !slices.ContainsFunc(f.Findings, Finding.IsSyntaxError)
}

// Result is the outcome of one run of one engine.
type Result struct {
	// Engine describes what ran, for people.
	Engine string
	// Files lists every file that the run covered, clean ones included.
	Files []File
	// Degraded lists what was asked for and did not run, such as an unknown
	// rule, each with its cure. A degraded run is never called clean.
	Degraded []string
	// Caveats lists what the engine cannot judge in this project, however often it
	// runs. They are said with the result, and do not keep it from being clean.
	Caveats []string
	// Idle says why an engine that the project does not use ran nothing.
	Idle string
	// Uncovered lists the requested files that need a check which this engine
	// could not give. Unless another engine covers them, the user is told Cure.
	Uncovered []string
	Cure      string
	// Excluded lists the requested files that the project keeps from this engine, so that they need no other.
	Excluded []string
	// Cached counts the Files whose findings came from the cache.
	Cached int
	// Slow is true if the project's own tool took seconds over what a native engine could have done.
	Slow bool
	// Since, if set, names an earlier revision, and Hidden counts the findings that Files lacks because it had them too.
	Since  string
	Hidden int
}

// Totals counts what a set of files holds.
type Totals struct {
	Errors, Warnings, Notes int
	// Fixable counts the findings that have a safe fix.
	Fixable int
	// Failed counts the files that could not be linted.
	Failed int
}

// Findings is the number of findings of any severity.
func (t Totals) Findings() int { return t.Errors + t.Warnings + t.Notes }

// Count adds up the findings of files.
func Count(files []File) Totals {
	var totals Totals
	for _, file := range files {
		if file.Err != nil {
			totals.Failed++
		}
		for i := range file.Findings {
			finding := &file.Findings[i]
			switch finding.Severity {
			case Error:
				totals.Errors++
			case Warning:
				totals.Warnings++
			default:
				totals.Notes++
			}
			if finding.Fix.IsSafe() {
				totals.Fixable++
			}
		}
	}
	return totals
}
