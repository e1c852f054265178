package rename

import (
	"cmp"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/protobuf/syntax"
)

// pinMentions keeps the declarations that an option's string seems to name, as
// HTTP routes, long-running operations and validation rules do. Only the
// option's own tool knows what the string means, so it is never edited.
func (l optionLinker) pinMentions(value syntax.Value, key string) {
	reason := func() string {
		return "the option string at " + l.file.place(value.Literal[0].Start) + " seems to name it; rename both by hand"
	}
	if named := l.typeNamedBy(value.String, key); named != nil {
		named.pinFullName(reason())
	}
	for _, path := range fieldPaths(value.String) {
		for _, message := range l.subjects {
			for name := range strings.SplitSeq(path, ".") {
				if message == nil || message.members[name] == nil || message.members[name].kind != syntax.Field {
					break
				}
				field := message.members[name]
				field.pin, message = cmp.Or(field.pin, reason()), field.holds
			}
		}
	}
}

// typeNamedBy takes a single word for a name only under a key such as response_type.
func (l optionLinker) typeNamedBy(text, key string) *symbol {
	if !strings.Contains(text, ".") && !strings.HasSuffix(key, "type") {
		return nil
	}
	text = text[strings.LastIndexByte(text, '/')+1:] // A type URL ends in a name.
	name := syntax.Name{Absolute: strings.HasPrefix(text, ".")}
	for word := range strings.SplitSeq(strings.TrimPrefix(text, "."), ".") {
		if !syntax.IsIdentifier(word) {
			return nil
		}
		name.Parts = append(name.Parts, syntax.Ident{Text: word})
	}
	r := l.file.newReference(name, l.scope)
	r.typesOnly = true
	return l.resolveAnywhere(r)
}

// fieldPaths picks what could be paths to fields out of a route such as
// "/v1/{order.id=*}", a list such as "parent,order", or an expression on `this`.
func fieldPaths(text string) []string {
	var paths []string
	if strings.Contains(text, "{") {
		for _, variable := range strings.Split(text, "{")[1:] {
			paths = append(paths, variable[:strings.IndexAny(variable+"}", "=}")])
		}
	} else {
		for item := range strings.SplitSeq(text, ",") {
			paths = append(paths, strings.TrimSpace(item))
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && syntax.IsNotWordRune(r) }) {
		if path, ok := strings.CutPrefix(word, "this."); ok {
			paths = append(paths, path)
		}
	}
	return paths
}
