//go:build unix

package release

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyGoReleaserItselfIsBuiltWithALaterGo(t *testing.T) {
	dir := t.TempDir()
	// This Go installs a copy of itself, so one script records both commands.
	script := `#!/bin/sh
echo "$GOTOOLCHAIN $*" >> calls
[ "$1" != install ] || { /bin/mkdir -p "$GOBIN" && /bin/cp "$0" "$GOBIN/goreleaser"; }
`
	must(t, os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o755))
	for name, value := range map[string]string{"PATH": dir, "HOME": dir, "XDG_CACHE_HOME": dir, "GOTOOLCHAIN": "local"} {
		t.Setenv(name, value)
	}
	must(t, runGoReleaser(t.Context(), dir, "v1.0.0", false, io.Discard))
	want := "auto install github.com/goreleaser/goreleaser/v2@" + goreleaserVersion + "\nlocal release --clean --skip=publish\n"
	if got := readFile(t, dir, "calls"); got != want {
		t.Errorf("ran:\n%s", got)
	}
}
