package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

const ignoreFile = ".solhintignore"

// Options say where a project's config comes from.
type Options struct {
	// File replaces the search for a config, and the configs of folders.
	File string
	// IgnoreFile replaces .solhintignore.
	IgnoreFile string
	Evaluate   Evaluator
}

// Loader resolves the config of each file of one run. It reads each config
// once, so a new run needs a new Loader. It is not safe for concurrent use.
type Loader struct {
	root    *workspace.Snapshot
	options Options

	base *document
	// excluded starts from the main config's folder, where the root is at rootFromBase; ignored starts from the root.
	excluded, ignored workspace.Ignore
	rootFromBase      string
	// Exclusions lists the patterns of excludedFiles and the ignore file.
	Exclusions []string

	folders  map[string]*folder
	nested   map[string]workspace.Ignore
	extended map[reference]*document
	skipped  []string
}

// folder is the configs that apply in one folder.
type folder struct {
	documents []*document
	err       error
	plan      *plan
}

// Load reads the project's main config and its ignore file.
func Load(root *workspace.Snapshot, options Options) (*Loader, error) {
	l := &Loader{root: root.Trusted(), options: options, folders: map[string]*folder{}, nested: map[string]workspace.Ignore{}, extended: map[reference]*document{}}
	var err error
	if options.File == "" {
		l.base, err = l.findBase()
	} else if l.base, err = l.read(root.Locate(".", options.File)); err == nil && l.base == nil && len(l.skipped) == 0 {
		err = fmt.Errorf(`%s has no "solhint" key; add one, or name another config`, options.File)
	}
	if err != nil {
		return nil, err
	}
	ignored, err := l.root.ReadText(root.Locate(".", cmp.Or(options.IgnoreFile, ignoreFile)))
	if err != nil && (options.IgnoreFile != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("cannot read the ignore file %w", err)
	}
	var excludedFiles []string
	if l.base != nil {
		excludedFiles = l.base.excludedFiles
	}
	for line := range strings.Lines(ignored) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			l.Exclusions = append(l.Exclusions, line)
		}
	}
	own := l.Exclusions
	if l.Exclusions = slices.Concat(excludedFiles, own); l.base == nil || l.base.dir == "." || options.File != "" {
		own = l.Exclusions // One list, so that the ignore file can take back an exclusion.
	} else {
		rel, _ := filepath.Rel(root.Abs(l.base.dir), root.Dir())
		l.excluded, l.rootFromBase = workspace.ParseIgnore(strings.Join(excludedFiles, "\n")), filepath.ToSlash(rel)
	}
	l.ignored = workspace.ParseIgnore(strings.Join(own, "\n"))
	return l, nil
}

// Excludes reports whether the project keeps the file from being linted.
func (l *Loader) Excludes(file string) bool {
	if l.ignored.Matches(file) || l.excluded.Matches(l.rootFromBase+"/"+file) {
		return true
	}
	for dir := path.Dir(file); path.Base(dir) != "." && path.Base(dir) != ".." && dir != path.Dir(dir); dir = path.Dir(dir) {
		if l.exclusionsOf(dir).Matches(file[len(dir)+1:]) {
			return true
		}
	}
	return false
}

// exclusionsOf holds what a package of a monorepo leaves out when it is linted from its own folder.
func (l *Loader) exclusionsOf(dir string) workspace.Ignore {
	ignore, known := l.nested[dir]
	if known {
		return ignore
	}
	var patterns []string
	// A config that cannot be read is reported for each of its files.
	if documents := l.folder(dir).documents; l.folder(dir).err == nil && len(documents) > 0 && documents[len(documents)-1].dir == dir &&
		(l.root.Exists(path.Join(dir, "package.json")) || l.root.Exists(path.Join(dir, "foundry.toml"))) {
		patterns = slices.Clone(documents[len(documents)-1].excludedFiles)
	}
	if l.options.IgnoreFile == "" {
		text, err := l.root.ReadText(path.Join(dir, ignoreFile))
		if err != nil && !workspace.IsMissing(err) {
			l.skipped = append(l.skipped, "cannot read the ignore file "+err.Error())
		}
		patterns = append(patterns, text)
	}
	l.nested[dir] = workspace.ParseIgnore(strings.Join(patterns, "\n"))
	return l.nested[dir]
}

// Skipped says which configs did not run.
func (l *Loader) Skipped() []string { return l.skipped }

// Shadowed lists the config files beside the main one that have no effect.
func (l *Loader) Shadowed() []string {
	if l.base == nil || l.options.File != "" {
		return nil
	}
	var files []string
	for _, name := range searchNames[slices.Index(searchNames, folderConfig)+1:] {
		file := path.Join(path.Dir(l.base.name), name)
		if _, err := l.root.Stat(file); err == nil && file != l.base.name {
			files = append(files, file)
		}
	}
	return files
}

// For resolves the config of a file. For "" it gives the root's, without overrides.
func (l *Loader) For(file string) (*Config, error) {
	f := l.folder(path.Dir(file))
	if f.err != nil {
		return nil, f.err
	}
	return f.plan.config(func(o override, dir string) bool {
		if dir == "." || file == "" {
			return file != "" && o.matches(file)
		}
		rel, _ := filepath.Rel(l.root.Abs(dir), l.root.Abs(file))
		return o.matches(filepath.ToSlash(rel))
	}), nil
}

// folder shares its result with the folder above, unless it has a config of its own.
func (l *Loader) folder(dir string) *folder {
	if f := l.folders[dir]; f != nil {
		return f
	}
	f := &folder{}
	if dir != "." {
		f = l.folder(path.Dir(dir))
	} else if l.base != nil {
		f.documents = []*document{l.base}
	}
	if file := path.Join(dir, folderConfig); f.err == nil && l.options.File == "" && (l.base == nil || file != l.base.name) {
		if own, err := l.readIfPresent(file); own != nil || err != nil {
			f = &folder{documents: append(slices.Clone(f.documents), own), err: err}
		}
	}
	if f.plan == nil && f.err == nil {
		f.plan, f.err = newPlan(f.documents, l.readExtended)
	}
	l.folders[dir] = f
	return f
}

// Inline resolves a config that came as a tool's argument, which may not choose code to run or files to read.
func Inline(value any) (*Config, error) {
	doc, err := newDocument("the config argument", ".", value)
	if err != nil {
		return nil, err
	}
	const cure = "; put that in the project's .solhint.json, and leave out the argument"
	if len(doc.plugins) > 0 || len(doc.pluginPaths) > 0 {
		return nil, errors.New("the config argument may not name plugins or pluginPaths" + cure)
	}
	plan, err := newPlan([]*document{doc}, func(reference) (*document, error) {
		return nil, errors.New("the config argument may extend only " + Recommended + " and " + All + cure)
	})
	if err != nil {
		return nil, err
	}
	config := plan.config(func(override, string) bool { return false })
	if len(doc.overrides) > 0 {
		config.Problems = append(config.Problems, `"overrides" did not apply, since inline code has no path; set those rules under "rules"`)
	}
	return config, nil
}

// Default is the config of a project that has none.
func Default() *Config {
	plan, _ := newPlan(nil, nil) // A preset reads nothing, so it cannot fail.
	return plan.config(nil)
}
