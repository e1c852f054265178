package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Setting works out the change that sets one value in a JSON file, and leaves every other byte as it is.
func Setting(file string, keys []string, value any) (Change, error) {
	text, err := workspace.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	change := Change{Path: file, Before: text, exists: err == nil}
	if strings.Contains(text, "\x00") {
		return Change{}, errors.New(file + " is not saved as UTF-8")
	}
	body := strings.TrimPrefix(text, "\ufeff")
	after, err := setJSON(withObject(body), keys, value)
	if err != nil {
		return Change{}, fmt.Errorf("%s: %w", file, err)
	}
	change.After = text[:len(text)-len(body)] + after
	return change, nil
}
