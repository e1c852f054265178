//go:build e2e

package model

import (
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// mistake is one kind of slip. Its edit is nil for a node that it does not apply to.
type mistake struct {
	name string
	kind syntax.Kind
	edit func(p *sema.Program, n *syntax.Node) *lint.Edit
}

func swap(start, end int, text string) *lint.Edit {
	return &lint.Edit{Start: start, End: end, Text: text}
}

func when(applies bool, edit *lint.Edit) *lint.Edit {
	if !applies {
		return nil
	}
	return edit
}

func whole(n *syntax.Node, text string) *lint.Edit {
	if n == nil {
		return nil
	}
	return swap(n.Start(), n.End(), text)
}

// word replaces the first such token of n that comes before its body or its value.
func word(n *syntax.Node, from, to string) *lint.Edit {
	for offset, text := range n.Tokens() {
		if text == from {
			return swap(offset, offset+len(text), to)
		}
		if text == "{" || text == "=" {
			break
		}
	}
	return nil
}

func misspell(n *syntax.Node) *lint.Edit {
	middle := n.NameStart() + len(n.Name)/2
	return when(len(n.Name) > 3, swap(middle, middle+1, ""))
}

func words(from, to string) func(*sema.Program, *syntax.Node) *lint.Edit {
	return func(_ *sema.Program, n *syntax.Node) *lint.Edit { return word(n, from, to) }
}

func removal(_ *sema.Program, n *syntax.Node) *lint.Edit { return whole(n, "") }

func swapFirstTwo(role syntax.Role) func(*sema.Program, *syntax.Node) *lint.Edit {
	return func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		if children := slices.Collect(n.Children(role)); len(children) > 1 {
			return swap(children[0].Start(), children[1].End(), children[1].Text()+", "+children[0].Text())
		}
		return nil
	}
}

func dropLast(role syntax.Role) func(*sema.Program, *syntax.Node) *lint.Edit {
	return func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		if children := slices.Collect(n.Children(role)); len(children) > 1 {
			return swap(children[len(children)-2].End(), children[len(children)-1].End(), "")
		}
		return nil
	}
}

func retype(role syntax.Role) func(*sema.Program, *syntax.Node) *lint.Edit {
	others := map[string]string{"uint256": "uint128", "address": "uint256", "bool": "uint256", "bytes32": "uint256", "bytes": "string", "int256": "uint256"}
	return func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		name := n.Child(syntax.Type)
		return when(n.Role == role && others[name.Name] != "", whole(name, others[name.Name]))
	}
}

func inDoc(tagName string, edit func(sema.DocTag) *lint.Edit) func(*sema.Program, *syntax.Node) *lint.Edit {
	return func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		for _, tag := range sema.Doc(n) {
			if tag.Name == tagName && n.File.Source[tag.Start] == '@' {
				return edit(tag)
			}
		}
		return nil
	}
}

var mistakes = []mistake{
	{"misspelt name", syntax.Ident, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return when(!sema.IsPath(n), misspell(n)) }},
	{"misspelt type or modifier", syntax.Ident, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return when(sema.IsPath(n), misspell(n)) }},
	{"misspelt member", syntax.Member, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return misspell(n) }},
	{"misspelt function", syntax.Function, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return misspell(n) }},
	{"misspelt imported name", syntax.ImportedName, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return misspell(n) }},
	{"misspelt name in assembly", syntax.YulName, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return misspell(n) }},
	{"wrong import path", syntax.Import, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(strings.HasPrefix(n.ImportPath(), "."), swap(n.Child(syntax.Value).End()-1, n.Child(syntax.Value).End()-1, "x"))
	}},
	{"argument dropped", syntax.Call, dropLast(syntax.Argument)},
	{"argument dropped in assembly", syntax.YulCall, dropLast(syntax.Argument)},
	{"argument added", syntax.Call, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(n.Child(syntax.Argument) != nil && n.Child(syntax.Argument).Kind != syntax.NamedValue, swap(n.End()-1, n.End()-1, ", 0"))
	}},
	{"arguments swapped", syntax.Call, swapFirstTwo(syntax.Argument)},
	{"parameter dropped", syntax.Function, dropLast(syntax.Parameter)},
	{"lost import", syntax.Import, removal},
	{"lost using", syntax.Using, removal},
	{"lost function", syntax.Function, removal},
	{"lost base", syntax.Contract, dropLast(syntax.Base)},
	{"bases swapped", syntax.Contract, swapFirstTwo(syntax.Base)},
	{"lost abstract", syntax.Contract, words("abstract", "")},
	{"lost cast", syntax.Call, func(p *sema.Program, n *syntax.Node) *lint.Edit {
		if !p.IsCast(n) {
			return nil
		}
		return whole(n.First(), "")
	}},
	{"lost call", syntax.Call, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(n.Child(syntax.Argument) == nil && n.Parent.Kind != syntax.Revert && n.Parent.Kind != syntax.Emit, swap(n.First().End(), n.End(), ""))
	}},
	{"lost index", syntax.Index, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return swap(n.First().End(), n.End(), "") }},
	{"lost location", syntax.Variable, words("memory", "")},
	{"memory made calldata", syntax.Variable, words("memory", "calldata")},
	{"storage made memory", syntax.Variable, words("storage", "memory")},
	{"lost override", syntax.Override, removal},
	{"surplus override", syntax.Function, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(!n.Has(syntax.Overrides), word(n, "virtual", "override"))
	}},
	{"lost emit", syntax.Emit, words("emit", "")},
	{"lost revert", syntax.Revert, words("revert", "")},
	{"lost visibility", syntax.Function, words("public", "")},
	{"public made external", syntax.Function, words("public", "external")},
	{"lost payable", syntax.Function, words("payable", "")},
	{"lost view", syntax.Function, words("view", "")},
	{"view made pure", syntax.Function, words("view", "pure")},
	{"made view", syntax.Function, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(!n.Has(syntax.Mutability), word(n, "internal", "internal view"))
	}},
	{"made immutable", syntax.Variable, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(n.IsStateVariable() && !n.Has(syntax.Constant|syntax.Immutable), swap(n.NameStart(), n.NameStart(), "immutable "))
	}},
	{"wrong type of a variable", syntax.Variable, retype(syntax.Local)},
	{"wrong type of a parameter", syntax.Variable, retype(syntax.Parameter)},
	{"wrong type of a result", syntax.Variable, retype(syntax.Result)},
	{"wrong return", syntax.Return, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return whole(n.First(), `"none"`) }},
	{"lost return value", syntax.Return, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return whole(n.First(), "") }},
	{"= for ==", syntax.Binary, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(n.Name == "==", swap(n.NameStart(), n.NameEnd(), "="))
	}},
	{"declared twice", syntax.Declaration, func(_ *sema.Program, n *syntax.Node) *lint.Edit {
		return when(n.Parent.Kind == syntax.Block, swap(n.End(), n.End(), "\n"+n.Text()))
	}},
	{"lost semicolon", syntax.Evaluation, words(";", "")},
	{"lost parenthesis", syntax.Call, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return swap(n.End()-1, n.End(), "") }},
	{"lost brace", syntax.Block, func(_ *sema.Program, n *syntax.Node) *lint.Edit { return swap(n.End()-1, n.End(), "") }},
	{"stale @param", syntax.Function, inDoc("param", func(tag sema.DocTag) *lint.Edit { return swap(tag.TextStart, tag.TextStart, "old") })},
	{"surplus @return", syntax.Function, inDoc("dev", func(tag sema.DocTag) *lint.Edit { return swap(tag.Start, tag.Start+len("@dev"), "@return") })},
}
