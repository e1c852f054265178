package toolset

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
)

const (
	// exitGrace is the time that a server gets to end by itself once its input is closed.
	exitGrace = 2 * time.Second
	// quotedSize bounds what an error quotes of a server's output.
	quotedSize = 600
)

var errHungUp = errors.New("the server hung up")

// stdioConnection is a server that runs as our child.
type stdioConnection struct {
	child  *proc.Child
	lines  *bufio.Scanner
	stderr tail
	noise  string
	// disarm stops the deadline from killing the child, which is what ends a blocked read or write.
	disarm func() bool
}

func dialCommand(ctx context.Context, target Target) (connection, error) {
	if len(target.Command) == 0 {
		return nil, errors.New("there is no command or URL for the server")
	}
	c := &stdioConnection{}
	child, err := proc.Start(proc.Command{Name: target.Command[0], Args: target.Command[1:], Dir: target.Dir, Env: target.Env, Isolated: target.Isolated, Stderr: &c.stderr})
	if err != nil {
		return nil, err
	}
	c.child, c.lines, c.disarm = child, bufio.NewScanner(child.Stdout), context.AfterFunc(ctx, child.Kill)
	c.lines.Buffer(nil, maxMessageSize)
	return c, nil
}

func (c *stdioConnection) Read(context.Context) (jsonrpc.Message, error) {
	for c.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(c.lines.Bytes(), []byte("\ufeff")))
		if message, err := jsonrpc.DecodeMessage(bytes.Clone(line)); err == nil {
			return message, nil
		}
		c.noise = cmp.Or(c.noise, strings.ToValidUTF8(string(line[:min(len(line), quotedSize)]), ""))
	}
	if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return nil, errors.New("the server sent a message larger than the limit of 16 MiB")
	}
	return nil, errHungUp
}

func (c *stdioConnection) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		// If the server has gone, the next read says so, after collecting its last words.
		_, _ = c.child.Stdin.Write(append(data, '\n'))
	}
	return err
}

func (c *stdioConnection) agreed(string) {}

func (c *stdioConnection) end(failure error) (string, error) {
	c.child.Stop(exitGrace)
	c.disarm()
	if failure == nil {
		return c.noise, nil
	}
	if code := c.child.Wait(); errors.Is(failure, errHungUp) && code >= 0 {
		failure = fmt.Errorf("%w and exited with status %d", failure, code)
	}
	if c.noise != "" {
		failure = fmt.Errorf("%w; it printed %q, which is not MCP", failure, c.noise)
	}
	if said := c.stderr.String(); said != "" {
		failure = fmt.Errorf("%w; its standard error ends: %s", failure, said)
	}
	return c.noise, failure
}

// tail keeps the end of what is written to it.
type tail struct {
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if over := len(t.data) - quotedSize; over > 0 {
		t.data, t.cut = t.data[over:], true
	}
	return len(p), nil
}

// String is the text on one line. A word that was cut is left out: half a secret cannot be masked.
func (t *tail) String() string {
	words := strings.Fields(strings.ToValidUTF8(string(t.data), ""))
	if t.cut && len(words) > 0 {
		words[0] = "…"
	}
	return strings.Join(words, " ")
}
