// Package jsonc reads JSON as config files hold it: with comments, trailing commas and a byte order mark.
package jsonc

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tailscale/hujson"
)

// Unmarshal decodes text into value. A text with no JSON in it leaves value as it is.
func Unmarshal(text string, value any) error {
	text = strings.TrimPrefix(text, "\ufeff") + "\n" // A comment may end the file.
	data, err := hujson.Standardize([]byte(text))
	if err == nil {
		return json.Unmarshal(data, value)
	}
	if _, notBlank := hujson.Parse([]byte(text + "null")); notBlank == nil {
		return nil
	}
	return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
}
