// Package proc runs other programs: never through a shell, with bounded output,
// and so that nothing they start outlives them.
package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// Command names a program and what it runs with.
type Command struct {
	// Name is a path, or a name to look up in PATH.
	Name string
	Args []string
	// Dir is the working directory; "" is ours.
	Dir string
	// Env holds KEY=value pairs that add to, or override, our environment.
	Env []string
	// Stdout, if set, receives what Run would keep as Result.Stdout, however much it is.
	Stdout io.Writer
	// Isolated makes Env the whole environment.
	Isolated bool
	// Stderr, if set, receives standard error as it is written.
	Stderr io.Writer
	// PrivateOutput makes Child.Stdout read the program's descriptor PrivateDescriptor,
	// and discards its standard output.
	PrivateOutput bool
}

// PrivateDescriptor is 3, or standard output on Windows, where a child inherits no others.
func PrivateDescriptor() int {
	if runtime.GOOS == "windows" {
		return 1
	}
	return 3
}

func (c Command) build() *exec.Cmd {
	cmd := exec.Command(c.Name, c.Args...)
	cmd.Dir = c.Dir
	if c.Isolated {
		cmd.Env = []string{}
	}
	cmd.Env = append(cmd.Environ(), c.Env...)
	return cmd
}

// drainTime bounds the wait for a pipe that a process outside the tree, such as
// a daemon, still holds open.
const drainTime = 5 * time.Second

// Child is a running program with everything that it has started. When the
// program ends, the rest of its tree is killed. Call Stop or Kill to release it.
type Child struct {
	Stdin io.WriteCloser
	// Stdout stays readable after the program ends, until Stop or Kill.
	Stdout io.ReadCloser

	killTree func()
	done     chan struct{}
	exitCode int
}

// Start starts a long-lived program with pipes to its standard input and output.
// If the program does not exist, the error matches exec.ErrNotFound or fs.ErrNotExist.
func Start(command Command) (*Child, error) {
	stdin, errIn := newPipe()
	stdout, errOut := newPipe()
	stderr, errErr := newPipe()
	// Our copies of the child's ends would keep the pipes from ever closing.
	defer closeAll(stdin.read, stdout.write, stderr.write)

	cmd := command.build()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin.read, stdout.write, stderr.write
	if command.PrivateOutput && PrivateDescriptor() != 1 {
		cmd.Stdout, cmd.ExtraFiles = nil, []*os.File{stdout.write}
	}
	var killTree func()
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		killTree, err = startTree(cmd)
	}
	if err != nil {
		closeAll(stdin.write, stdout.read, stderr.read)
		return nil, fmt.Errorf("start %s: %w", command.Name, err)
	}

	child := &Child{Stdin: stdin.write, Stdout: stdout.read, killTree: sync.OnceFunc(killTree), done: make(chan struct{})}
	finishStderr := drain(command.Stderr, stderr.read)
	go func() {
		_ = cmd.Wait() // The exit code says all that the error does.
		child.exitCode = cmd.ProcessState.ExitCode()
		child.killTree()
		finishStderr()
		close(child.done)
	}()
	return child, nil
}

// Done is closed once the program has ended and its standard error is delivered.
func (c *Child) Done() <-chan struct{} { return c.done }

// Wait waits for the program to end and returns its exit code, which is -1 if a signal ended it.
func (c *Child) Wait() int {
	<-c.done
	return c.exitCode
}

// Kill ends the whole tree now, waits for the program and closes the pipes.
// It may be called more than once, and from any goroutine.
func (c *Child) Kill() {
	c.killTree()
	<-c.done
	closeAll(c.Stdin, c.Stdout)
}

// Stop closes standard input, gives the program grace to end by itself, and then calls Kill.
func (c *Child) Stop(grace time.Duration) {
	_ = c.Stdin.Close()
	select {
	case <-c.done:
	case <-time.After(grace):
	}
	c.Kill()
}

// drain copies from to to in the background. The result waits for the copy to end.
func drain(to io.Writer, from io.ReadCloser) (finish func()) {
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		if to != nil {
			_, _ = io.Copy(to, from)
		}
		// Even if to has failed, the program must not block on a full pipe.
		_, _ = io.Copy(io.Discard, from)
	}()
	return func() {
		select {
		case <-copied:
		case <-time.After(drainTime):
		}
		_ = from.Close()
		<-copied
	}
}

type pipe struct{ read, write *os.File }

func newPipe() (p pipe, err error) {
	p.read, p.write, err = os.Pipe()
	return p, err
}

func closeAll(closers ...io.Closer) {
	for _, closer := range closers {
		_ = closer.Close()
	}
}
