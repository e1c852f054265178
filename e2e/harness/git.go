package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Git runs git in dir, with none of the user's settings, and returns what it printed.
func Git(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), err
}

// Commit commits all that dir holds, and first makes it a repository if it is none.
func Commit(dir string) error {
	for _, args := range [][]string{{"init", "--initial-branch=main"}, {"add", "--all"}, {"commit", "--allow-empty", "--message=change"}} {
		if _, err := Git(dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// EditEvent is what Claude Code sends after an edit to a file of the project in dir.
func EditEvent(dir, file string) string {
	event, _ := json.Marshal(map[string]any{ // Plain data always encodes.
		"hook_event_name": "PostToolUse", "cwd": dir, "tool_name": "Edit", "tool_input": map[string]string{"file_path": filepath.Join(dir, file)},
	})
	return string(event)
}
