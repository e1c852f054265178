package release

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/proc"
)

const goreleaserVersion = "v2.17.0"

// runGoReleaser builds and archives, and publishes nothing.
func runGoReleaser(ctx context.Context, dir, tag string, snapshot bool, log io.Writer) error {
	// Naming the tag settles which one is meant when a commit has several.
	command := proc.Command{Name: "goreleaser", Dir: dir, Env: []string{"GORELEASER_CURRENT_TAG=" + tag}, Stderr: log}
	if _, err := exec.LookPath(command.Name); err != nil {
		fmt.Fprintf(log, "GoReleaser is not in PATH, so Go builds %s of it. The first time, that takes some minutes.\n", goreleaserVersion)
		if command.Name, err = installGoReleaser(ctx, dir, log); err != nil {
			return err
		}
	}
	command.Args = []string{"release", "--clean", "--skip=publish"}
	if snapshot {
		command.Args = append(command.Args, "--snapshot")
	}
	result, err := proc.Run(ctx, command)
	if err == nil && result.ExitCode != 0 {
		return fmt.Errorf("GoReleaser failed with status %d; its reason is above", result.ExitCode)
	}
	return err
}

// installGoReleaser builds the pinned version into the user's cache. It may need a later
// Go than the project's, and under `go run` it would build the project with that Go too.
func installGoReleaser(ctx context.Context, dir string, log io.Writer) (program string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(cache, buildinfo.Name, "goreleaser-"+goreleaserVersion)
	result, err := proc.Run(ctx, proc.Command{
		Name: "go", Args: []string{"install", "github.com/goreleaser/goreleaser/v2@" + goreleaserVersion},
		Dir: dir, Env: []string{"GOBIN=" + bin, "GOTOOLCHAIN=auto"}, Stderr: log,
	})
	if err != nil {
		return "", err
	}
	if result.ExitCode != 0 {
		return "", errors.New("GoReleaser could not be built, for the reason above; install it in PATH")
	}
	return exec.LookPath(filepath.Join(bin, "goreleaser")) // On Windows this adds .exe.
}

// output is what GoReleaser says that it left in dist/.
type output struct {
	Tag, Version, Commit string
	artifacts            []artifact
}

type artifact struct {
	Name, Path, GOOS, GOARCH, Target string
	Type                             string `json:"type"`
	InternalType                     int    `json:"internal_type"`
	Extra                            struct {
		Binary   string
		Binaries []string
	}
}

// uploadableBinary is GoReleaser's number for a program that is released bare,
// in place of an archive. By name, its type is the same as that of any build.
const uploadableBinary = 2

func readOutput(dir string) (*output, error) {
	out := new(output)
	for name, into := range map[string]any{"metadata.json": out, "artifacts.json": &out.artifacts} {
		text, err := os.ReadFile(filepath.Join(dir, distFolder, name))
		if err == nil {
			err = json.Unmarshal(text, into)
		}
		if err != nil {
			return nil, fmt.Errorf("dist/ is not the output of GoReleaser (%w); run `goreleaser release --clean --skip=publish`, with its default dist folder", err)
		}
	}
	for i, a := range out.artifacts {
		if !filepath.IsAbs(a.Path) {
			out.artifacts[i].Path = filepath.Join(dir, a.Path)
		}
	}
	// GoReleaser lists them as they finish.
	slices.SortFunc(out.artifacts, func(a, b artifact) int {
		return cmp.Or(cmp.Compare(a.GOOS, b.GOOS), cmp.Compare(a.GOARCH, b.GOARCH), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Name, b.Name))
	})
	return out, nil
}

func (a artifact) program() string {
	return strings.TrimSuffix(filepath.Base(cmp.Or(a.Extra.Binary, a.Name)), ".exe")
}

func (a artifact) isAsset() bool {
	uploaded := []string{"Archive", "Checksum", "Signature", "Certificate", "SBOM", "Linux Package", "Source", "File"}
	return slices.Contains(uploaded, a.Type) || a.InternalType == uploadableBinary
}

// binaries returns one build per platform of the server's program. Among
// several programs, that is the one called command.
func (o *output) binaries(command string) ([]artifact, error) {
	var binaries []artifact
	var programs []string
	for _, a := range o.artifacts {
		if a.Type == "Binary" && !a.isAsset() && a.GOARCH != "all" {
			binaries, programs = append(binaries, a), append(programs, a.program())
		}
	}
	slices.Sort(programs)
	switch programs = slices.Compact(programs); {
	case len(programs) == 0:
		return nil, errors.New("GoReleaser built no program for a single platform; see builds in .goreleaser.yaml")
	case len(programs) > 1 && !slices.Contains(programs, command):
		return nil, fmt.Errorf(`GoReleaser built %s; name the server among them as the key of "bin" in package.json`, strings.Join(programs, " and "))
	case len(programs) > 1:
		binaries = slices.DeleteFunc(binaries, func(a artifact) bool { return a.program() != command })
	}
	// Of several levels of one CPU the lowest sorts first, and runs everywhere.
	return slices.CompactFunc(binaries, func(a, b artifact) bool { return a.GOOS == b.GOOS && a.GOARCH == b.GOARCH }), nil
}

// archiveOf finds the archive that holds a binary.
func (o *output) archiveOf(binary artifact) (artifact, bool) {
	for _, a := range o.artifacts {
		if a.Type == "Archive" && a.Target == binary.Target && slices.Contains(a.Extra.Binaries, binary.Name) {
			return a, true
		}
	}
	return artifact{}, false
}
