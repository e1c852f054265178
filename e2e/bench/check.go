package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

const (
	checkFileCount = 50
	checkRounds    = 7
)

// benchCheck times check_files on a project of 50 modules that import each
// other, with one finding of each engine in every tenth.
func benchCheck(scratch string) error {
	fmt.Println("| Compiler | Engines' commands | Their bare binaries | Cold | Of commands | Of binaries | Unchanged | Of cold | One file edited |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|")
	for _, compiler := range [][2]string{{"TypeScript 7", harness.TypeScript7}, {"TypeScript 5.9", harness.TypeScript5}} {
		project := checkProject{dir: filepath.Join(scratch, compiler[1]), compiler: compiler[1]}
		if err := project.create(); err != nil {
			return err
		}
		// The sides take turns, so that a busy spell costs both.
		var rounds [checkRounds]checkTimes
		for i := range rounds {
			var err error
			if rounds[i], err = project.round(filepath.Join(scratch, fmt.Sprint("cache-", compiler[1], i)), i); err != nil {
				return err
			}
		}
		median := func(pick func(checkTimes) time.Duration) float64 {
			slices.SortFunc(rounds[:], func(a, b checkTimes) int { return cmp.Compare(pick(a), pick(b)) })
			return float64(pick(rounds[checkRounds/2]).Microseconds()) / 1000
		}
		direct := median(func(t checkTimes) time.Duration { return t.direct })
		bare := median(func(t checkTimes) time.Duration { return t.bare })
		cold := median(func(t checkTimes) time.Duration { return t.cold })
		unchanged := median(func(t checkTimes) time.Duration { return t.unchanged })
		edited := median(func(t checkTimes) time.Duration { return t.edited })
		fmt.Printf("| %s | %.0f ms | %.0f ms | %.0f ms | %.2f | %.2f | %.1f ms | %.1f%% | %.0f ms |\n",
			compiler[0], direct, bare, cold, cold/direct, cold/bare, unchanged, 100*unchanged/cold, edited)
	}
	return nil
}

type checkTimes struct{ direct, bare, cold, unchanged, edited time.Duration }

type checkProject struct {
	dir, compiler string
	files         []string
}

func (p *checkProject) create() error {
	err := errors.Join(
		harness.LinkTools(p.dir, harness.Oxlint, harness.Biome, p.compiler),
		os.Mkdir(filepath.Join(p.dir, "src"), 0o755),
		p.write("biome.json", "{}"),
		p.write("tsconfig.json", `{"compilerOptions": {"strict": true, "skipLibCheck": true, "target": "es2022", "module": "nodenext"}, "include": ["src"]}`),
	)
	for i := range checkFileCount {
		p.files = append(p.files, fmt.Sprintf("src/m%d.ts", i))
		err = errors.Join(err, p.write(p.files[i], checkModule(i)))
	}
	return err
}

func checkModule(i int) string {
	text := "export const base = 1;\n"
	if i > 0 {
		text = fmt.Sprintf("import { base as previous } from \"./m%d\";\n\nexport const base: number = previous + 1;\n", i-1)
	}
	for n := range 10 {
		text += fmt.Sprintf("\nexport function total%d(amounts: readonly number[]): number {\n  return amounts.reduce((sum, amount) => sum + amount, base);\n}\n", n)
	}
	if i%10 == 0 {
		text += "debugger;\nexport const wrong: string = base;\n"
	}
	return text
}

func (p *checkProject) write(name, text string) error {
	return os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644)
}

// round starts a server with an empty cache.
func (p *checkProject) round(cache string, number int) (times checkTimes, err error) {
	session, err := harness.Start(context.Background(), p.dir, cache)
	if err != nil {
		return times, err
	}
	defer session.Close()
	timed := func(into *time.Duration, work func() error) {
		start := time.Now()
		err = errors.Join(err, work())
		*into = time.Since(start)
	}
	check := func() error { return p.check(session) }
	timed(&times.direct, func() error { return p.runEngines(false) })
	timed(&times.bare, func() error { return p.runEngines(true) })
	timed(&times.cold, check)
	timed(&times.unchanged, check)
	err = errors.Join(err, p.write(p.files[1], checkModule(1)+fmt.Sprintf("export const edit = %d;\n", number)))
	timed(&times.edited, check)
	return times, err
}

func (p *checkProject) check(session harness.Client) error {
	result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: "check_files", Arguments: map[string]any{"files": p.files}})
	if err != nil {
		return err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	var reply struct{ TotalIssues int }
	if json.Unmarshal([]byte(text), &reply) != nil || reply.TotalIssues != 3*checkFileCount/10 {
		return fmt.Errorf("check_files answered %s", text)
	}
	return nil
}

// runEngines starts the three tools at once, by the commands that their packages
// install. If bare, it skips those that are only a launcher for a native binary.
func (p *checkProject) runEngines(bare bool) error {
	oxlint := []string{"node", harness.Peer(harness.Oxlint, "bin", "oxlint")}
	tsc := []string{"node", harness.Peer(p.compiler, "bin", "tsc")}
	biome := []string{"node", harness.Peer(harness.Biome, "bin", "biome")}
	native := func(pattern string) []string {
		matches, _ := filepath.Glob(harness.Peer(pattern))
		return []string{cmp.Or(append(matches, pattern)...)}
	}
	if bare {
		if biome = native("@biomejs/cli-*/biome*"); p.compiler == harness.TypeScript7 {
			tsc = native("@typescript/typescript-*/lib/tsc*")
		}
	}
	var running []*exec.Cmd
	for _, words := range [][]string{
		slices.Concat(oxlint, strings.Fields("--format json"), p.files),
		slices.Concat(tsc, strings.Fields("--pretty false --noEmit --project tsconfig.json")),
		slices.Concat(biome, strings.Fields("lint --reporter=json --max-diagnostics=none"), p.files),
	} {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Stdout = p.dir, new(strings.Builder)
		if err := cmd.Start(); err != nil {
			return err
		}
		running = append(running, cmd)
	}
	var failures []error
	for _, cmd := range running {
		_ = cmd.Wait() // Findings make the exit code differ by tool.
		if said := cmd.Stdout.(*strings.Builder).String(); !strings.Contains(said, "m10.ts") {
			failures = append(failures, fmt.Errorf("%s printed %q", cmd.Args[:2], said))
		}
	}
	return errors.Join(failures...)
}
