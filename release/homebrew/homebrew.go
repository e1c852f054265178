// Package homebrew writes the formula of a prebuilt MCP server, and reads one back.
package homebrew

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"unicode"
)

//go:embed formula.rb.tmpl
var formulaTemplate string

// Formula installs a program from the archives of a release.
type Formula struct {
	// Name is the name of the formula and of the command that it installs.
	Name string
	// Program is the name of the program's file in the archives.
	Program                                 string
	Description, Homepage, Version, License string
	// ServeArgs make the program serve MCP, for the formula's test.
	ServeArgs []string
	// Archives for targets that Homebrew does not run on are ignored.
	Archives []Archive
}

// Archive is the download for one of Go's targets.
type Archive struct{ GOOS, GOARCH, URL, SHA256 string }

// FileName is the name of the file that holds the formula called name.
func FileName(name string) string { return strings.ToLower(name) + ".rb" }

// Supports reports whether Homebrew runs on one of Go's targets.
func Supports(goos, goarch string) bool {
	return (goos == "darwin" || goos == "linux") && (goarch == "amd64" || goarch == "arm64")
}

// Ruby returns the text of the formula.
func (f Formula) Ruby() (string, error) {
	if !regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([._-][A-Za-z0-9]+)*$`).MatchString(f.Name) {
		return "", fmt.Errorf("%q cannot name a Homebrew formula: begin it with a letter, and use only letters, digits and single hyphens", f.Name)
	}
	type download struct{ CPU, URL, SHA256 string }
	type system struct {
		Name     string
		Archives []download
	}
	var systems []system
	for _, goos := range [][2]string{{"darwin", "macos"}, {"linux", "linux"}} {
		var downloads []download
		for _, goarch := range [][2]string{{"arm64", "arm"}, {"amd64", "intel"}} {
			if i := slices.IndexFunc(f.Archives, func(a Archive) bool { return a.GOOS == goos[0] && a.GOARCH == goarch[0] }); i >= 0 {
				downloads = append(downloads, download{goarch[1], f.Archives[i].URL, f.Archives[i].SHA256})
			}
		}
		if downloads != nil {
			systems = append(systems, system{goos[1], downloads})
		}
	}
	// Homebrew takes one SPDX identifier as a string; an expression needs a form of its own.
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(f.License) || f.License == "UNLICENSED" {
		f.License = ""
	}
	var text strings.Builder
	err := template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(formulaTemplate)).Execute(&text, struct {
		Formula
		Class, Summary string
		Systems        []system
	}{f, className(f.Name), strings.TrimSuffix(f.Description, "."), systems})
	return text.String(), err
}

// className is the class that Homebrew expects in the file of a formula.
func className(name string) string {
	var class strings.Builder
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("._-", r) }) {
		class.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return class.String()
}

// quote makes a Ruby string in which nothing is interpolated.
func quote(text string) string {
	var literal strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '#':
			literal.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			literal.WriteRune(r)
		default:
			fmt.Fprintf(&literal, `\u{%x}`, r)
		}
	}
	return `"` + literal.String() + `"`
}

// Read returns the version of a formula, or "" if it does not say, and the hash that it gives each URL.
func Read(ruby string) (version string, hashes map[string]string) {
	hashes = map[string]string{}
	for _, found := range regexp.MustCompile(`(?m)^\s*url "([^"]+)".*\s+sha256 "(\w+)"`).FindAllStringSubmatch(ruby, -1) {
		hashes[found[1]] = found[2]
	}
	for _, pattern := range []string{`(?m)^\s*version ["']([^"']+)["']`, `(?m)^\s*url ".*/v?(\d+\.\d+\.\d+)[/.]`} {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(ruby); found != nil {
			return found[1], hashes
		}
	}
	return "", hashes
}
