package sema

import (
	"math/big"
	"sync"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

func bigInt(n int) *big.Int { return big.NewInt(int64(n)) }

func builtinFunction(name string, mutability Mutability, params []*Type, results ...*Type) *Type {
	return functionType(Signature{Kind: Builtin, Name: name, Mutability: mutability, Params: params, Results: results})
}

func variadicFunction(name string, results ...*Type) *Type {
	return functionType(Signature{Kind: Builtin, Name: name, Variadic: true, Results: results})
}

// builtins maps "require", "msg.sender" and the like to their meanings. Members of addresses are under "address.".
var builtins = sync.OnceValue(func() map[string][]Meaning {
	all := map[string][]Meaning{}
	value := func(t *Type, names ...string) {
		for _, name := range names {
			all[name] = append(all[name], Meaning{Type: t})
		}
	}
	function := func(name string, mutability Mutability, params []*Type, results ...*Type) {
		value(builtinFunction(name, mutability, params, results...), name)
	}
	takes := func(params ...*Type) []*Type { return params }

	for _, name := range []string{"abi", "block", "msg", "tx"} {
		value(&Type{Kind: Magic, Name: name}, name)
	}
	value(nameOf(payableAddressType), "payable")
	value(variadicFunction("type"), "type")
	value(Uint256, "now", "msg.value", "msg.gas", "tx.gasprice", "address.balance", "block.basefee", "block.blobbasefee", "block.chainid",
		"block.difficulty", "block.gaslimit", "block.number", "block.prevrandao", "block.slotnum", "block.timestamp")
	value(addressType, "msg.sender", "tx.origin")
	value(payableAddressType, "block.coinbase")
	value(bytesCalldata, "msg.data")
	value(fixedBytesType(4), "msg.sig")
	value(bytesMemory, "address.code")
	value(bytes32, "address.codehash")

	function("addmod", Pure, takes(Uint256, Uint256, Uint256), Uint256)
	function("mulmod", Pure, takes(Uint256, Uint256, Uint256), Uint256)
	function("assert", Pure, takes(boolType))
	function("require", Pure, takes(boolType))
	function("require", Pure, takes(boolType, stringMemory))
	function("require", Pure, takes(boolType, errorValue))
	function("revert", Pure, nil)
	function("revert", Pure, takes(stringMemory))
	function("gasleft", View, nil, Uint256)
	function("ecrecover", Pure, takes(bytes32, integerType(8, false), bytes32, bytes32), addressType)
	function("ripemd160", Pure, takes(bytesMemory), fixedBytesType(20))
	function("erc7201", Pure, takes(stringMemory), Uint256)
	for _, name := range []string{"keccak256", "sha3", "sha256"} {
		function(name, Pure, takes(bytesMemory), bytes32)
	}
	for _, name := range []string{"blockhash", "block.blockhash", "blobhash"} {
		function(name, View, takes(Uint256), bytes32)
	}
	function("selfdestruct", NonPayable, takes(payableAddressType))
	function("suicide", NonPayable, takes(payableAddressType))
	for topics, name := range []string{"log0", "log1", "log2", "log3", "log4"} {
		function(name, NonPayable, takes(bytes32, bytes32, bytes32, bytes32, bytes32)[:topics+1])
	}

	for _, name := range []string{"encode", "encodeCall", "encodePacked", "encodeWithSelector", "encodeWithSignature"} {
		encode := variadicFunction("abi."+name, bytesMemory)
		encode.Func.Params = map[string][]*Type{"encodeWithSelector": {fixedBytesType(4)}, "encodeWithSignature": {stringMemory}}[name]
		value(encode, "abi."+name)
	}
	value(variadicFunction("abi.decode"), "abi.decode")
	value(variadicFunction("bytes.concat", bytesMemory), "bytes.concat")
	value(variadicFunction("string.concat", stringMemory), "string.concat")

	function("address.call", Payable, takes(bytesMemory), boolType, bytesMemory)
	function("address.callcode", Payable, takes(bytesMemory), boolType, bytesMemory)
	function("address.delegatecall", NonPayable, takes(bytesMemory), boolType, bytesMemory)
	function("address.staticcall", View, takes(bytesMemory), boolType, bytesMemory)
	function("address.send", NonPayable, takes(Uint256), boolType)
	function("address.transfer", NonPayable, takes(Uint256))
	return all
})

// builtin returns the meanings of an identifier that nothing known declares. With doubt, unknown code
// might. Nobody hides msg or require, but projects do declare the names that came late or are gone.
func (p *Program) builtin(n *syntax.Node, doubt bool) []Meaning {
	switch n.Name {
	case "this", "super":
		contract := n.Enclosing(syntax.Contract)
		switch {
		case contract == nil || n.Name == "super" && contract.Has(syntax.Library) && !p.UnitOf(n).MayPredate(v080):
			return nil
		case n.Name == "this":
			return []Meaning{{Type: p.DeclaredType(contract).Elem}}
		}
		return []Meaning{{Type: nameOf(&Type{Kind: Super, Decl: contract})}}
	case "log0", "log1", "log2", "log3", "log4":
		if doubt || !p.UnitOf(n).MayPredate(v080) {
			return nil
		}
	case "now", "sha3", "suicide":
		if doubt && !p.UnitOf(n).MayPredate(v070) {
			return nil
		}
	case "blobhash", "erc7201":
		if doubt {
			return nil
		}
	}
	return builtins()[n.Name]
}

// BuiltinName returns "require", "msg", "msg.sender", "abi.encode" or the like if n is that built-in, and else "".
// It knows the global names and their members; for those of other values, see Signature.Name.
func (p *Program) BuiltinName(n *syntax.Node) string {
	switch n = n.Unparen(); {
	case n.Is(syntax.Ident) && (builtins()[n.Name] != nil || n.Name == "this" || n.Name == "super"):
		if !IsPath(n) && p.Ref(n) == nil && len(p.Candidates(n).Decls) == 0 && p.builtin(n, p.Candidates(n).Partial) != nil {
			return n.Name
		}
	case n.Is(syntax.Member) && !IsPath(n):
		if operand := n.First().Unparen(); operand.Kind == syntax.Ident && builtins()[operand.Name] != nil && p.TypeOf(operand).Kind == Magic {
			return operand.Name + "." + n.Name
		}
	}
	return ""
}
