package imports

import (
	"slices"
	"strings"
	"unicode"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// outline is what other files need to know about one file.
type outline struct {
	imports []edge
	// declares holds the names at the top of the file, imported ones included.
	declares map[string]bool
	// mentions holds the names that the file may expect from a global import or an alias.
	mentions  map[string]bool
	contracts map[string]contract
	// listed says where each name that an import lists comes from.
	listed map[string]nameID
	// isBroken is true if the file does not parse. Only imports and mentions are then filled in, with all that they could hold.
	isBroken bool
}

// edge is one import.
type edge struct {
	file string
	// names maps each bound name to its original. It is nil unless the import lists names.
	names    map[string]string
	isGlobal bool
}

type contract struct {
	bases []string
	// members leaves out private variables, which cannot clash with anything in another contract.
	members map[string]bool
}

func newOutline(source string, resolve func(target string) string) *outline {
	file, err := syntax.Parse(lint.WithoutLoneCR(source))
	if err != nil {
		return guessOutline(source, resolve)
	}
	defer file.Release()
	o := &outline{declares: map[string]bool{}, mentions: map[string]bool{}, contracts: map[string]contract{}, listed: map[string]nameID{}}
	for item := range file.Root.Children(syntax.Item) {
		o.declares[item.Name] = true
	}
	for _, directive := range file.All(syntax.Import) {
		first := directive.Child(syntax.Item)
		e := edge{file: resolve(directive.ImportPath()), isGlobal: first == nil}
		if first != nil && !first.Has(syntax.WholeFile) {
			e.names = map[string]string{}
		}
		for name := range directive.Children(syntax.Item) {
			if o.declares[name.Name] = true; e.names != nil {
				e.names[name.Name] = file.OriginalName(name)
				o.listed[name.Name] = nameID{e.file, e.names[name.Name]}
			}
		}
		o.imports = append(o.imports, e)
	}
	for _, decl := range file.All(syntax.Contract) {
		o.contracts[decl.Name] = newContract(decl)
	}
	for _, n := range slices.Concat(file.All(syntax.Ident), file.All(syntax.YulName), file.All(syntax.Member)) {
		if n.Decl == nil {
			o.mentions[n.Name] = true
		}
	}
	for tag := range syntax.Tags(file.Comments) {
		if tag.Name == "inheritdoc" && !o.declares[tag.Subject] {
			o.mentions[tag.Subject] = true
		}
	}
	return o
}

// guessOutline takes each word for a name that the file uses, and each path for a global import.
func guessOutline(source string, resolve func(target string) string) *outline {
	o := &outline{mentions: map[string]bool{}, isBroken: true}
	source = workspace.Decode(source)
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return r > unicode.MaxASCII || !syntax.IsWordByte(byte(r)) }) {
		o.mentions[word] = true
	}
	for piece := range strings.FieldsFuncSeq(source, func(r rune) bool { return strings.ContainsRune("\"';\n", r) }) {
		if strings.HasSuffix(piece, ".sol") {
			o.imports = append(o.imports, edge{file: resolve(piece), isGlobal: true})
		}
	}
	return o
}

func newContract(decl *syntax.Node) contract {
	c := contract{members: map[string]bool{}}
	for base := range decl.Children(syntax.Base) {
		c.bases = append(c.bases, base.Child(syntax.Callee).Name)
	}
	for member := range decl.Children(syntax.Item) {
		if member.Kind != syntax.Variable || !member.Has(syntax.Private) {
			c.members[member.Name] = true
		}
	}
	return c
}
