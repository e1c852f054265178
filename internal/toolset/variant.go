package toolset

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// variant is one alternative of a schema. Generators spell the same union as a
// list of types, anyOf, oneOf or an enum, inline or by reference; variants are
// the form in which those spellings can be compared.
type variant struct {
	// kind is a JSON Schema type, or "" for any value.
	kind     string
	keywords Object
	// values holds the allowed values as JSON. If it is nil, all of the kind are allowed.
	values []string
}

// maxReferenceChain ends references and unions that lead only to each other.
const maxReferenceChain = 8

// maxVariants bounds what nested unions are multiplied out to.
const maxVariants = 1000

// resolve inlines the local reference or lone allOf at the top of a schema.
func resolve(root Object, schema any) Object {
	resolved := asObject(schema)
	for range maxReferenceChain {
		if target := lookUp(root, resolved["$ref"]); target != nil {
			resolved = overlay(target, resolved, "$ref")
		} else if all := asArray(resolved["allOf"]); len(all) == 1 {
			resolved = overlay(asObject(all[0]), resolved, "allOf")
		} else {
			break
		}
	}
	return resolved
}

func lookUp(root Object, reference any) Object {
	pointer, _ := reference.(string)
	steps := strings.Split(pointer, "/")
	if steps[0] != "#" {
		return nil
	}
	var at any = root
	for _, step := range steps[1:] {
		if index, err := json.Number(step).Int64(); err == nil && index >= 0 && index < int64(len(asArray(at))) {
			at = asArray(at)[index]
		} else {
			at = asObject(at)[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		}
	}
	return asObject(at)
}

// overlay returns base with the keywords of top, less one. Properties and requirements add up.
func overlay(base, top Object, without string) Object {
	merged := Object{}
	maps.Copy(merged, base)
	for key, value := range top {
		switch {
		case key == without:
		case key == "required":
			merged[key] = slices.Concat(asArray(base[key]), asArray(value))
		case key == "properties" && base[key] != nil:
			properties := Object{}
			maps.Copy(properties, asObject(value))
			for name, schema := range asObject(base[key]) {
				properties[name] = overlay(asObject(schema), asObject(properties[name]), "")
			}
			merged[key] = properties
		default:
			merged[key] = value
		}
	}
	return merged
}

// variantsOf lists the alternatives of a resolved schema.
func variantsOf(root, schema Object) []variant {
	var variants []variant
	room := maxVariants
	for _, branch := range branches(root, schema, 0, &room) {
		for _, v := range splitByKind(branch) {
			// A union of constants is an enum.
			same := slices.IndexFunc(variants, func(other variant) bool { return other.kind == v.kind && other.values != nil })
			if v.values != nil && same >= 0 {
				variants[same].values = append(variants[same].values, v.values...)
			} else {
				variants = append(variants, v)
			}
		}
	}
	return variants
}

func branches(root, schema Object, depth int, room *int) []Object {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if union := asArray(schema[keyword]); len(union) > 0 && len(union) <= *room && depth < maxReferenceChain {
			*room -= len(union)
			var all []Object
			for _, branch := range union {
				all = append(all, branches(root, overlay(resolve(root, branch), schema, keyword), depth+1, room)...)
			}
			return all
		}
	}
	return []Object{schema}
}

func splitByKind(schema Object) []variant {
	values, enumerated := schema["enum"].([]any)
	if constant, ok := schema["const"]; ok {
		values, enumerated = []any{constant}, true
	}
	var variants []variant
	for _, kind := range kindsOf(schema, values) {
		v := variant{kind: kind, keywords: schema}
		for _, value := range values {
			if accepts(kind, kindOf(value)) {
				v.values = append(v.values, canonical(value))
			}
		}
		if enumerated && v.values == nil {
			continue
		}
		if kind == "null" {
			v.values = nil // There is only one.
		}
		variants = append(variants, v)
	}
	return variants
}

// kindsOf lists the types that a schema declares, or else those that it implies.
func kindsOf(schema Object, values []any) []string {
	var kinds []string
	for _, declared := range append([]any{schema["type"]}, asArray(schema["type"])...) {
		if kind, ok := declared.(string); ok {
			kinds = append(kinds, kind)
		}
	}
	switch {
	case kinds != nil:
	case len(values) > 0:
		for _, value := range values {
			kinds = append(kinds, kindOf(value))
		}
	case schema["properties"] != nil:
		kinds = []string{"object"}
	default:
		kinds = []string{""}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func kindOf(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case json.Number:
		if strings.ContainsAny(strings.TrimSuffix(string(value), ".0"), ".eE") {
			return "number"
		}
		return "integer"
	}
	return "object"
}

// accepts reports whether every value of the kind inner is also of the kind outer.
func accepts(outer, inner string) bool {
	return outer == "" || outer == inner || outer == "number" && inner == "integer"
}

// kindNames words the kinds of variants, as in "integer or string".
func kindNames(variants []variant) string {
	var kinds []string
	for _, v := range variants {
		if v.kind == "" {
			return "any type"
		}
		kinds = append(kinds, v.kind)
	}
	if kinds == nil {
		return "nothing"
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " or ")
}
