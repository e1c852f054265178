//go:build e2e && unix

package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const fixable = pragma + "contract A { uint a; }\n"

func TestAFixAsRootKeepsTheOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can write another's file")
	}
	p := newProject(t, files{"contracts/A.sol": fixable})
	p.must(os.Chown(p.path("contracts/A.sol"), unprivileged, unprivileged))
	p.expect(p.command("lint --fix"), 0, "Fixed in 1 file")
	info, err := os.Stat(p.path("contracts/A.sol"))
	p.must(err)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != unprivileged || owner.Gid != unprivileged {
		t.Errorf("the file now belongs to %d:%d", owner.Uid, owner.Gid)
	}
}

func TestOneRunFixesAChainOfImportsToItsEnd(t *testing.T) {
	chain := files{"contracts/C0.sol": pragma + "contract U {}\n"}
	for i := 1; i <= 25; i++ {
		chain[fmt.Sprintf("contracts/C%d.sol", i)] = fmt.Sprintf("%simport {U} from \"./C%d.sol\";\ncontract C%d {}\n", pragma, i-1, i)
	}
	p := newProject(t, chain)
	p.expect(p.command("lint --fix"), 0, "Fixed in 25 files")
}

// A kill leaves the folder as it is at that moment, so the test watches it throughout.
func TestAKillDuringAFixCanLeaveOneTemporaryFileAtMost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has files without a name")
	}
	many := files{}
	for i := range 200 {
		many[fmt.Sprintf("contracts/A%d.sol", i)] = fixable
	}
	p := newProject(t, many)
	done, most := make(chan struct{}), 0
	go func() {
		defer close(done)
		p.expect(p.command("lint --fix"), 0, "Fixed in 200 files")
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		// A listing is no single moment, so only the files that are still there afterwards count.
		listed, _ := filepath.Glob(p.path("contracts/.*"))
		most = max(most, len(slices.DeleteFunc(listed, func(path string) bool { _, err := os.Stat(path); return err != nil })))
	}
	if most > 1 || !strings.Contains(p.read("contracts/A199.sol"), "uint256") {
		t.Errorf("%d temporary files at once", most)
	}
}
