package jsts

import (
	"bytes"
	"path/filepath"
	"strings"
)

// trace takes tsc's output as it comes, and notes where --traceResolution says that it looked.
// For a large program those lines are more than is worth keeping.
type trace struct {
	// report holds the other lines: diagnostics, and the list of files.
	report     bytes.Buffer
	unfinished []byte
	// files and folders were looked for, whether or not they were there.
	files, folders map[string]bool
	imports        map[moduleRequest]bool
}

// moduleRequest is an import by a file in dir.
type moduleRequest struct{ specifier, dir string }

func newTrace() *trace {
	return &trace{files: map[string]bool{}, folders: map[string]bool{}, imports: map[moduleRequest]bool{}}
}

func (t *trace) Write(output []byte) (int, error) {
	t.unfinished = append(t.unfinished, output...)
	end := bytes.LastIndexByte(t.unfinished, '\n') + 1
	for line := range strings.Lines(string(t.unfinished[:end])) {
		t.read(line)
	}
	t.unfinished = append(t.unfinished[:0], t.unfinished[end:]...)
	return len(output), nil
}

func (t *trace) read(line string) {
	if line[0] == ' ' || filepath.IsAbs(line) || strings.Contains(line, "error TS") || strings.Contains(line, "warning TS") {
		t.report.WriteString(line)
	} else if file, ok := quotedAfter(line, "File '"); ok && !strings.Contains(file, "' has a '") {
		t.files[file] = true
	} else if manifest, ok := quotedAfter(line, "Found 'package.json' at '"); ok {
		t.files[manifest] = true
	} else if folder, ok := quotedAfter(line, "Directory '"); ok {
		t.folders[folder] = true
	} else if request, ok := quotedAfter(line, "======== Resolving module '"); ok {
		specifier, importer, _ := strings.Cut(request, "' from '")
		t.imports[moduleRequest{specifier, filepath.Dir(importer)}] = true
	} else if request, ok := quotedAfter(line, "======== Resolving type reference directive '"); ok {
		specifier, importer, _ := strings.Cut(request, "', containing file '")
		importer, _, _ = strings.Cut(importer, "', root directory")
		t.imports[moduleRequest{specifier, filepath.Dir(importer)}] = true
	} else if field, ok := quotedAfter(line, "'package.json' has '"); ok {
		if _, file, ok := strings.Cut(field, "' that references '"); ok {
			t.files[file] = true
		}
	}
}

// quotedAfter returns what lies between the start of a line, which ends in a quote, and its last quote.
func quotedAfter(line, start string) (string, bool) {
	rest, ok := strings.CutPrefix(line, start)
	return rest[:max(0, strings.LastIndexByte(rest, '\''))], ok
}

// addLookups adds the places where tsc looked for a module, so that a file which turns up there is noticed.
func (in *inputs) addLookups(looked *trace, copied mirror) {
	folders := map[string]bool{}
	original := func(path string) string { return filepath.Clean(copied.restore(filepath.ToSlash(path))) }
	for folder := range looked.folders {
		folders[original(folder)] = true
	}
	for file := range looked.files {
		if file = original(file); filepath.Base(file) == "package.json" {
			in.Files = append(in.Files, file)
		} else {
			folders[filepath.Dir(file)] = true
		}
	}
	// tsc leaves no trace of a search in a folder that is missing.
	searched := map[moduleRequest]bool{}
	for request := range looked.imports {
		for _, target := range request.targets(original(request.dir), searched) {
			folders[target], folders[filepath.Dir(target)] = true, true
		}
	}
	exists := map[string]bool{}
	for folder := range folders {
		if filepath.IsAbs(folder) {
			in.Folders = append(in.Folders, outermostMissing(folder, exists))
		}
	}
}

// targets lists what the request may stand for from dir, without an extension. It leaves out what was searched already.
func (r moduleRequest) targets(dir string, searched map[moduleRequest]bool) (targets []string) {
	if r.specifier == "." || r.specifier == ".." || strings.HasPrefix(r.specifier, "./") || strings.HasPrefix(r.specifier, "../") || filepath.IsAbs(r.specifier) {
		return []string{join(dir, r.specifier)}
	}
	typings := r.specifier
	if scoped, ok := strings.CutPrefix(typings, "@"); ok {
		typings = strings.Replace(scoped, "/", "__", 1)
	}
	for folder := range upwards(dir) {
		if searched[moduleRequest{r.specifier, folder}] {
			break
		}
		searched[moduleRequest{r.specifier, folder}] = true
		targets = append(targets, filepath.Join(folder, "node_modules", r.specifier), filepath.Join(folder, "node_modules", "@types", typings))
	}
	return targets
}

// outermostMissing returns folder, or the highest folder above it that is missing too. That one stands for all below it.
func outermostMissing(folder string, exists map[string]bool) string {
	parent := filepath.Dir(folder)
	if parent == folder {
		return folder
	}
	above := outermostMissing(parent, exists)
	if _, known := exists[above]; !known {
		exists[above] = isFolder(above)
	}
	if exists[above] {
		return folder
	}
	return above
}
