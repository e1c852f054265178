package rules

import (
	"errors"
	"fmt"
	"maps"
	"path"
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

	exemptFiles                            []string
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

func setText(target *string, value any) error {
	text, ok := value.(string)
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
	if err != nil || count < 0 || count != float64(int32(count)) {
		return errors.New("must be a whole number, 0 or more")
	}
	*target = int(count)
	return nil
}

// SetFlag stores a decoded boolean.
func SetFlag(target *bool, value any) error {
	// protolint reads YAML 1.1, which has more words for these.
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "yes", "on":
		*target = true
	case "false", "no", "off":
		*target = false
	default:
		return errors.New("must be true or false")
	}
	return nil
}

// SetList stores a decoded list of strings.
func SetList(target *[]string, value any) error {
	items, ok := value.([]any)
	list := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		list[i], ok = items[i].(string)
	}
	if !ok {
		return errors.New("must be a list of strings")
	}
	*target = list
	return nil
}

// SetPaths stores a decoded list of paths, in the form that files are named in.
func SetPaths(target *[]string, value any) error {
	err := SetList(target, value)
	for i, name := range *target {
		(*target)[i] = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	return err
}

// setPairs stores a decoded mapping of strings, sorted so that runs agree.
func setPairs(target *[][2]string, value any) error {
	mapping, ok := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		text, isText := mapping[key].(string)
		*target, ok = append(*target, [2]string{key, text}), ok && isText
	}
	if !ok {
		return errors.New("must map strings to strings")
	}
	return nil
}
