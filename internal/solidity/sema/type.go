package sema

import (
	"math/big"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// Kind says what sort of thing a Type describes. Each kind lists the fields that it uses.
type Kind uint8

// The kinds.
const (
	UnknownKind Kind = iota
	Bool
	Address    // Payable
	Integer    // Bits, Signed
	FixedPoint // Bits, Name. No compiler can compute with these, so little is known about them.
	FixedBytes // Bits
	Enum       // Decl
	ValueType  // Decl, Elem: the underlying type
	Contract   // Decl
	Function   // Func

	Bytes   // Location, Pointer
	String  // Location, Pointer
	Array   // Location, Pointer, Elem, Length
	Struct  // Location, Pointer, Decl
	Mapping // Key, Elem
	Slice   // Elem: the array

	Number // a literal, or arithmetic on literals: Value; Bits for hexadecimal digits that spell whole bytes
	Text   // a string literal: Name
	Tuple  // Items

	TypeName // an expression that names a type, as in a cast: Elem
	TypeInfo // type(T): Elem
	Super    // the Elem of super's TypeName: Decl
	Magic    // msg, block, tx, abi, or the value of an error: Name
	Module   // Decl: the ImportedName; Name: the path
	Modifier // Func
)

// Type is the type of an expression or a declaration. Types are shared and never changed.
type Type struct {
	Kind            Kind
	Signed, Payable bool
	// Pointer is false for storage that an assignment copies into, such as a state variable.
	Pointer bool
	Bits    int
	// Location is syntax.Memory, Storage or Calldata.
	Location syntax.Flags

	Elem, Key *Type
	// Length is nil for a dynamic array.
	Length *big.Int
	Value  *big.Rat
	Name   string
	Decl   *syntax.Node
	// Items holds nil for an empty place.
	Items []*Type
	Func  *Signature
}

// Unknown is the type of what is wrong, or depends on code that is missing.
var Unknown = &Type{}

// The types that need no declaration.
var (
	boolType           = &Type{Kind: Bool}
	addressType        = &Type{Kind: Address}
	payableAddressType = &Type{Kind: Address, Payable: true}
	emptyTuple         = &Type{Kind: Tuple}
	bytesMemory        = &Type{Kind: Bytes, Location: syntax.Memory, Pointer: true}
	bytesCalldata      = &Type{Kind: Bytes, Location: syntax.Calldata, Pointer: true}
	stringMemory       = &Type{Kind: String, Location: syntax.Memory, Pointer: true}
	errorValue         = &Type{Kind: Magic, Name: "error"}

	sized = func() (all [3][33]Type) {
		for size := range 33 {
			all[0][size] = Type{Kind: Integer, Bits: size * 8}
			all[1][size] = Type{Kind: Integer, Bits: size * 8, Signed: true}
			all[2][size] = Type{Kind: FixedBytes, Bits: size * 8}
		}
		return all
	}()

	// Uint256 is also the type of an index and of a length.
	Uint256 = &sized[0][32]
	bytes32 = &sized[2][32]
)

func integerType(bits int, signed bool) *Type {
	if signed {
		return &sized[1][bits/8]
	}
	return &sized[0][bits/8]
}

func fixedBytesType(size int) *Type { return &sized[2][size] }

func tupleOf(items []*Type) *Type {
	if len(items) == 0 {
		return emptyTuple
	}
	if len(items) == 1 {
		return items[0]
	}
	return &Type{Kind: Tuple, Items: items}
}

// Components lists the items of a tuple, or any other type alone.
func (t *Type) Components() []*Type {
	if t.Kind == Tuple {
		return t.Items
	}
	return []*Type{t}
}

// Known reports whether nothing in the type is unknown. A struct is known whatever its fields are.
func (t *Type) Known() bool {
	switch t.Kind {
	case UnknownKind:
		return false
	case Tuple:
		return AllKnown(t.Items)
	case Function, Modifier:
		return AllKnown(t.Func.Params) && AllKnown(t.Func.Results)
	}
	return true
}

// AllKnown reports whether every type is known. An empty place is.
func AllKnown(types []*Type) bool {
	return !slices.ContainsFunc(types, func(t *Type) bool { return t != nil && !t.Known() })
}

// IsValue reports whether a variable of the type holds the value itself, in one word or less.
func (t *Type) IsValue() bool { return Bool <= t.Kind && t.Kind <= Function }

// IsReference reports whether a variable of the type needs a data location.
func (t *Type) IsReference() bool { return Bytes <= t.Kind && t.Kind <= Mapping }

// IsArray reports whether the type is an array, bytes or string.
func (t *Type) IsArray() bool { return Bytes <= t.Kind && t.Kind <= Array }

// IsDynamicArray reports whether the type is an array, bytes or string whose length is not fixed.
func (t *Type) IsDynamicArray() bool { return t.IsArray() && t.Length == nil }

// In reports whether the data of a reference type lies in one of those locations.
func (t *Type) In(locations syntax.Flags) bool {
	return t.Location&locations != 0 || t.Kind == Mapping && locations&syntax.Storage != 0
}

// IsSuper reports whether t is the type of super.
func (t *Type) IsSuper() bool { return t.Kind == TypeName && t.Elem.Kind == Super }

// IsLibrary reports whether t is a library.
func (t *Type) IsLibrary() bool { return t.Kind == Contract && t.Decl.Has(syntax.Library) }

// At returns the type with its data in another location. Other types than references stay as they are.
func (t *Type) At(location syntax.Flags, pointer bool) *Type {
	pointer = pointer || location != syntax.Storage
	if t.Location == 0 || t.Location == location && t.Pointer == pointer {
		return t
	}
	moved := *t
	if moved.Location, moved.Pointer = location, pointer; t.Kind == Array {
		moved.Elem = t.Elem.At(location, false)
	}
	return &moved
}

// inMemory is the type as another contract passes or receives it.
func (t *Type) inMemory() *Type {
	if t.Location == syntax.Calldata {
		return t.At(syntax.Memory, true)
	}
	return t
}

// Equal reports whether the two are known to be the same type, data location included.
func (t *Type) Equal(other *Type) bool {
	if t == nil || other == nil {
		return t == other
	}
	if t.Kind != other.Kind || t.Kind == UnknownKind || t.Location != other.Location || t.Pointer != other.Pointer {
		return false
	}
	switch t.Kind {
	case Array:
		return sameLength(t, other) && t.Elem.Equal(other.Elem)
	case Mapping:
		return t.Key.Equal(other.Key) && t.Elem.Equal(other.Elem)
	case Slice, TypeName, TypeInfo:
		return t.Elem.Equal(other.Elem)
	case Number:
		return t.Value.Cmp(other.Value) == 0
	case Tuple:
		return equalTypes(t.Items, other.Items)
	case Function, Modifier:
		return t.Func.sameShape(other.Func) && t.Func.Mutability == other.Func.Mutability
	}
	return t.Bits == other.Bits && t.Signed == other.Signed && t.Payable == other.Payable && t.Decl == other.Decl && t.Name == other.Name
}

func equalTypes(a, b []*Type) bool { return slices.EqualFunc(a, b, (*Type).Equal) }

func sameLength(a, b *Type) bool {
	return a.Length == nil && b.Length == nil || a.Length != nil && b.Length != nil && a.Length.Cmp(b.Length) == 0
}

// Min is the lowest value of an integer type.
func (t *Type) Min() *big.Int {
	if !t.Signed {
		return new(big.Int)
	}
	return new(big.Int).Lsh(big.NewInt(-1), uint(t.Bits-1))
}

// Max is the highest value of an integer type.
func (t *Type) Max() *big.Int {
	bits := t.Bits
	if t.Signed {
		bits--
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	return limit.Sub(limit, big.NewInt(1))
}

// Holds reports whether value is in the range of an integer type.
func (t *Type) Holds(value *big.Int) bool {
	if !t.Signed {
		return value.Sign() >= 0 && value.BitLen() <= t.Bits
	}
	return value.BitLen() < t.Bits || value.Cmp(t.Min()) == 0
}
