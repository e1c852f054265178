// Package version reads the version ranges of Solidity pragmas, which follow npm's syntax.
package version

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Version is major, minor and patch, packed so that versions compare as numbers.
type Version int64

const (
	partSize          = 1 << 20
	unbounded Version = math.MaxInt64
)

// Of builds a version from its parts.
func Of(major, minor, patch int) Version {
	return (Version(major)*partSize+Version(minor))*partSize + Version(patch)
}

// Latest is the newest compiler that is known here.
const Latest Version = 8*partSize + 39

func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d", v/partSize/partSize, v/partSize%partSize, v%partSize)
}

// Range is a set of versions: spans in ascending order that do not touch. The zero value is empty.
type Range []span

// span holds the versions from low up to, but not including, high.
type span struct{ low, high Version }

// From holds v and every later version.
func From(v Version) Range { return Range{{v, unbounded}} }

// Only holds v alone.
func Only(v Version) Range { return Range{{v, v + 1}} }

// String spells a range as a pragma would.
func (r Range) String() string {
	spelt := make([]string, len(r))
	for i, s := range r {
		switch s.high {
		case s.low + 1:
			spelt[i] = s.low.String()
		case unbounded:
			spelt[i] = ">=" + s.low.String()
		default:
			spelt[i] = ">=" + s.low.String() + " <" + s.high.String()
		}
	}
	return strings.Join(spelt, " || ")
}

// Min is the lowest version in a range that is not empty.
func (r Range) Min() Version { return r[0].low }

// Contains reports whether v is in the range.
func (r Range) Contains(v Version) bool {
	return slices.ContainsFunc(r, func(s span) bool { return s.low <= v && v < s.high })
}

// Reaches reports whether the range holds v or any later version.
func (r Range) Reaches(v Version) bool { return len(r) > 0 && r[len(r)-1].high > v }

// Intersect returns the versions that are in both ranges.
func (r Range) Intersect(other Range) Range {
	var both Range
	for len(r) > 0 && len(other) > 0 {
		if s := r[0].intersect(other[0]); s.low < s.high {
			both = append(both, s)
		}
		if r[0].high < other[0].high {
			r = r[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}

func (s span) intersect(other span) span { return span{max(s.low, other.low), min(s.high, other.high)} }

// Parse reads a range such as "^0.8.20", ">=0.6 <0.9" or "0.7.6 || 0.8.0 - 0.8.9".
func Parse(text string) (Range, error) {
	var spans []span
	for alternative := range strings.SplitSeq(text, "||") {
		s, ok := parseSpan(alternative)
		if !ok {
			return nil, fmt.Errorf("%.60q is not a version range such as ^0.8.24", text)
		}
		if s.low < s.high {
			spans = append(spans, s)
		}
	}
	return merge(spans), nil
}

// Union returns the versions that are in either range.
func (r Range) Union(other Range) Range { return merge(slices.Concat(r, other)) }

func merge(spans []span) Range {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	var r Range
	for _, s := range spans {
		if last := len(r) - 1; last >= 0 && s.low <= r[last].high {
			r[last].high = max(r[last].high, s.high)
		} else {
			r = append(r, s)
		}
	}
	return r
}

const operatorBytes = "^~<>="

func parseSpan(text string) (span, bool) {
	if from, to, isHyphenated := strings.Cut(text, " - "); isHyphenated {
		text = ">=" + from + " <=" + to
	}
	all := span{0, unbounded}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		rest := strings.TrimLeft(text, operatorBytes)
		operator := text[:len(text)-len(rest)]
		rest = strings.TrimSpace(rest)
		end := strings.IndexAny(rest, operatorBytes+" ")
		if end < 0 {
			end = len(rest)
		}
		s, ok := parseComparison(operator, rest[:end])
		if !ok {
			return span{}, false
		}
		all, text = all.intersect(s), rest[end:]
	}
	return all, true
}

func parseComparison(operator, text string) (span, bool) {
	parts, given, ok := parseParts(text)
	low := Of(parts[0], parts[1], parts[2])
	// after is the first version that differs from low within its first n parts.
	after := func(n int) Version {
		return [...]Version{unbounded, Of(parts[0]+1, 0, 0), Of(parts[0], parts[1]+1, 0), low + 1}[min(n, given)]
	}
	switch operator {
	case "", "=":
		return span{low, after(3)}, ok
	case ">=":
		return span{low, unbounded}, ok
	case ">":
		return span{after(3), unbounded}, ok
	case "<=":
		return span{0, after(3)}, ok
	case "<":
		return span{0, low}, ok
	case "~":
		return span{low, after(2)}, ok
	case "^":
		significant := 1
		for significant < 3 && parts[significant-1] == 0 {
			significant++
		}
		return span{low, after(significant)}, ok
	}
	return span{}, false
}

// parseParts reads up to three numbers, and says how many came before a wildcard or the end.
func parseParts(text string) (parts [3]int, given int, ok bool) {
	text = strings.TrimPrefix(strings.Trim(text, `"'`), "v")
	if suffix := strings.IndexAny(text, "-+"); suffix >= 0 {
		text = text[:suffix]
	}
	for part := range strings.SplitSeq(text, ".") {
		if part == "x" || part == "X" || part == "*" {
			break
		}
		n, err := strconv.Atoi(part)
		if err != nil || n >= partSize-1 || given == len(parts) {
			return parts, given, false
		}
		parts[given] = n
		given++
	}
	return parts, given, true
}
