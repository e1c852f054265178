package rules

import (
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isUpperCamel(name string) bool {
	return name != "" && isUpper(name[0]) && !strings.Contains(name, "_")
}

func isLowerCamel(name string) bool {
	return name != "" && isLower(name[0]) && !strings.Contains(name, "_")
}

func isSnake(name string) bool {
	return name != "" && name[0] != '_' && name[len(name)-1] != '_' && !strings.ContainsFunc(name, syntax.IsNotWordRune)
}

func isUpperSnake(name string) bool { return isSnake(name) && name == strings.ToUpper(name) }
func isLowerSnake(name string) bool { return isSnake(name) && name == strings.ToLower(name) }

// words splits a name at separators and changes of case: getHTTPCode_v2 is get, HTTP, Code and v2.
func words(name string) []string {
	var all []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("_-. ", r) }) {
		start := 0
		for i := 1; i < len(part); i++ {
			if isUpper(part[i]) && (!isUpper(part[i-1]) || continuesInLowerCase(part[i+1:])) {
				all, start = append(all, part[start:i]), i
			}
		}
		all = append(all, part[start:])
	}
	return all
}

// continuesInLowerCase is false for the s that makes an acronym plural, as in userIDs.
func continuesInLowerCase(rest string) bool {
	rest = strings.TrimPrefix(rest, "s")
	return rest != "" && isLower(rest[0])
}

func upperSnake(name string) string { return strings.ToUpper(strings.Join(words(name), "_")) }
func lowerSnake(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }

func upperCamel(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	return syntax.Capitalize(syntax.DefaultJSONName(name))
}
