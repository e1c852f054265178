package workspace

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode turns the bytes of a file into text. It drops a byte order mark,
// decodes the UTF-16 that Windows PowerShell saves, and ends lines with LF.
func Decode(data string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data) // The decoders replace what is invalid.
	return lineEnds.Replace(text)
}

// ReadText reads and decodes a file that is never written back, such as a config.
func (s *Snapshot) ReadText(path string) (string, error) {
	data, err := s.ReadFile(path)
	return Decode(data), err
}

// ReadText is Snapshot.ReadText for a file anywhere on disk.
func ReadText(path string) (string, error) {
	data, err := ReadFile(path)
	return Decode(data), err
}
