package syntax

import (
	"fmt"
	"strings"
	"testing"
)

// sketch lists the declarations of a file, with ! for one that is broken and ~ for one that is damaged.
func sketch(n *Node) string {
	var parts []string
	for item := range n.Children(Item) {
		part := item.Name
		switch {
		case item.Kind == Broken:
			part = "!"
		case item.Kind == Contract:
			part += "{" + sketch(item) + "}"
		case item.Has(Damaged):
			part += "~"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestParsingGoesOnAfterAnError(t *testing.T) {
	for source, want := range map[string]string{
		"contract A { uint a\n uint b; }":                                           "A{a~ b} 1",
		"contract A { function f() public { g(; h(); } uint b; }":                   "A{f~ b} 1",
		"contract A { function f() public { g(; h(; }\n function g() { 1 + ; } }":   "A{f~ g~} 2",
		"contract A { function f(uint a public { a; } uint b; } contract B {}":      "A{! b} B{} 1",
		"import {A,} from 'a'; contract B {}":                                       "! B{} 1",
		"contract A { string s = \"open;\n uint b; uint c; }":                       "A{! c} 1",
		"contract A { uint é; uint b; }":                                            "A{! b} 1",
		"contract A { function f() public { if (a) { }\n function g() public {} }":  "A{f~ g} 1",
		"contract A { function f() public {}\ncontract B { uint b; }":               "A{f} B{b} 1",
		"contract A { function f() public { assembly { let := } } event E(); } #$%": "A{f~ E} ! 2",
	} {
		file, _ := Parse(source)
		if got := fmt.Sprint(sketch(file.Root), " ", len(file.Errors)); got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}

func TestAFileOfErrorsIsGivenUp(t *testing.T) {
	file, err := Parse(strings.Repeat("function f( {}\n", 10*maxErrors))
	if err == nil || !file.Garbled || len(file.Errors) > maxErrors {
		t.Errorf("%d errors, garbled: %v", len(file.Errors), file.Garbled)
	}
}
