//go:build e2e

package since_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// layout is a contract C on a base, with a struct that variables may hold, and a namespace.
type layout struct{ base, own, fields, namespace []declaration }

type declaration struct {
	tag, kind, name string
	isNew           bool
}

var kinds = []string{
	"uint256", "uint256", "uint128", "uint64", "uint8", "int128", "bool", "address", "address payable", "I", "bytes32", "bytes4", "string", "bytes", "E", "U",
	"uint256[]", "uint128[3]", "uint256[2]", "mapping(address => uint256)", "mapping(uint256 => uint128)", "mapping(uint256 => uint256[2])",
	"S", "S[]", "S[2]", "mapping(uint256 => S)", "mapping(uint256 => S)",
}

func (l layout) String() string {
	list := func(declarations []declaration) (text string) {
		for _, d := range declarations {
			text += d.tag + d.kind + " " + d.name + ";\n"
		}
		return text
	}
	return "interface I {} enum E { A, B } type U is uint128;\nstruct S {\n" + list(l.fields) + "}\ncontract B {\n" + list(l.base) +
		"}\n/// @custom:oz-upgrades\ncontract C is B {\n" + list(l.own) + "/// @custom:storage-location erc7201:c\nstruct N {\n" + list(l.namespace) + "}}\n"
}

type layoutMaker struct {
	*rand.Rand
	names      int
	isChanging bool
}

func (m *layoutMaker) declare(isField bool) declaration {
	m.names++
	d := declaration{kind: kinds[m.IntN(len(kinds))], name: fmt.Sprint("v", m.names), isNew: m.isChanging}
	if isField && strings.Contains(d.kind, "S") {
		d.kind = "uint64"
	}
	return d
}

func (m *layoutMaker) list(isField bool) (list []declaration) {
	for range 1 + m.IntN(3) {
		list = append(list, m.declare(isField))
	}
	if m.IntN(2) == 0 {
		list = append(list, declaration{kind: "uint256[4]", name: fmt.Sprint("__gap_", m.names)})
	}
	return list
}

func (m *layoutMaker) change(list []declaration, isField bool) []declaration {
	list, i := slices.Clone(list), m.IntN(len(list))
	gap := slices.IndexFunc(list, func(d declaration) bool { return strings.HasPrefix(d.name, "__gap") })
	annotate := func(tag string) {
		if m.IntN(3) > 0 && !list[i].isNew {
			list[i].tag = "/// @custom:" + tag + "\n"
		}
	}
	switch choice := m.IntN(10); {
	case choice < 3 && gap >= 0:
		list[gap].kind = fmt.Sprintf("uint256[%d]", []int{2, 3, 3, 3, 4}[m.IntN(5)])
		return slices.Insert(list, gap+m.IntN(4)/3, m.declare(isField))
	case choice == 3:
		return slices.Insert(list, i, m.declare(isField))
	case choice == 4 && len(list) > 1:
		return slices.Delete(list, i, i+1)
	case choice == 5:
		annotate("oz-renamed-from " + list[i].name)
		list[i].name += "x"
	case choice == 6:
		annotate("oz-retyped-from " + list[i].kind)
		list[i].kind = m.declare(isField).kind
	case choice == 7:
		list[0], list[i] = list[i], list[0]
	default:
		return append(list, m.declare(isField))
	}
	return list
}

func TestRandomChangesGetTheVerdictOfUpgradesCore(t *testing.T) {
	t.Parallel()
	before, after := files{}, files{}
	for seed := range 25 * *seeds {
		m := &layoutMaker{Rand: rand.New(rand.NewPCG(seed, 1))}
		l, name := layout{m.list(false), m.list(false), m.list(true), m.list(false)}, fmt.Sprint("R", seed, ".sol")
		before[name], m.isChanging = l.String(), true
		for range 1 + m.IntN(2) {
			part := []*[]declaration{&l.base, &l.own, &l.own, &l.fields, &l.namespace}[m.IntN(5)]
			*part = m.change(*part, part == &l.fields)
		}
		after[name] = l.String()
	}
	compareVerdicts(t, before, after, isC)
}
