package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// MaxOutput is the most that Run keeps of standard output, and of standard error.
const MaxOutput = 64 << 20

// ErrTooMuchOutput ends a program that writes more than MaxOutput.
var ErrTooMuchOutput = errors.New("wrote more than the limit of 64 MiB")

// Result is what a program left.
type Result struct {
	Stdout, Stderr []byte
	// ExitCode is -1 if a signal ended the program.
	ExitCode int
}

// Run runs a program to its end, with nothing on standard input. An exit code
// other than 0 is no error; failing to start, too much output and the end of ctx
// are. The last two kill the program's tree, and the Result holds the output so far.
func Run(ctx context.Context, command Command) (Result, error) {
	return RunWithInput(ctx, command, nil)
}

// RunWithInput is Run with input on standard input.
func RunWithInput(ctx context.Context, command Command, input []byte) (Result, error) {
	if ctx.Err() != nil {
		return Result{ExitCode: -1}, stopped(ctx, command)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout, stderr := &cappedBuffer{overflow: cancel}, &cappedBuffer{overflow: cancel}
	if command.Stderr == nil {
		command.Stderr = stderr
	} else {
		command.Stderr = io.MultiWriter(stderr, command.Stderr)
	}
	child, err := Start(command)
	if err != nil {
		return Result{ExitCode: -1}, err
	}
	defer child.Kill()
	go func() {
		_, _ = child.Stdin.Write(input) // A program is free not to read it.
		_ = child.Stdin.Close()
	}()
	finishStdout := drain(cmp.Or[io.Writer](command.Stdout, stdout), child.Stdout)
	keepAlive := context.AfterFunc(ctx, child.killTree)

	code := child.Wait()
	killed := !keepAlive()
	finishStdout()
	if killed || errors.Is(context.Cause(ctx), ErrTooMuchOutput) {
		err = stopped(ctx, command)
	}
	return Result{Stdout: stdout.data.Bytes(), Stderr: stderr.data.Bytes(), ExitCode: code}, err
}

// Output runs a program that must succeed and returns its standard output. Any
// exit code but 0 is an error that quotes the end of what the program said.
func Output(ctx context.Context, command Command) (string, error) {
	result, err := Run(ctx, command)
	if err == nil && result.ExitCode != 0 {
		said := cmp.Or(lastLines(result.Stderr), lastLines(result.Stdout), "it printed nothing")
		err = fmt.Errorf("%s exited with status %d: %s", filepath.Base(command.Name), result.ExitCode, said)
	}
	return string(result.Stdout), err
}

func stopped(ctx context.Context, command Command) error {
	return fmt.Errorf("%s was stopped: %w", filepath.Base(command.Name), context.Cause(ctx))
}

func lastLines(output []byte) string {
	const most = 2000
	output = bytes.TrimSpace(output)
	if len(output) <= most {
		return string(output)
	}
	return "..." + strings.ToValidUTF8(string(output[len(output)-most:]), "")
}

type cappedBuffer struct {
	data     bytes.Buffer
	overflow context.CancelCauseFunc
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > MaxOutput {
		b.overflow(ErrTooMuchOutput)
		return 0, ErrTooMuchOutput
	}
	return b.data.Write(p)
}
