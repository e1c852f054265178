package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// The test binary doubles as the programs under test.
func TestMain(m *testing.M) {
	switch role := os.Getenv("PROC_TEST_ROLE"); role {
	case "":
		os.Exit(m.Run())
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
		fmt.Fprint(os.Stderr, strings.Join(os.Args[1:], "|"))
		os.Exit(3)
	case "flood":
		for chunk := make([]byte, 1<<20); ; {
			_, _ = os.Stdout.Write(chunk)
		}
	case "parent", "deserter":
		grandchild := self("grandchild", os.Args[1]).build()
		grandchild.Stderr = os.Stderr
		connected, _ := grandchild.StdoutPipe()
		_ = grandchild.Start()
		_, _ = connected.Read(make([]byte, 1))
		if role == "parent" {
			time.Sleep(time.Hour)
		}
	case "grandchild":
		conn, _ := net.Dial("tcp", os.Args[1])
		fmt.Println()
		_, _ = io.Copy(io.Discard, conn)
	}
}

func self(role string, args ...string) Command {
	return Command{Name: os.Args[0], Args: args, Env: []string{"PROC_TEST_ROLE=" + role}}
}

// watchGrandchild returns an address that a grandchild stays connected to while it lives.
func watchGrandchild(t *testing.T, onConnect func()) (address string, requireDead func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	dead := make(chan struct{})
	go func() {
		if conn, err := listener.Accept(); err == nil {
			onConnect()
			_, _ = io.Copy(io.Discard, conn)
			close(dead)
		}
	}()
	return listener.Addr().String(), func() {
		select {
		case <-dead:
		case <-time.After(time.Minute):
			t.Fatal("the grandchild is still alive")
		}
	}
}

func TestRunPassesTextUntouched(t *testing.T) {
	var live strings.Builder
	command := self("echo", "a b", "$HOME;*", `"`)
	command.Stderr = &live
	got, err := RunWithInput(t.Context(), command, []byte("héllo"))
	const args = `a b|$HOME;*|"`
	if err != nil || string(got.Stdout) != "héllo" || string(got.Stderr) != args || live.String() != args || got.ExitCode != 3 {
		t.Fatalf("got %q, %q, %d, %v", got.Stdout, got.Stderr, got.ExitCode, err)
	}
}

func TestOutputQuotesAFailure(t *testing.T) {
	_, err := Output(t.Context(), self("echo", "no such thing"))
	if err == nil || !strings.HasSuffix(err.Error(), "status 3: no such thing") {
		t.Fatal(err)
	}
}

func TestMissingProgram(t *testing.T) {
	if _, err := Run(t.Context(), Command{Name: "no-such-program-anywhere"}); !errors.Is(err, exec.ErrNotFound) {
		t.Fatal(err)
	}
}

func TestOutputIsCapped(t *testing.T) {
	got, err := Run(t.Context(), self("flood"))
	if !errors.Is(err, ErrTooMuchOutput) || len(got.Stdout) > MaxOutput {
		t.Fatalf("kept %d bytes: %v", len(got.Stdout), err)
	}
}

func TestCancelKillsTheTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address, requireDead := watchGrandchild(t, cancel)
	if _, err := Run(ctx, self("parent", address)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	requireDead()
}

func TestExitKillsWhatIsLeft(t *testing.T) {
	address, requireDead := watchGrandchild(t, func() {})
	if got, err := Run(t.Context(), self("deserter", address)); err != nil || got.ExitCode != 0 {
		t.Fatal(got.ExitCode, err)
	}
	requireDead()
}

func TestChildTalksAndStops(t *testing.T) {
	child, err := Start(self("echo"))
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(child.Stdin, "ping")
	if line, err := bufio.NewReader(child.Stdout).ReadString('\n'); line != "ping\n" {
		t.Fatal(line, err)
	}
	child.Stop(time.Minute)
	if code := child.Wait(); code != 3 {
		t.Fatalf("exit code %d: it did not end by itself", code)
	}
	child.Kill()
}

func TestStopKillsAChildThatIgnoresEOF(t *testing.T) {
	connected := make(chan struct{})
	address, requireDead := watchGrandchild(t, func() { close(connected) })
	child, err := Start(self("parent", address))
	if err != nil {
		t.Fatal(err)
	}
	<-connected
	child.Stop(time.Millisecond)
	requireDead()
}
