package sema

import (
	"strconv"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/solidity/syntax"
)

// LayoutJSON is a layout in the compiler's JSON shape. The compiler's ids count the nodes of one
// compilation, so they differ from run to run; these count the declarations of one layout.
type LayoutJSON struct {
	Storage []SlotJSON `json:"storage"`
	// Types is nil for an empty layout.
	Types map[string]*TypeJSON `json:"types"`
}

// SlotJSON is a variable or a field in a LayoutJSON.
type SlotJSON struct {
	ID       int    `json:"astId"`
	Contract string `json:"contract"`
	Label    string `json:"label"`
	Offset   int    `json:"offset"`
	Slot     string `json:"slot"`
	Type     string `json:"type"`
}

// TypeJSON is a type in a LayoutJSON.
type TypeJSON struct {
	Base          string     `json:"base,omitempty"`
	Encoding      string     `json:"encoding"`
	Key           string     `json:"key,omitempty"`
	Label         string     `json:"label"`
	Members       []SlotJSON `json:"members,omitempty"`
	NumberOfBytes string     `json:"numberOfBytes"`
	Value         string     `json:"value,omitempty"`
}

type layoutWriter struct {
	*Program
	contract string
	ids      map[*syntax.Node]int
	types    map[string]*TypeJSON
}

// LayoutJSON describes a layout of contract.
func (p *Program) LayoutJSON(contract *syntax.Node, layout Layout) LayoutJSON {
	w := layoutWriter{p, p.UnitOf(contract).Path + ":" + contract.Name, map[*syntax.Node]int{}, map[string]*TypeJSON{}}
	described := LayoutJSON{Storage: w.slots(layout)}
	if len(w.types) > 0 {
		described.Types = w.types
	}
	return described
}

func (w *layoutWriter) id(decl *syntax.Node) int {
	if w.ids[decl] == 0 {
		w.ids[decl] = len(w.ids) + 1
	}
	return w.ids[decl]
}

func (w *layoutWriter) slots(layout Layout) []SlotJSON {
	slots := []SlotJSON{}
	for _, s := range layout.Slots {
		slots = append(slots, SlotJSON{w.id(s.Decl), w.contract, s.Decl.Name, s.Offset, s.Slot.String(), w.describe(s.Type)})
	}
	return slots
}

// describe adds t and the types in it, and returns its key.
func (w *layoutWriter) describe(t *Type) string {
	key := w.key(t)
	if w.types[key] != nil {
		return key
	}
	described := &TypeJSON{Encoding: "inplace", Label: t.Label()}
	w.types[key] = described
	if size := w.StorageSize(t); size != nil {
		described.NumberOfBytes = size.String()
	}
	switch t.Kind {
	case Bytes, String:
		described.Encoding = "bytes"
	case Mapping:
		described.Encoding, described.Key, described.Value = "mapping", w.describe(t.Key), w.describe(t.Elem)
	case Array:
		if described.Base = w.describe(t.Elem); t.Length == nil {
			described.Encoding = "dynamic_array"
		}
	case Struct:
		described.Members = w.slots(w.StructLayout(t.Decl))
	}
	return key
}

func (w *layoutWriter) key(t *Type) string {
	declared := func(kind string) string { return "t_" + kind + "(" + t.Decl.Name + ")" + strconv.Itoa(w.id(t.Decl)) }
	location := ""
	if t.Location != 0 {
		if location = "_" + strings.TrimSpace(t.spellLocation(written)); t.Pointer {
			location += "_ptr"
		}
	}
	switch t.Kind {
	case Enum:
		return declared("enum")
	case Contract:
		return declared("contract")
	case ValueType:
		return declared("userDefinedValueType")
	case Struct:
		return declared("struct") + location
	case Mapping:
		return "t_mapping(" + w.keys(t.Key, t.Elem) + ")"
	case Array:
		if t.Length == nil {
			return "t_array(" + w.key(t.Elem) + ")dyn" + location
		}
		return "t_array(" + w.key(t.Elem) + ")" + t.Length.String() + location
	case Function:
		kind := "internal"
		if t.Func.Kind == External {
			kind = "external"
		}
		return "t_function_" + kind + "_" + t.Func.Mutability.String() + "(" + w.keys(t.Func.Params...) + ")returns(" + w.keys(t.Func.Results...) + ")"
	}
	return "t_" + strings.ReplaceAll(t.Label(), " ", "_") + location
}

func (w *layoutWriter) keys(types ...*Type) string {
	keys := make([]string, len(types))
	for i, t := range types {
		keys[i] = w.key(t)
	}
	return strings.Join(keys, ",")
}
