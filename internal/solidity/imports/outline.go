package imports

import (
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// outline is what other files need to know about one file.
type outline struct {
	imports []edge
	// declares holds the names at the top of the file, imported ones included.
	declares map[string]bool
	// mentions holds the names that the file may expect from a global import or an alias.
	mentions  map[string]bool
	contracts map[string]contract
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

// newOutline returns nil for a source that does not parse.
func newOutline(source string, resolve func(target string) string) *outline {
	file, err := syntax.Parse(source)
	if err != nil {
		return nil
	}
	defer file.Release()
	o := &outline{declares: map[string]bool{}, mentions: map[string]bool{}, contracts: map[string]contract{}}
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
