//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives file the owner and the group of from, as far as this user may.
func copyOwner(file *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid)) // Only root gives files away, but a member may keep the group.
	}
}
