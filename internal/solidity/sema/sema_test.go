package sema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/sema/sematest"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// What solc can confirm is compared with it in e2e/model. These are the answers that it has no word for.

func open(source string) (*sema.Program, *sema.Unit) {
	p := sematest.Program(map[string]string{"a.sol": source})
	return p, p.Unit("a.sol")
}

func TestConstantsAreComputedInTheirTypes(t *testing.T) {
	for expression, want := range map[string]string{
		"7 / 2 * 2":            "7/1",
		"SEVEN / 2 * 2":        "6/1",
		"type(int8).min":       "-128/1",
		"uint8(SEVEN + 250)":   "<nil>", // The sum overflows first.
		"uint8(uint(300))":     "44/1",
		"~SEVEN":               "248/1",
		"SEVEN << 6":           "192/1",
		"2 ** 2 ** 99":         "<nil>",
		"1 / 0":                "<nil>",
		"block.number":         "<nil>",
		"1.5 ether / 1e9 days": "156250/9",
	} {
		p, u := open("uint8 constant SEVEN = 7; uint constant X = " + expression + ";")
		if got := fmt.Sprint(p.Constant(u.All(syntax.Variable)[1].Child(syntax.Value))); got != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
}

func TestANamespaceLiesWhereERC7201Says(t *testing.T) {
	p, u := open("contract A {\n/// @custom:storage-location erc7201:example.main\nstruct S { uint a; } } contract B is A {}")
	// The example of the standard.
	const want = "example.main S 183a6125c38840424c4a85fa12bab2ab606c4b6d0e7cc73c0c06ba5300eab500"
	namespaces := p.Namespaces(u.All(syntax.Contract)[1])
	if len(namespaces) != 1 || fmt.Sprintf("%s %s %x", namespaces[0].ID, namespaces[0].Struct.Name, namespaces[0].Slot) != want {
		t.Errorf("got %+v", namespaces)
	}
}

func TestWhatIsMissingIsUnknown(t *testing.T) {
	p, u := open(`import {Base, Price} from "missing.sol";
		contract A is Base { function f() public { g(); } }
		contract B { uint a; mapping(uint => Price) m; Price price; uint b; function f(Price) public {} function g() public { h(); } }`)
	a, b := u.All(syntax.Contract)[0], u.All(syntax.Contract)[1]
	if g, h := p.Candidates(u.All(syntax.Call)[0].First()), p.Candidates(u.All(syntax.Call)[1].First()); g.Absent() || !h.Absent() {
		t.Errorf("g is %+v and h is %+v", g, h)
	}
	if layout := p.StorageLayout(a); !layout.Partial || len(layout.Slots) > 0 {
		t.Errorf("below a missing base: %+v", layout)
	}
	if layout := p.StorageLayout(b); !layout.Partial || len(layout.Slots) != 2 {
		t.Errorf("up to a missing type: %+v", layout)
	}
	if items, whole := p.ABI(b); whole || len(items) != 1 {
		t.Errorf("the ABI is %+v", items)
	}
}

// counting records which files are read.
type counting struct {
	*sematest.Sources
	read []string
}

func (c *counting) Tree(path string) *syntax.File {
	c.read = append(c.read, path)
	return c.Sources.Tree(path)
}

func TestOnlyTheFilesThatAnAnswerNeedsAreRead(t *testing.T) {
	sources := &counting{Sources: &sematest.Sources{Files: map[string]string{
		"a.sol": `import {B} from "b.sol"; import {C} from "c.sol"; function f(B b, C c) { b.g(); }`,
		"b.sol": `import {D} from "d.sol"; interface B { function g() external returns (bool); function h(D) external; }`,
		"c.sol": "interface C {}", "d.sol": "interface D {}",
	}}}
	p := sema.New(sources)
	if got := p.TypeOf(p.Unit("a.sol").All(syntax.Call)[0]); got.Kind != sema.Bool || strings.Join(sources.read, " ") != "a.sol b.sol" {
		t.Errorf("got %s from %v", got, sources.read)
	}
}

func TestOldCompilersResolveNamesTheirOwnWay(t *testing.T) {
	p, u := open(`pragma solidity ^0.4.24;
		library L { function half(uint a) internal returns (uint) {} }
		contract A { using L for uint; uint total; }
		contract B is A { function f() { later.half(); { var later = total; } assembly { sstore(total_slot, 1) } } }`)
	if got := p.Ref(u.All(syntax.Member)[0]); !got.Named(syntax.Function, "half") {
		t.Errorf("later.half means %v", got)
	}
	if got := p.Ref(u.All(syntax.YulName)[0]); !got.IsStateVariable() {
		t.Errorf("total_slot means %v", got)
	}
}
