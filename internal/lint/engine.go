package lint

import "context"

// Engine lints one kind of file in a project.
type Engine interface {
	// Name is the engine's key in configs and replies.
	Name() string
	// Handles reports whether the engine lints the file at path.
	Handles(path string) bool
	// Lint checks the requested files, less those that the engine's own config
	// excludes. A problem with one file goes into that file's Err; the error is
	// for a run that produced nothing.
	Lint(ctx context.Context, request Request) (Result, error)
}

// Request names the files of one run.
type Request struct {
	// Paths are relative to the project root, with forward slashes.
	Paths []string
	// Progress, if set, is told how many files are done. Several goroutines may call it at once.
	Progress func(done, total int)
	// Required is true if the user turned the engine on by name, so that it may not be idle.
	Required bool
	// Ignored, if set, tells which files to leave out of the result. It is for
	// engines that report on more files than Paths.
	Ignored func(path string) bool
}

// NoFiles is the Result.Idle of an engine that none of the files concern.
const NoFiles = "no files"

// RuleDoc explains a rule to a person or an agent.
type RuleDoc struct {
	ID       string
	Summary  string
	Category string
	// Default says whether and how the rule is on when the config does not mention it.
	Default string
	Options string
	// Fix says what the rule's fix does. It is empty for a rule that has none.
	Fix   string
	Notes string
	// Language tags the code blocks of Good and Bad.
	Language  string
	Good, Bad string
}
