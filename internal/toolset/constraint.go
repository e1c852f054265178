package toolset

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
)

// role is the part that a keyword plays in a schema.
type role int

const (
	// informative keywords constrain nothing.
	informative role = iota
	// structural keywords are compared as kinds, values and properties.
	structural
	lowerBound
	upperBound
	// opaque constraints can only be seen to come, go or change.
	opaque
)

// roleOf returns a keyword's role and the kind of value that it is about, or "" for all.
func roleOf(keyword string) (role, string) {
	switch keyword {
	case "type", "enum", "const", "properties", "required", "$defs", "definitions":
		return structural, ""
	case "minimum", "exclusiveMinimum":
		return lowerBound, "number"
	case "maximum", "exclusiveMaximum":
		return upperBound, "number"
	case "multipleOf":
		return opaque, "number"
	case "minLength":
		return lowerBound, "string"
	case "maxLength":
		return upperBound, "string"
	case "pattern", "format":
		return opaque, "string"
	case "minItems", "minContains":
		return lowerBound, "array"
	case "maxItems", "maxContains":
		return upperBound, "array"
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "uniqueItems":
		return opaque, "array"
	case "minProperties":
		return lowerBound, "object"
	case "maxProperties":
		return upperBound, "object"
	case "additionalProperties", "patternProperties", "unevaluatedProperties", "propertyNames",
		"dependencies", "dependentRequired", "dependentSchemas":
		return opaque, "object"
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "$ref", "$dynamicRef":
		return opaque, ""
	}
	return informative, ""
}

func (d *schemaDiff) compareConstraint(path, keyword string, role role, before, after any) Changes {
	before, after = unlessIdle(keyword, before), unlessIdle(keyword, after)
	switch {
	case before == nil && after == nil:
		return nil
	case before == nil:
		return d.change(d.narrower, path, "now has %s %s", keyword, brief(after))
	case after == nil:
		return d.change(d.wider, path, "no longer has %s %s", keyword, brief(before))
	case role == opaque:
		return d.compareOpaque(path, keyword, before, after)
	}
	impact := Breaking
	if old, current := asNumber(before), asNumber(after); old != nil && current != nil {
		switch order := current.Cmp(old); {
		case order == 0:
			return nil
		case order > 0 == (role == lowerBound):
			impact = d.narrower
		default:
			impact = d.wider
		}
	} else if reflect.DeepEqual(before, after) {
		return nil
	}
	return d.change(impact, path, "has %s %s in place of %s", keyword, brief(after), brief(before))
}

func (d *schemaDiff) compareOpaque(path, keyword string, before, after any) Changes {
	// The parts of a tuple or an intersection are schemas, which can be compared one by one.
	olds, news := asArray(before), asArray(after)
	if len(olds) > 0 && len(olds) == len(news) && keyword != "anyOf" && keyword != "oneOf" {
		if keyword != "allOf" {
			path += "[]"
		}
		var changes Changes
		for i := range olds {
			changes = append(changes, d.compare(path, olds[i], news[i])...)
		}
		return changes
	}
	if !reflect.DeepEqual(before, after) {
		return d.change(Breaking, path, "has %s %s in place of %s", keyword, brief(after), brief(before))
	}
	// The same words may refer to something that changed.
	for _, reference := range references(before) {
		target := Object{"$ref": reference}
		if !d.followed[reference] {
			d.followed[reference] = true
			changes := d.compare(path, target, target)
			delete(d.followed, reference)
			if !changes.onlyWording() {
				return d.change(Breaking, path, "is bound by %s through %q, and that changed", reference, keyword)
			}
		}
	}
	return nil
}

// references lists the targets of every $ref in a JSON value.
func references(value any) []string {
	var found []string
	object := asObject(value)
	if reference, ok := object["$ref"].(string); ok {
		found = append(found, reference)
	}
	for _, key := range keysOf(object) {
		found = append(found, references(object[key])...)
	}
	for _, item := range asArray(value) {
		found = append(found, references(item)...)
	}
	return found
}

// unlessIdle is nil for a constraint that every value meets.
func unlessIdle(keyword string, value any) any {
	isCount := strings.HasPrefix(keyword, "min") && keyword != "minimum" && keyword != "minContains"
	if isCount && value == json.Number("0") || keyword == "uniqueItems" && value == false ||
		keyword == "propertyNames" && reflect.DeepEqual(value, Object{"type": "string"}) {
		return nil
	}
	return value
}

func asNumber(value any) *big.Float {
	text, _ := value.(json.Number)
	number, _ := new(big.Float).SetPrec(256).SetString(string(text))
	return number
}

// brief is a JSON value, cut to fit in a message.
func brief(value any) string {
	const limit = 80
	text := canonical(value)
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
