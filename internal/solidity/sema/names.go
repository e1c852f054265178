package sema

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// style is a way to spell types.
type style uint8

const (
	// exact is the compiler's typeString.
	exact style = iota
	// unlocated is the same without data locations, as in the ABI's internalType.
	unlocated
	// written is how a programmer writes the type.
	written
	// writtenInside leaves out the location, which is written once, at the end.
	writtenInside
)

// String spells the type as the compiler's syntax tree does.
func (t *Type) String() string { return t.spell(exact) }

// Label spells the type as the ABI's internalType and a storage layout do.
func (t *Type) Label() string { return t.spell(unlocated) }

// Source spells the type as it is written in code, as far as it can be.
func (t *Type) Source() string { return t.spell(written) }

// QualifiedName is the name of a declaration, after that of its contract if it is in one.
func QualifiedName(decl *syntax.Node) string {
	if decl.Parent.Is(syntax.Contract) {
		return decl.Parent.Name + "." + decl.Name
	}
	return decl.Name
}

func (t *Type) spell(s style) string {
	if t == nil {
		return ""
	}
	keyword := func(word string) string {
		if s >= written {
			return ""
		}
		return word + " "
	}
	inner := s
	if s == written {
		inner = writtenInside
	}
	switch t.Kind {
	case Bool:
		return "bool"
	case Address:
		if t.Payable {
			return "address payable"
		}
		return "address"
	case Integer:
		if t.Signed {
			return "int" + strconv.Itoa(t.Bits)
		}
		return "uint" + strconv.Itoa(t.Bits)
	case FixedBytes:
		return "bytes" + strconv.Itoa(t.Bits/8)
	case FixedPoint, Magic:
		return t.Name
	case Enum:
		return keyword("enum") + QualifiedName(t.Decl)
	case ValueType:
		return QualifiedName(t.Decl)
	case Contract:
		if t.IsLibrary() {
			return keyword("library") + t.Decl.Name
		}
		return keyword("contract") + t.Decl.Name
	case Super:
		return "contract super " + t.Decl.Name
	case Function:
		return t.Func.spell(s)
	case Modifier:
		return "modifier (" + spellAll(t.Func.Params, s) + ")"
	case Bytes:
		return "bytes" + t.spellLocation(s)
	case String:
		return "string" + t.spellLocation(s)
	case Array:
		return t.Elem.spell(inner) + t.brackets() + t.spellLocation(s)
	case Struct:
		return keyword("struct") + QualifiedName(t.Decl) + t.spellLocation(s)
	case Mapping:
		return "mapping(" + t.Key.spell(inner) + " => " + t.Elem.spell(inner) + ")"
	case Slice:
		return t.Elem.spell(s) + " slice"
	case Number:
		return t.spellNumber(s)
	case Text:
		return t.spellText(s)
	case Tuple:
		return strings.TrimSpace(keyword("tuple")) + "(" + spellAll(t.Items, s) + ")"
	case TypeName, TypeInfo:
		return "type(" + t.Elem.spell(inner) + ")"
	case Module:
		return `module "` + t.Name + `"`
	}
	return "unknown"
}

func (t *Type) brackets() string {
	if t.Length == nil {
		return "[]"
	}
	return "[" + t.Length.String() + "]"
}

func (t *Type) spellLocation(s style) string {
	switch {
	case s == unlocated || s == writtenInside:
		return ""
	case t.Location == syntax.Memory:
		return " memory"
	case t.Location == syntax.Calldata:
		return " calldata"
	case s == written:
		return " storage"
	case t.Pointer:
		return " storage pointer"
	}
	return " storage ref"
}

func spellAll(types []*Type, s style) string {
	spelt := make([]string, len(types))
	for i, t := range types {
		spelt[i] = t.spell(s)
	}
	if s >= written {
		return strings.Join(spelt, ", ")
	}
	return strings.Join(spelt, ",")
}

// SourceOf spells a list of types as it is written between parentheses.
func SourceOf(types []*Type) string { return spellAll(types, written) }

func (f *Signature) spell(s style) string {
	s = min(s, written)
	text := "function "
	if f.Kind == Declaration {
		text += QualifiedName(f.Decl)
	}
	text += "(" + spellAll(f.Params, s) + ")"
	if f.Mutability != NonPayable {
		text += " " + f.Mutability.String()
	}
	if f.Kind == External {
		text += " external"
	}
	if len(f.Results) > 0 {
		text += " returns (" + spellAll(f.Results, s) + ")"
	}
	return text
}

func (t *Type) spellNumber(s style) string {
	shorten := func(digits string) string {
		const longest, kept = 32, 4
		if len(digits) <= longest {
			return digits
		}
		return fmt.Sprintf("%s...(%d digits omitted)...%s", digits[:kept], len(digits)-2*kept, digits[len(digits)-kept:])
	}
	value := shorten(t.Value.Num().String())
	if !t.Value.IsInt() {
		value += " / " + shorten(t.Value.Denom().String())
	}
	switch {
	case s >= written:
		return "the number " + value
	case t.Value.IsInt():
		return "int_const " + value
	}
	return "rational_const " + value
}

func (t *Type) spellText(s style) string {
	switch {
	case s >= written:
		return fmt.Sprintf("a string literal of %d bytes", len(t.Name))
	case strings.ContainsFunc(t.Name, func(r rune) bool { return r < ' ' || r > '~' }):
		return `literal_string hex"` + hex.EncodeToString([]byte(t.Name)) + `"`
	}
	return `literal_string "` + t.Name + `"`
}
