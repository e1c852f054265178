//go:build e2e

package check_test

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func TestInitAsksOnATerminal(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.withHome(nil)
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	p.must(err)
	defer keyboard.Close()
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	p.must(err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	p.must(err)
	defer terminal.Close()

	cmd := p.command(harness.Binary(), "init", "--client", "claude-code,codex")
	cmd.Stdin, cmd.Stdout = terminal, terminal
	_, err = keyboard.WriteString("\nn\nY\n")
	p.must(err, cmd.Run())
	if entries, _ := os.ReadDir(p.dir); len(entries) != 1 || p.read(".codex/config.toml") == "" {
		t.Errorf("after no, no and yes the project holds %v", entries)
	}
}
