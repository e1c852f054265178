package syntax

// Kind says what a node is. Each kind lists the roles of its children.
type Kind uint8

// Declarations.
const (
	SourceUnit   Kind = iota // Item
	Pragma                   // Value: a Keyword holding the rest of the line
	Import                   // Value: the path; Item: ImportedName
	ImportedName             // starts at the original name; Name is the one bound in this file
	Contract                 // Base: Invocation; Value: the storage layout; Item
	Using                    // Item: names, each followed by an Attribute if it defines an operator; Type
	Struct                   // Field
	Enum                     // Item: EnumValue
	EnumValue
	ValueType  // Type
	Event      // Parameter
	Error      // Parameter
	Function   // Parameter; Attribute: Keyword, Override or Invocation; Result; Body
	Modifier   // Parameter; Attribute; Body
	Variable   // Type; Attribute: Override; Value
	Invocation // Callee; Argument
	Override   // Item: names
	Keyword
	Broken // what was skipped after a syntax error: a declaration or a statement
)

// Statements.
const (
	Block       Kind = iota + Broken + 1 // Item
	Unchecked                            // Body
	If                                   // Condition; Body; Else
	For                                  // Init; Condition; Post; Body
	While                                // Condition; Body
	DoWhile                              // Body; Condition
	Return                               // Value
	Emit                                 // Value
	Revert                               // Value
	Throw                                //
	Jump                                 // break, continue or leave, or a Yul label
	Try                                  // Value; Item: Clause
	Clause                               // Parameter; Body
	Declaration                          // Local and Gap; Value
	Evaluation                           // Value
	Assembly                             // Attribute: the dialect and the flags; Body
	YulBlock                             // Item
	YulLet                               // Local: YulVariable; Value
	YulAssign                            // Left: YulName; Value
	YulIf                                // Condition; Body
	YulFor                               // Init; Condition; Post; Body
	YulSwitch                            // Condition; Item: YulCase
	YulCase                              // Value; Body
	YulFunction                          // Parameter; Result; Body
	YulVariable
)

// Expressions and types. A user-defined type is an Ident or a Member.
const (
	Ident          Kind = iota + YulVariable + 1
	Member              // Operand
	Index               // Operand; Argument: none, one, or the bounds of a slice
	Call                // Callee; Argument: expressions or NamedValue
	CallOptions         // Callee; Argument: NamedValue
	NamedValue          // Value
	Unary               // Operand
	Binary              // Left; Right
	Assign              // Left; Right
	Conditional         // Condition; Left; Right
	Tuple               // Item and Gap; also a single pair of parentheses
	Hole                // an empty place in a tuple
	Array               // Item
	New                 // Type
	Number              // Attribute: the unit
	Bool                //
	String              // Item: StringPart
	StringPart          // Name is the whole token, prefix and quotes included
	HexString           //
	ElementaryType      //
	ArrayType           // Type; Value: the length
	Mapping             // Left: the key; Right: the value; both MappingSide
	MappingSide         // Type
	FunctionType        // Parameter; Result
	YulCall             // Argument
	YulName             // Name stops before a suffix such as .slot

	kindCount
)

// IsExpression reports whether the kind is an expression or a type.
func (k Kind) IsExpression() bool { return k >= Ident }

// Role says what a node is to its parent.
type Role uint8

// The roles.
const (
	Item Role = iota
	Argument
	Attribute
	Base
	Body
	Callee
	Condition
	Else
	Field
	Gap
	Init
	Left
	Local
	Operand
	Parameter
	Post
	Result
	Right
	Type
	Value
)

// Flags hold a node's keywords and other yes-or-no facts.
type Flags uint32

// The flags.
const (
	Public Flags = 1 << iota
	External
	Internal
	Private
	Pure
	View // Also the old "constant" on a function.
	Payable
	Virtual
	Overrides
	Constant
	Immutable
	Indexed
	Memory
	Storage
	Calldata
	Transient
	Anonymous
	Global

	Abstract
	Interface
	Library
	// Constructor has a Name only in the old form, a function named after its contract.
	Constructor
	Fallback
	Receive

	// Postfix marks x++ and x--.
	Postfix
	// Sparse marks a tuple that leaves a place empty.
	Sparse
	// WholeFile marks an ImportedName that stands for the imported file.
	WholeFile
	// Listed marks a Using that names its functions between braces.
	Listed
	// Sliced marks an Index with a colon.
	Sliced
	// Damaged marks a contract that lost a member to a syntax error, and any other declaration that holds one.
	Damaged

	Visibility = Public | External | Internal | Private
	Mutability = Pure | View | Payable
	Location   = Memory | Storage | Calldata
)
