package rules

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Settings holds the options of all rules. The zero value is the defaults.
// Once a file has been checked with it, it must not be changed or copied.
type Settings struct {
	zeroSuffix, serviceSuffix, rpcConvention, syntaxVersion, quote string

	indentUnit, newline string
	keepOnOneLine       bool

	maxChars, tabChars int

	exemptFiles                            Paths
	fieldPrepositions, messagePrepositions prepositions
	plurals                                plurals
	// golangStyle holds the ids of the rules that want a comment to open with the name.
	golangStyle []string
}

// Option is a key under a rule in the config.
type Option struct {
	Name string
	doc  string
	// Set stores a value as YAML, JSON or TOML decodes it. Its error completes "The option ...".
	Set func(s *Settings, value any) error
}

// textOf takes a number or a boolean for its spelling, and null for nothing.
func textOf(value any) (text string, ok bool) {
	switch value.(type) {
	case nil:
		return "", true
	case []any, map[string]any:
		return "", false
	}
	return fmt.Sprint(value), true
}

func setText(target *string, value any) error {
	text, ok := textOf(value)
	if !ok {
		return errors.New("must be a string")
	}
	*target = text
	return nil
}

// setChoice takes numbers for their digits, as in `style: 4`. An empty string keeps the default.
func setChoice(target *string, value any, choices ...string) error {
	text := fmt.Sprint(value)
	if text != "" && !slices.Contains(choices, text) {
		return fmt.Errorf("must be one of %q", choices)
	}
	*target = text
	return nil
}

func setCount(target *int, value any) error {
	count, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if whole, wholeErr := strconv.ParseInt(fmt.Sprint(value), 0, 64); wholeErr == nil { // As in 0x50 and 1_000.
		count, err = float64(whole), nil
	}
	if err != nil || count < 0 || math.IsNaN(count) {
		return errors.New("must be a number, 0 or more")
	}
	*target = int(min(count, math.MaxInt32))
	return nil
}

// SetFlag stores a decoded boolean.
func SetFlag(target *bool, value any) error {
	// protolint reads YAML 1.1, which has more words for these.
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "yes", "y", "on":
		*target = true
	case "false", "no", "n", "off":
		*target = false
	default:
		return errors.New("must be true or false")
	}
	return nil
}

// SetList stores a decoded list of strings, less its blank entries.
func SetList(target *[]string, value any) error {
	items, ok := value.([]any)
	list := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		list[i], ok = textOf(items[i])
	}
	if !ok {
		return errors.New("must be a list of strings")
	}
	*target = slices.DeleteFunc(list, func(text string) bool { return text == "" })
	return nil
}

// setPairs stores a decoded mapping of strings, sorted so that runs agree.
func setPairs(target *[][2]string, value any) error {
	mapping, ok := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		text, isText := textOf(mapping[key])
		*target, ok = append(*target, [2]string{key, text}), ok && isText
	}
	if !ok {
		return errors.New("must map strings to strings")
	}
	return nil
}
