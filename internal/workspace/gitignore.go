package workspace

import "path"

// gitignores reads each .gitignore of a project once, for one walk.
type gitignores struct {
	files *Snapshot
	byDir map[string]Ignore
}

func (s *Snapshot) newGitignores() gitignores { return gitignores{s, map[string]Ignore{}} }

// excludes asks each .gitignore from the root down to name.
func (g gitignores) excludes(name string, isFolder bool) bool {
	ignored := g.in(".").Overrule(false, name, isFolder)
	for i := range len(name) {
		if name[i] == '/' {
			ignored = g.in(name[:i]).Overrule(ignored, name[i+1:], isFolder)
		}
	}
	return ignored
}

func (g gitignores) in(dir string) Ignore {
	ignore, read := g.byDir[dir]
	if !read {
		text, _ := g.files.ReadText(path.Join(dir, ".gitignore")) // Without it, more is checked and nothing less.
		ignore = ParseIgnore(text)
		g.byDir[dir] = ignore
	}
	return ignore
}

// GitIgnored returns a test for the files and folders that a .gitignore names, given that
// none of their folders is ignored. It serves one job, and one goroutine at a time.
func (s *Snapshot) GitIgnored() func(name string, isFolder bool) bool {
	return s.newGitignores().excludes
}
