package syntax

// scope holds the members of a file, a contract, a struct or an enum.
type scope struct {
	// members maps a name to its first declaration; Decl links the others.
	members map[string]*Node
	// lineage is a contract and its ancestors in the file, nearest first.
	lineage []*Node
	// foreignBases name the ancestors that other files declare.
	foreignBases []*Node
}

func (f *File) scopeOf(container *Node) *scope {
	if s := f.scopes[container]; s != nil {
		return s
	}
	s := &scope{members: map[string]*Node{}}
	f.scopes[container] = s
	declare := func(member *Node) {
		if head := s.members[member.Name]; head != nil {
			member.Decl, head.Decl = head.Decl, member
		} else if member.Name != "" {
			s.members[member.Name] = member
		}
	}
	for member := container.first; member != nil; member = member.next {
		switch {
		case member.Kind == Import:
			for name := range member.Children(Item) {
				declare(name)
			}
		case (member.Role == Item || member.Role == Field) && member.Kind != Pragma && !member.Has(Constructor):
			declare(member)
		}
	}
	return s
}

// Lineage lists contract and those of its ancestors that the file declares, nearest first.
func (f *File) Lineage(contract *Node) []*Node {
	s := f.scopeOf(contract)
	if s.lineage != nil {
		return s.lineage
	}
	s.lineage = []*Node{contract}
	seen := map[*Node]bool{contract: true}
	for i := 0; i < len(s.lineage); i++ {
		for base := range s.lineage[i].Children(Base) {
			name := base.Child(Callee)
			switch decl := f.Member(f.Root, name.Name); {
			case name.Kind != Ident || !decl.Is(Contract) || len(s.lineage) == maxLineage:
				s.foreignBases = append(s.foreignBases, name)
			case !seen[decl]:
				seen[decl] = true
				s.lineage = append(s.lineage, decl)
			}
		}
	}
	return s.lineage
}

// maxLineage keeps lookups cheap in a file that is one long chain of contracts.
const maxLineage = 128

// ForeignBases lists the names of contract's ancestors that the file does not declare.
func (f *File) ForeignBases(contract *Node) []*Node {
	f.Lineage(contract)
	return f.scopeOf(contract).foreignBases
}

// Member finds name among the members that a file, contract, struct or enum declares itself.
func (f *File) Member(container *Node, name string) *Node { return f.scopeOf(container).members[name] }

// access is a way to name a member of a contract, given by the flags of the members that it cannot reach.
type access Flags

const (
	byTypeName  = access(0)
	byPlainName = access(External)
	byValue     = access(Internal | Private)
)

// inherited finds name in lineage, where only the first contract's private members are visible.
func (f *File) inherited(lineage []*Node, name string, by access) *Node {
	hidden := Flags(by)
	for _, contract := range lineage {
		decl := f.Member(contract, name)
		for overload := range decl.Overloads() {
			if !overload.Has(hidden) {
				return decl
			}
		}
		hidden |= Private
	}
	return nil
}

// Lookup finds the member of a contract or of the file that name means at n. It ignores local variables.
func (f *File) Lookup(n *Node, name string) *Node {
	if contract := n.Enclosing(Contract); contract != nil {
		if decl := f.inherited(f.Lineage(contract), name, byTypeName); decl != nil {
			return decl
		}
	}
	return f.Member(f.Root, name)
}

// Target finds the declaration that an Ident or a Member refers to, following
// declared types. It is nil where that takes knowledge of other files.
func (f *File) Target(n *Node) *Node { return f.target(n, maxTypeSteps) }

// maxTypeSteps bounds the work for a long chain such as a.b.c.d.
const maxTypeSteps = 16

func (f *File) target(n *Node, steps int) *Node {
	if n.Is(Ident) {
		return n.Decl
	}
	if !n.Is(Member) || steps == 0 {
		return nil
	}
	operand := n.Child(Operand).Unparen()
	if contract := n.Enclosing(Contract); contract != nil && (operand.IsBuiltin("this") || operand.IsBuiltin("super")) {
		if operand.Name == "super" {
			return f.inherited(f.Lineage(contract)[1:], n.Name, access(Private))
		}
		return f.inherited(f.Lineage(contract), n.Name, byValue)
	}
	container, by := f.target(operand, steps/2), byTypeName
	if container == nil || container.Kind == Variable {
		container, by = f.target(f.typeOf(operand, steps-1), steps/2), byValue
	}
	switch {
	case container.Is(Contract):
		return f.inherited(f.Lineage(container), n.Name, by)
	case container.Is(Struct) || container.Is(Enum):
		return f.Member(container, n.Name)
	}
	return nil
}

// typeOf finds the type, as written, of an expression.
func (f *File) typeOf(n *Node, steps int) *Node {
	if n = n.Unparen(); steps == 0 {
		return nil
	}
	switch n.Kind {
	case Ident, Member:
		if decl := f.target(n, steps); decl.Is(Variable) {
			return decl.Child(Type)
		}
	case Index:
		collection := f.typeOf(n.Child(Operand), steps-1)
		if collection.Is(Mapping) {
			collection = collection.Child(Right)
		}
		return collection.Child(Type)
	case Call:
		callee := n.Child(Callee)
		if callee.Kind == CallOptions {
			callee = callee.Child(Callee)
		}
		switch decl := f.target(callee, steps-1); {
		case callee.Kind == New:
			return callee.Child(Type)
		case decl.Is(Contract) || decl.Is(Struct):
			return callee
		case decl.Is(Function) && decl.Decl == nil:
			return decl.Child(Result).Child(Type)
		}
	}
	return nil
}
