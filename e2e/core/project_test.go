//go:build e2e && unix

// Package core_test holds every command to one idea of a project: its files, its text, and what is written.
package core_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

type files = map[string]string

const (
	pragma       = "pragma solidity ^0.8.24;\n"
	banOrigin    = `{"rules": {"avoid-tx-origin": "error"}}`
	usesOrigin   = pragma + "contract B { function f() public view returns (address) { return tx.origin; } }\n"
	cleanSource  = pragma + "contract A {}\n"
	hostConfig   = `{"mcpServers": {"s": {"command": "x"}}}`
	unprivileged = 65534
)

// project is a folder that any user can reach, with room beside it.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, contents files) project {
	t.Helper()
	base := t.TempDir()
	p := project{t, filepath.Join(base, "project")}
	p.must(os.Chmod(filepath.Dir(base), 0o755), os.Chmod(base, 0o777), os.Mkdir(p.dir, 0o755))
	harness.WriteFiles(t, p.dir, contents)
	return p
}

func (p project) must(errs ...error) {
	p.Helper()
	if err := errors.Join(errs...); err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

// command is killed if it hangs.
func (p project) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
	p.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, harness.Binary(), strings.Fields(line)...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "SOLHINT_MCP_CACHE_DIR="+p.path("../cache"), "CLAUDE_PROJECT_DIR=")
	return cmd
}

// expect runs cmd, and checks its exit code and that its two streams together hold each of says.
func (p project) expect(cmd *exec.Cmd, code int, says ...string) string {
	p.Helper()
	var out bytes.Buffer
	if cmd.Stderr = &out; cmd.Stdout == nil {
		cmd.Stdout = &out
	}
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		p.Errorf("%v: want exit %d, got %v:\n%s", cmd.Args[1:], code, err, &out)
	}
	harness.Contains(p, out.String(), says...)
	return out.String()
}

// withoutPrivileges makes permissions count, even if the tests run as root.
func (p project) withoutPrivileges(cmd *exec.Cmd) *exec.Cmd {
	if os.Getuid() == 0 {
		program, err := os.ReadFile(cmd.Path) // The checkout may be closed to others.
		cmd.Path = p.path("../program")
		p.must(err, os.WriteFile(cmd.Path, program, 0o755))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: unprivileged, Gid: unprivileged}}
	}
	return cmd
}
