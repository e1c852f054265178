package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// toStdout is the file name that stands for standard output.
const toStdout = "-"

// readText reads a file that a flag names. It may be a stream that the shell
// has opened, as in --snapshot <(command), but not a pipe that nobody may ever write to.
func readText(file string) (string, error) {
	if !strings.HasPrefix(file, "/dev/fd/") && !strings.HasPrefix(file, "/proc/self/fd/") && file != "/dev/stdin" {
		return workspace.ReadText(file)
	}
	data, err := os.ReadFile(file)
	return workspace.Decode(string(data)), err
}

// writeJSON writes value to the file that a --json flag names, if it names one.
func writeJSON(cmd *cobra.Command, file string, value any) error {
	if file == "" {
		return nil
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if file == toStdout {
		_, err := data.WriteTo(cmd.OutOrStdout())
		return err
	}
	return createFile(file, data.Bytes())
}

func createFile(file string, data []byte) error { return workspace.Save(file, data, 0o644) }

// replaceFile gives a file new text. If it has text to lose, that is done atomically.
func replaceFile(file, before, after string) error {
	if before == "" {
		return createFile(file, []byte(after))
	}
	folder, err := workspace.OpenTrusted(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Write(workspace.Change{Path: filepath.Base(file), Before: before, After: after})
}
