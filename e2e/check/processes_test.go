//go:build e2e && unix

package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/e2e/harness"
)

func (p *project) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("%s did not happen", what)
		}
	}
}

// newHangingProject has an Oxlint that starts a child and never ends. The result returns the ids of both, once they run.
func newHangingProject(t *testing.T) (*project, func() []string) {
	p := newProject(t, files{"tsconfig.json": tsconfig("", ""), "a.ts": `export const n: number = "";`}, harness.TypeScript7)
	file := filepath.Join(t.TempDir(), "pids")
	p.spyOnOxlint(`const child = require("child_process").spawn("sleep", ["600"], { stdio: "inherit" });
		fs.writeFileSync(` + toJSON(file) + `, process.pid + " " + child.pid);
		Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`)
	return p, func() []string {
		pids, _ := os.ReadFile(file)
		return strings.Fields(string(pids))
	}
}

func (p *project) expectEnded(pids []string) {
	p.Helper()
	for _, pid := range pids {
		p.eventually("the end of process "+pid, func() bool {
			// Where nothing reaps orphans, they stay as zombies.
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			id, _ := strconv.Atoi(pid)
			return syscall.Kill(id, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestATimeoutCostsOneEngine(t *testing.T) {
	t.Parallel()
	p, pids := newHangingProject(t)
	// On a busy machine, Node may not even start within the first deadline.
	for ms := 1000; len(pids()) < 2; ms *= 3 {
		p.write(files{"solhint-mcp.config.json": fmt.Sprintf(`{"timeoutsMs": {"oxlint": %d}}`, ms)})
		reply := p.check()
		if oxlint := reply.Engines["oxlint"]; reply.TotalIssues != 1 || oxlint.Status != "error" || !strings.Contains(oxlint.Message, "timeoutsMs.oxlint") {
			t.Fatal(toJSON(reply))
		}
	}
	p.expectEnded(pids())
}

func TestProgressComesUntilACancellationKillsTheTree(t *testing.T) {
	t.Parallel()
	p, pids := newHangingProject(t)
	var mu sync.Mutex
	var last float64
	waiting := 0
	p.serve(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
		mu.Lock()
		defer mu.Unlock()
		if note.Params.Progress <= last && last > 0 || note.Params.Progress > note.Params.Total {
			t.Errorf("%+v follows %v", note.Params, last)
		}
		if last = note.Params.Progress; note.Params.Message == "Running oxlint" {
			waiting++
		}
	}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, _ = p.session.CallTool(ctx, &mcp.CallToolParams{Name: "check_project", Meta: mcp.Meta{"progressToken": "t"}})
	}()
	p.eventually("a heartbeat", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return waiting >= 2 && len(pids()) == 2
	})
	cancel()
	p.expectEnded(pids())
	p.write(files{"solhint-mcp.config.json": `{"engines": {"oxlint": false}}`})
	p.expect(nil, "a.ts TS2322")
}

// cacheWriter returns the process that holds SQLite's write lock, which is a lock on byte 120 of the WAL index.
func (p *project) cacheWriter() int {
	index, err := os.Open(filepath.Join(p.cache, "cache-v1.sqlite-shm"))
	if err != nil {
		return 0
	}
	defer index.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: 120, Len: 1}
	if syscall.FcntlFlock(index.Fd(), syscall.F_GETLK, &lock) != nil || lock.Type == syscall.F_UNLCK {
		return 0
	}
	return int(lock.Pid)
}

// killInWrite freezes whichever of the processes has begun to fill the log, and kills it if it is still in that transaction.
func (p *project) killInWrite(processes map[int]*exec.Cmd, over <-chan struct{}) (victim int) {
	logSize := func() int64 {
		info, err := os.Stat(filepath.Join(p.cache, "cache-v1.sqlite-wal"))
		if err != nil {
			return 0
		}
		return info.Size()
	}
	for {
		select {
		case <-over:
			return 0
		case <-time.After(100 * time.Microsecond):
		}
		before, writer := logSize(), p.cacheWriter()
		for processes[writer] != nil && p.cacheWriter() == writer {
			if logSize() == before {
				continue
			}
			process := processes[writer].Process
			_ = process.Signal(syscall.SIGSTOP)
			if time.Sleep(50 * time.Millisecond); p.cacheWriter() == writer {
				p.must(process.Kill())
				return writer
			}
			_ = process.Signal(syscall.SIGCONT)
		}
	}
}

func TestFourProcessesAndAKillInMidWrite(t *testing.T) {
	contents := files{"tsconfig.json": tsconfig("", "")}
	// So many findings that a write spills into the log long before it commits.
	for i := range 100 {
		contents[fmt.Sprintf("src/f%d.ts", i)] = `export const n: number = "";` + strings.Repeat("\ndebugger;", 300)
	}
	p := newProject(t, contents, harness.Oxlint, harness.TypeScript7)
	want := verdict(p.fresh())

	// round runs four checks at once. All that end by themselves must be right.
	round := func(kill bool) (victim int) {
		processes := map[int]*exec.Cmd{}
		var running sync.WaitGroup
		for range 4 {
			var stdout, stderr strings.Builder
			cmd := p.command(harness.Binary(), "check", "--format", "json")
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			p.must(cmd.Start())
			processes[cmd.Process.Pid] = cmd
			running.Go(func() {
				var reply response
				if _ = cmd.Wait(); cmd.ProcessState.Exited() && (json.Unmarshal([]byte(stdout.String()), &reply) != nil || verdict(reply) != want || stderr.Len() > 0) {
					t.Errorf("got %s and %q, want %s", verdict(reply), &stderr, want)
				}
			})
		}
		over := make(chan struct{})
		go func() {
			running.Wait()
			close(over)
		}()
		if kill {
			victim = p.killInWrite(processes, over)
		}
		<-over
		return victim
	}
	for tries := 1; round(true) == 0; tries++ {
		if p.cache = t.TempDir(); tries == 10 {
			t.Fatal("no process was caught writing")
		}
	}
	round(false)
	if rate := p.hitRate(); rate < 50 {
		t.Errorf("the hit rate is %v, want all of the last four checks of seven", rate)
	}
}
