package jsts

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// resolveExtends finds the JSON config that a config in dir extends by name: a
// path, or a file of a package. It returns "" if there is none. consulted lists
// the other files that would change the answer by changing or appearing.
func resolveExtends(dir, name, packageDefault string) (file string, consulted []string) {
	candidates := []string{join(dir, name)}
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		packageName, subpath := splitSpecifier(name)
		for folder := range upwards(dir) {
			consulted = append(consulted, filepath.Join(folder, "node_modules", packageName, "package.json"))
		}
		if packageDir := findPackage(dir, packageName); packageDir != "" {
			candidates = packageFiles(packageDir, subpath, packageDefault)
		}
	}
	for _, candidate := range candidates {
		for _, form := range []string{candidate, candidate + ".json"} {
			if isFile(form) {
				return form, consulted
			}
			consulted = append(consulted, form)
		}
	}
	return "", consulted
}

// extendedConfig is resolveExtends for the linters, which take a bare name for a path first.
func extendedConfig(dir, name, packageDefault string) string {
	file := join(dir, name)
	if !isFile(file) {
		file, _ = resolveExtends(dir, name, packageDefault)
	}
	return file
}

func join(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}

// splitSpecifier cuts "@scope/name/a/b" into the package and "./a/b".
func splitSpecifier(specifier string) (name, subpath string) {
	parts := strings.Split(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") {
		length = min(2, len(parts))
	}
	return strings.Join(parts[:length], "/"), strings.Join(append([]string{"."}, parts[length:]...), "/")
}

// packageFiles lists the files that subpath may stand for in a package.
func packageFiles(dir, subpath, packageDefault string) []string {
	var manifest struct {
		Exports  any
		TSConfig string
	}
	_ = readJSON(filepath.Join(dir, "package.json"), &manifest) // Without one, names stand for themselves.
	if manifest.Exports != nil {
		// Conditions that lead to different files cannot be told apart here.
		if targets := slices.Compact(exported(manifest.Exports, subpath)); len(targets) == 1 {
			return []string{join(dir, targets[0])}
		}
		return nil
	}
	if subpath == "." && manifest.TSConfig != "" {
		subpath = manifest.TSConfig
	}
	return []string{join(dir, subpath), filepath.Join(dir, subpath, packageDefault)}
}

// exported lists the JSON files to which a package's exports map subpath, under any condition.
func exported(exports any, subpath string) (targets []string) {
	switch exports := exports.(type) {
	case string:
		if subpath == "." && hasExtension(exports, ".json", ".jsonc") {
			return []string{exports}
		}
	case []any:
		for _, alternative := range exports {
			targets = append(targets, exported(alternative, subpath)...)
		}
	case map[string]any:
		if exact, ok := exports[subpath]; ok {
			return exported(exact, ".")
		}
		for _, key := range slices.Sorted(maps.Keys(exports)) {
			prefix, suffix, isPattern := strings.Cut(key, "*")
			middle, hasPrefix := strings.CutPrefix(subpath, prefix)
			middle, hasSuffix := strings.CutSuffix(middle, suffix)
			if target, isPath := exports[key].(string); isPath && isPattern && hasPrefix && hasSuffix {
				targets = append(targets, strings.ReplaceAll(target, "*", middle))
			} else if !strings.HasPrefix(key, ".") {
				targets = append(targets, exported(exports[key], subpath)...)
			}
		}
	}
	return targets
}
