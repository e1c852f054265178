package check

import "fmt"

// The codes of a Refusal.
const (
	InvalidArguments   = "invalid_arguments"
	InvalidPath        = "invalid_path"
	PathNotFound       = "path_not_found"
	PathOutsideProject = "path_outside_project"
	TooManyPaths       = "too_many_paths"
	InvalidConfig      = "invalid_config"
	InvalidRevision    = "invalid_revision"
	NoRepository       = "no_repository"
)

// Refusal says why a check did not start.
type Refusal struct {
	Code, Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) *Refusal {
	return &Refusal{code, fmt.Sprintf(format, args...)}
}
