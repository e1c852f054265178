package sema

import (
	"maps"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// closure is the files whose every name a file takes in, through imports that list no names.
type closure struct {
	units []*Unit
	// has is a set of the units' indexes.
	has []uint64
	// damaged lists those with syntax errors.
	damaged []*Unit
	// missing is true if one of those imports leads nowhere.
	missing bool
}

func (c *closure) contains(u *Unit) bool {
	return u.index/64 < len(c.has) && c.has[u.index/64]&(1<<(u.index%64)) != 0
}

func (c *closure) add(u *Unit) {
	for u.index/64 >= len(c.has) {
		c.has = append(c.has, 0)
	}
	c.has[u.index/64] |= 1 << (u.index % 64)
	c.units = append(c.units, u)
}

// IsGlobal reports whether an Import takes in every name of its file.
func IsGlobal(directive *syntax.Node) bool { return directive.Child(syntax.Item) == nil }

func (u *Unit) globalImports() *closure {
	if u.closure != nil {
		return u.closure
	}
	p, c := u.program, &closure{}
	c.add(u)
	for i := 0; i < len(c.units); i++ {
		at := c.units[i]
		if len(at.Errors) > 0 {
			c.damaged = append(c.damaged, at)
		}
		if i > 0 && !at.isIndexed {
			at.isIndexed = true
			for name := range p.scopeOf(at.Root).members {
				if p.declarers[name] = append(p.declarers[name], at); len(p.declarers[name]) == 2 {
					p.contested = append(p.contested, name)
				}
			}
		}
		for _, directive := range at.All(syntax.Import) {
			if !IsGlobal(directive) {
				continue
			}
			if target := p.Imported(directive); target == nil {
				c.missing = true
			} else if !c.contains(target) {
				c.add(target)
			}
		}
	}
	u.closure = c
	return c
}

// Providers lists the files that give u a name: u itself if it declares the name
// or imports it by name, and each file that does so and that u takes in whole.
func (u *Unit) Providers(name string) []*Unit {
	c, p := u.globalImports(), u.program
	var providers []*Unit
	if len(p.Declared(u.Root, name)) > 0 {
		providers = append(providers, u)
	}
	// Whichever list is shorter.
	if declarers := p.declarers[name]; len(declarers) < len(c.units) {
		for _, declarer := range declarers {
			if declarer != u && c.contains(declarer) {
				providers = append(providers, declarer)
			}
		}
		return providers
	}
	for _, other := range c.units[1:] {
		if len(p.Declared(other.Root, name)) > 0 {
			providers = append(providers, other)
		}
	}
	return providers
}

// Contested lists, sorted, the names that more than one file provides to u.
func (u *Unit) Contested() []string {
	if len(u.globalImports().units) == 1 {
		return nil
	}
	names := slices.AppendSeq(slices.Clone(u.program.contested), maps.Keys(u.program.scopeOf(u.Root).members))
	names = slices.DeleteFunc(names, func(name string) bool { return len(u.Providers(name)) < 2 })
	slices.Sort(names)
	return slices.Compact(names)
}

// Exported finds what name means at the top of the file, which is also what importing it
// gives. A nil Unit stands for a file that is missing.
func (u *Unit) Exported(name string) Found {
	if u == nil {
		return Found{Partial: true}
	}
	found, known := u.names[name]
	if known {
		return found
	}
	if own := u.program.Declared(u.Root, name); len(own) == 1 && own[0].Kind != syntax.ImportedName && !IsOverloadable(own[0]) {
		return Found{Decls: own}
	}
	u.collect(name, &found, map[exportedName]bool{})
	if u.names == nil {
		u.names = map[string]Found{}
	}
	u.names[name] = found
	return found
}

type exportedName struct {
	unit *Unit
	name string
}

func (u *Unit) collect(name string, found *Found, seen map[exportedName]bool) {
	if u == nil || len(seen) > maxDepth {
		found.Partial = true
		return
	}
	if seen[exportedName{u, name}] {
		return
	}
	seen[exportedName{u, name}] = true
	u.collectOwn(name, found, seen)
	// Only overloads can come from several files, so the others need not be read.
	if len(found.Decls) > 0 && !IsOverloadable(found.Decls[0]) {
		found.Partial = false
		return
	}
	for _, provider := range u.Providers(name) {
		if provider != u {
			provider.collectOwn(name, found, seen)
		}
	}
	c := u.globalImports()
	found.Partial = found.Partial || c.missing || slices.ContainsFunc(c.damaged, func(damaged *Unit) bool {
		return damaged.mayHaveSkipped(name) || damaged.mayHaveSkipped("import")
	})
}

func (u *Unit) collectOwn(name string, found *Found, seen map[exportedName]bool) {
	for _, decl := range u.program.Declared(u.Root, name) {
		if decl.Kind != syntax.ImportedName || decl.Has(syntax.WholeFile) {
			// Two names for one file are one declaration.
			if first := found.One(); !first.Is(syntax.ImportedName) || decl.Kind != syntax.ImportedName ||
				u.program.Imported(first.Parent) != u.program.Imported(decl.Parent) {
				found.add(decl)
			}
			continue
		}
		before := len(found.Decls)
		u.program.Imported(decl.Parent).collect(u.OriginalName(decl), found, seen)
		// An import of a name that is not there is one mistake, however often the name is used.
		found.Partial = found.Partial || len(found.Decls) == 0 && before == 0
	}
}

// Names lists the names at the top of the file, imported ones included, in no order and some more than once.
func (u *Unit) Names() []string {
	var names []string
	for _, provider := range u.globalImports().units {
		for name := range u.program.scopeOf(provider.Root).members {
			names = append(names, name)
		}
	}
	return names
}
