package compile

import (
	"fmt"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/lint"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
	"github.com/solhint-mcp/solhint-mcp/internal/suggest"
)

// maxAdvised bounds the unknown names of a file for which a near name or an import is searched.
const maxAdvised = 50

// names reports each name that means nothing once, however often it is used.
func (c *checker) names() {
	uses := map[string][]*syntax.Node{}
	var order []string
	for _, n := range c.All(syntax.Ident) {
		if !c.isUndeclared(n) || isDamaged(n) {
			continue
		}
		if uses[n.Name] = append(uses[n.Name], n); len(uses[n.Name]) == 1 {
			order = append(order, n.Name)
		}
	}
	for i, name := range order {
		c.undeclared(uses[name], i < maxAdvised)
	}
	for _, n := range c.All(syntax.Member) {
		if sema.IsPath(n) && c.Ref(n) == nil && c.Candidates(n).Absent() {
			c.fail(unknownPathCode(n), n, "%s declares no %s%s", quote(n.First()), n.Name, c.nearMember(c.DeclaredType(c.Ref(n.First())), n))
		}
	}
}

func (c *checker) isUndeclared(n *syntax.Node) bool {
	if c.Ref(n) != nil {
		return false
	}
	if sema.IsPath(n) {
		return c.Candidates(n).Absent()
	}
	meanings, partial := c.Meanings(n)
	return len(meanings) == 0 && !partial && !isPlaceholder(n)
}

func isPlaceholder(n *syntax.Node) bool {
	return n.Named(syntax.Ident, "_") && n.Parent.Kind == syntax.Evaluation && n.Enclosing(syntax.Modifier) != nil
}

func unknownPathCode(n *syntax.Node) int {
	if n.Owner.Kind == syntax.Using && n.Owner.Has(syntax.Listed) && n.Role == syntax.Item {
		return 9589
	}
	return 7920
}

func (c *checker) undeclared(uses []*syntax.Node, advise bool) {
	const mostShown = 5
	n, code, name := uses[0], 7576, uses[0].Name
	if sema.IsPath(n) {
		code = unknownPathCode(n)
	}
	r := c.fail(code, n, "%s is not declared", name)
	if r.finding.Rule == "" { // Its statement has an error already, and this is another mistake.
		r = c.failAt(code, n.Start(), n.End(), "%s is not declared", name)
	}
	if len(uses) > 1 {
		r.finding.Message += fmt.Sprintf(" (used %d times)", len(uses))
	}
	for i, use := range uses[1:] {
		if c.blamed[use.Owner] = true; i < mostShown {
			r.see(use, "Also used here")
		}
	}
	if advise {
		r.finding.Message += c.adviseOn(uses, r)
	}
}

// adviseOn gives r a fix if there is one, and returns the end of its message.
func (c *checker) adviseOn(uses []*syntax.Node, r report) string {
	n := uses[0]
	if hidden := c.hiddenMember(n); hidden != nil {
		r.see(hidden, "Declared here")
		if hidden.Has(syntax.Private) {
			return " here: it is private to " + hidden.Parent.Name
		}
		return " here: it is external; make it public, or call this." + n.Name
	}
	if routine := n.Enclosing(syntax.Function, syntax.Modifier); routine != nil {
		for _, local := range c.Within(routine, syntax.Variable) {
			if local.Name == n.Name {
				r.see(local, "Declared here")
				return " here: a local variable is visible only after its declaration and within its block"
			}
		}
	}
	if paths := c.project.ImportPaths(c.Path, n.Name); len(paths) > 0 {
		if r.fix(c.addImport(n.Name, paths[0])); len(paths) > 1 {
			r.finding.Fix.Withheld = "several files declare " + n.Name
		}
		return fmt.Sprintf("; add import {%s} from %q;", n.Name, paths[0])
	}
	near := suggest.Closest(n.Name, c.NamesAt(n))
	if near == "" || near == n.Name {
		return "; declare or import it"
	}
	var edits []lint.Edit
	for _, use := range uses {
		edits = append(edits, rename(use, near))
	}
	r.guess("the name is a guess", edits...)
	return "; did you mean " + near + "?"
}

// hiddenMember finds a member of the contract around n that has its name, and that a plain name cannot reach.
func (c *checker) hiddenMember(n *syntax.Node) *syntax.Node {
	contract := n.Enclosing(syntax.Contract)
	if contract == nil {
		return nil
	}
	for _, base := range c.Lineage(contract).Contracts {
		members := c.Declared(base, n.Name)
		if i := slices.IndexFunc(members, func(member *syntax.Node) bool { return member.Has(syntax.Private | syntax.External) }); i >= 0 {
			return members[i]
		}
	}
	return nil
}

func (c *checker) nearMember(t *sema.Type, n *syntax.Node) string {
	if near := c.closestMember(t, n); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}

func (c *checker) closestMember(t *sema.Type, n *syntax.Node) string {
	if len(c.findings) > maxAdvised {
		return ""
	}
	return suggest.Closest(n.Name, c.MemberNames(t, n))
}
