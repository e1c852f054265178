package syntax

import (
	"strconv"
	"strings"
)

// isReserved reports whether word is a keyword in every version. Words that
// came or went, such as "emit" and "finney", are told apart by their place.
func isReserved(word string) bool {
	switch word {
	case "abstract", "anonymous", "as", "assembly", "break", "case", "catch", "constant", "continue", "contract",
		"default", "delete", "do", "else", "enum", "event", "external", "false", "for", "function", "if", "import",
		"indexed", "interface", "internal", "is", "let", "library", "mapping", "memory", "modifier", "new", "payable",
		"pragma", "private", "public", "pure", "return", "returns", "storage", "struct", "switch", "throw", "true",
		"try", "type", "using", "var", "view", "while",
		"after", "final", "in", "inline", "match", "null", "of", "relocatable", "static", "typeof",
		"days", "ether", "hours", "minutes", "seconds", "weeks", "wei":
		return true
	}
	return false
}

func isUnit(word string) bool {
	switch word {
	case "wei", "gwei", "szabo", "finney", "ether", "seconds", "minutes", "hours", "days", "weeks", "years":
		return true
	}
	return false
}

func isElementaryType(word string) bool {
	switch word[0] {
	case 'a':
		return word == "address"
	case 's':
		return word == "string"
	case 'b':
		size, ok := strings.CutPrefix(word, "bytes")
		return word == "bool" || word == "byte" || ok && (size == "" || inSteps(size, 1, 32))
	case 'u', 'i', 'f':
		word = strings.TrimPrefix(word, "u")
		if size, ok := strings.CutPrefix(word, "int"); ok {
			return size == "" || inSteps(size, 8, 256)
		}
		if size, ok := strings.CutPrefix(word, "fixed"); ok {
			bits, decimals, _ := strings.Cut(size, "x")
			return size == "" || inSteps(bits, 8, 256) && (decimals == "0" || inSteps(decimals, 1, 80))
		}
	}
	return false
}

func inSteps(digits string, step, limit int) bool {
	if digits == "" || digits[0] < '1' || digits[0] > '9' {
		return false
	}
	n, err := strconv.Atoi(digits)
	return err == nil && n%step == 0 && n <= limit
}

// CanDeclare reports whether every compiler version lets a declaration take
// name, without hiding anything built in.
func CanDeclare(name string) bool {
	if name == "" || isDigit(name[0]) || isReserved(name) || isUnit(name) || isElementaryType(name) {
		return false
	}
	const taken = " _ abi addmod alias apply assert auto blobhash block blockhash calldata constructor copyof define" +
		" ecrecover emit erc7201 fallback gasleft hex immutable implements keccak256 macro msg mulmod" +
		" mutable now override partial promise receive reference require revert ripemd160 sealed" +
		" selfdestruct sha256 sha3 sizeof suicide super supports this tx typedef unchecked unicode virtual "
	return !strings.Contains(taken, " "+name+" ")
}

// IsYulBuiltin reports whether name means something of its own in assembly.
func IsYulBuiltin(name string) bool {
	const builtins = " add addmod address and balance basefee blobbasefee blobhash blockhash byte call callcode calldatacopy" +
		" calldataload calldatasize caller callvalue chainid clz codecopy codesize coinbase create create2 datacopy" +
		" dataoffset datasize delegatecall difficulty div eq exp extcodecopy extcodehash extcodesize gas gaslimit gasprice" +
		" gt invalid iszero jump jumpdest jumpi keccak256 leave log0 log1 log2 log3 log4 lt mcopy mload mod msize mstore" +
		" mstore8 mul mulmod not number or origin pc pop prevrandao returndatacopy returndatasize sar sdiv selfbalance sgt" +
		" shl shr signextend sload slt smod sstore staticcall stop sub timestamp tload tstore xor "
	return strings.Contains(builtins, " "+name+" ")
}

// keywordFlag is the flag of a keyword that may follow a type or a parameter list.
func keywordFlag(word string) Flags {
	switch word {
	case "public":
		return Public
	case "external":
		return External
	case "internal":
		return Internal
	case "private":
		return Private
	case "pure":
		return Pure
	case "view":
		return View
	case "payable":
		return Payable
	case "virtual":
		return Virtual
	case "override":
		return Overrides
	case "constant":
		return Constant
	case "immutable":
		return Immutable
	case "indexed":
		return Indexed
	case "memory":
		return Memory
	case "storage":
		return Storage
	case "calldata":
		return Calldata
	case "transient":
		return Transient
	}
	return 0
}
