package imports

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// index answers the questions that run against the direction of imports.
type index struct {
	// files lists the identities of the repository's files.
	files []string
	// importers lists the files that import all of each file, and taken names one that imports a name from it.
	importers map[string][]string
	taken     map[nameID]string
	// sought holds the names that some file may get through more than one import.
	sought map[string]bool
	// unread says why there may be files that nothing is known of.
	unread string
	family func() *family
}

// nameID is a name at the top of a file.
type nameID struct{ file, name string }

func newIndex(ctx context.Context, g *Graph) *index {
	paths, err := g.files()
	x := &index{files: make([]string, len(paths)), importers: map[string][]string{}, taken: map[nameID]string{}, sought: map[string]bool{}}
	x.family = sync.OnceValue(func() *family { return newFamily(g, x.files) })
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		x.unread = "a folder that cannot be read may rely on this file: " + first
	}
	parallel.Each(ctx, len(paths), func(i int) error {
		x.files[i] = g.identity(paths[i])
		g.sketch(x.files[i])
		return nil
	})
	if ctx.Err() != nil {
		x.files = nil
	}
	for _, file := range x.files {
		o := g.sketch(file)
		if o == nil {
			if g.root.Exists(file) {
				x.unread = cmp.Or(x.unread, file+" cannot be read, and may rely on this file")
			}
			continue
		}
		for name := range o.mentions {
			x.sought[name] = true
		}
		for _, e := range o.imports {
			if e.names == nil {
				x.importers[e.file] = append(x.importers[e.file], file)
			}
			for _, name := range e.names {
				x.taken[nameID{e.file, name}] = file
				if from := g.outline(e.file); from == nil || !from.declares[name] {
					x.sought[name] = true
				}
			}
		}
	}
	return x
}

// PassesOn reports whether another file of the repository gets name by importing file.
// If none is known to, doubt says why that cannot be ruled out.
func (g *Graph) PassesOn(file, name string) (yes bool, doubt string) {
	file, x := g.identity(file), g.index()
	// A route is a file that holds the name, and why that is not certain.
	type route struct{ file, doubt string }
	seen := map[string]bool{file: true}
	for queue := []route{{file: file}}; len(queue) > 0; queue = queue[1:] {
		for _, from := range [...]string{queue[0].file, namesake(queue[0].file)} {
			through := func(importer string) route {
				switch {
				case g.outline(importer) == nil:
					return route{importer, importer + " does not parse, and may get " + name + " from this file"}
				case from != queue[0].file:
					return route{importer, importer + " has an import that cannot be found, and may get " + name + " from this file"}
				}
				return route{importer, queue[0].doubt}
			}
			var users []route
			if importer, ok := x.taken[nameID{from, name}]; ok {
				users = append(users, through(importer))
			}
			for _, importer := range x.importers[from] {
				if !x.sought[name] {
					break
				}
				if !seen[importer] {
					seen[importer], queue = true, append(queue, through(importer))
					if g.sketch(importer).mentions[name] {
						users = append(users, through(importer))
					}
				}
			}
			if len(users) > 0 {
				return users[0].doubt == "", users[0].doubt
			}
		}
	}
	return false, x.unread
}
