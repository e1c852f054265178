package launch

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/registry/pkg/model"

	"github.com/solhint-mcp/solhint-mcp/internal/proc"
	"github.com/solhint-mcp/solhint-mcp/internal/toolset"
)

// installTimeout is for a runtime that installs the server before it starts it.
const installTimeout = 5 * time.Minute

// Runtime is how a client gets a package's program going.
type Runtime struct {
	// Command is followed by the package's runtime arguments and Spec, if there is a Spec, and then by its own arguments.
	Command []string
	Spec    string
	// Env is for the runtime itself.
	Env []string
	// Dir is the working folder. By default it is an empty one.
	Dir string
}

// NPX runs a version of an npm package.
func NPX(name, version string, flags ...string) Runtime {
	return Runtime{Command: append([]string{"npx", "--yes"}, flags...), Spec: name + "@" + version}
}

// UVX runs a version of a PyPI package.
func UVX(name, version string, flags ...string) Runtime {
	return Runtime{Command: append([]string{"uvx", "--isolated", "--quiet"}, flags...), Spec: name + "@" + version}
}

// Program runs a file.
func Program(path string) Runtime { return Runtime{Command: []string{path}} }

// Trial is a start that ended in a handshake.
type Trial struct {
	// Offered is nil for a server on SSE, which is only seen to open its stream.
	Offered *toolset.Snapshot
	// NeedsOptional is set if the server only starts with variables that it calls optional.
	NeedsOptional bool
}

// Try starts a package with the answers in values, and requires a handshake.
func (r Runtime) Try(ctx context.Context, listed model.Package, values map[string]string) (Trial, error) {
	least := Of(listed, Answers{Values: values, Getenv: os.Getenv})
	offered, err := r.Start(ctx, least)
	if most := Of(listed, Answers{Values: values, Getenv: os.Getenv, Optional: true}); err != nil && !maps.Equal(most.Env, least.Env) {
		if offered, err := r.Start(ctx, most); err == nil {
			return Trial{offered, true}, nil
		}
	}
	return Trial{Offered: offered}, err
}

// Start runs the server until it has answered a handshake.
func (r Runtime) Start(ctx context.Context, l Launch) (_ *toolset.Snapshot, err error) {
	target := toolset.Target{Command: slices.Concat(r.Command, l.Args), Dir: r.Dir, Env: append(inherited(), r.Env...), Isolated: true, Timeout: toolset.DefaultTimeout}
	if r.Spec != "" {
		target.Command, target.Timeout = slices.Concat(r.Command, l.RuntimeArgs, []string{r.Spec}, l.Args), installTimeout
	}
	for name, value := range l.Env {
		target.Env = append(target.Env, name+"="+value)
	}
	if r.Dir == "" {
		if target.Dir, err = os.MkdirTemp("", "solhint-mcp-start-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(target.Dir)
	}
	if l.Transport.URL != "" {
		return overHTTP(ctx, target, l)
	}
	offered, err := toolset.List(ctx, target)
	if err == nil && offered.Noise != "" {
		return nil, fmt.Errorf("it prints %q on standard output, where only the protocol may go; log to standard error", offered.Noise)
	}
	return offered, err
}

// inherited is the part of our environment that runtimes need. The rest could hide
// that a server depends on a variable which its users are never asked for.
func inherited() []string {
	needed := regexp.MustCompile(`(?i)^(PATH(EXT)?|HOME\w*|USER\w*|LOGNAME|SHELL|TERM|TE?MP(DIR)?|LANG|LC_\w+|XDG_\w+|LD_LIBRARY_PATH|` +
		`SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|(LOCAL)?APPDATA|PROGRAM[^=]+|PROCESSOR_\w+|\w+_PROXY|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|` +
		`(NPM_CONFIG|UV|NVM|FNM|VOLTA|ASDF|MISE|PYENV)_[^=]+)=`)
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return !needed.MatchString(pair) || strings.HasPrefix(pair, "UV_PUBLISH_")
	})
}

// overHTTP starts a server that listens, and greets it there.
func overHTTP(ctx context.Context, target toolset.Target, l Launch) (*toolset.Snapshot, error) {
	transport := l.Transport
	address, err := url.Parse(strings.Replace(transport.URL, "//0.0.0.0", "//127.0.0.1", 1))
	if err != nil || address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback() || address.Port() == "" {
		return nil, fmt.Errorf("its transport's url is %q, where a package needs localhost and a port", transport.URL)
	}
	listening := func() bool {
		connection, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", address.Host)
		return err == nil && connection.Close() == nil
	}
	if listening() {
		return nil, fmt.Errorf("another program is listening on %s; end it, or choose another port under values", address.Host)
	}
	var said bytes.Buffer
	child, err := proc.Start(proc.Command{Name: target.Command[0], Args: target.Command[1:], Dir: target.Dir, Env: target.Env, Isolated: true, Stderr: &said})
	if err != nil {
		return nil, err
	}
	defer child.Kill()
	go func() { _, _ = io.Copy(io.Discard, child.Stdout) }()
	ctx, cancel := context.WithTimeoutCause(ctx, target.Timeout, fmt.Errorf("nothing answers on %s within %v", address.Host, target.Timeout))
	defer cancel()
	for !listening() {
		select {
		case <-child.Done():
			return nil, fmt.Errorf("it exited with status %d before it listened on %s: %.600s", child.Wait(), address.Host, masked(said.String(), l.Env))
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
	remote := toolset.Target{URL: address.String(), Headers: map[string]string{}}
	for _, header := range transport.Headers {
		remote.Headers[header.Name] = header.Value
	}
	if transport.Type == model.TransportTypeSSE {
		return nil, openStream(ctx, remote)
	}
	return toolset.List(ctx, remote)
}

// masked keeps a credential that came from our own environment out of what a server said.
func masked(said string, env map[string]string) string {
	for name, value := range env {
		if value != "" && value == os.Getenv(name) {
			said = strings.ReplaceAll(said, value, "***")
		}
	}
	return strings.TrimSpace(said)
}

func openStream(ctx context.Context, remote toolset.Target) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, remote.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "text/event-stream")
	for name, value := range remote.Headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return fmt.Errorf("%s answers %d, with no stream of events", remote.URL, response.StatusCode)
	}
	return nil
}
