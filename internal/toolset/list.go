package toolset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
)

// DefaultTimeout is the time that a server gets to start and list its tools.
const DefaultTimeout = 30 * time.Second

const (
	legacyRevision = "2025-11-25"
	modernRevision = "2026-07-28"

	maxMessageSize = 16 << 20
	maxListSize    = 64 << 20
)

// Target says how to reach a server: by Command over stdio, or at URL over Streamable HTTP.
type Target struct {
	Command []string
	Dir     string
	// Env holds NAME=value pairs that are added to this process's environment.
	Env []string
	// Isolated makes Env the whole environment.
	Isolated bool

	URL     string
	Headers map[string]string

	// Timeout covers the whole exchange. Zero means DefaultTimeout.
	Timeout time.Duration
}

// connection carries messages to one server.
type connection interface {
	Read(context.Context) (jsonrpc.Message, error)
	Write(context.Context, jsonrpc.Message) error
	// agreed is told the revision that the handshake settled on.
	agreed(revision string)
	// end releases the server. It returns the stray output seen, and failure
	// with whatever the transport knows of its cause.
	end(failure error) (noise string, err error)
}

// List connects to a server and reads its identity and every page of its tools.
// A server that it started has ended, with its children, when it returns.
func List(ctx context.Context, target Target) (*Snapshot, error) {
	timeout := cmp.Or(target.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %v", timeout))
	defer cancel()

	// The handshake goes first: some older servers ignore or die on any other
	// opening, whereas one that has dropped it says so.
	snapshot, err := attempt(ctx, target, (*client).initialize)
	if errors.As(err, new(handshakeRefused)) {
		if snapshot, retryErr := attempt(ctx, target, (*client).discover); retryErr == nil {
			return snapshot, nil
		}
	}
	if err != nil {
		return nil, target.withoutSecrets(err)
	}
	return snapshot, nil
}

// handshakeRefused marks a failure after which a later revision is worth a try.
type handshakeRefused struct{ error }

func (e handshakeRefused) Unwrap() error { return e.error }

// opening is one era's way to begin.
type opening func(*client, context.Context) (greeting, Protocol, error)

func attempt(ctx context.Context, target Target, greet opening) (*Snapshot, error) {
	dial := dialCommand
	if target.URL != "" {
		dial = dialURL
	}
	conn, err := dial(ctx, target)
	if err != nil {
		return nil, err
	}
	snapshot, err := (&client{conn: conn}).snapshot(ctx, greet)
	noise, err := conn.end(err)
	if err != nil {
		return nil, err
	}
	snapshot.Noise = noise
	return snapshot, nil
}

// client asks its few questions itself. The SDK's client fills in hints that a
// server left out and drops tools that it dislikes, and a pin must record what was sent.
type client struct {
	conn     connection
	requests int
	received int
	// meta goes with every request in revisions that have no handshake.
	meta Object
}

// greeting is the reply to initialize or server/discover.
type greeting struct {
	ProtocolVersion string
	ServerInfo      Identity
	Instructions    *string
	Capabilities    struct{ Tools json.RawMessage }
	Meta            struct {
		ServerInfo Identity `json:"io.modelcontextprotocol/serverInfo"`
	} `json:"_meta"`
}

func (c *client) snapshot(ctx context.Context, greet opening) (*Snapshot, error) {
	hello, protocol, err := greet(c, ctx)
	if err != nil {
		return nil, err
	}
	tools, err := c.listTools(ctx)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound && hello.Capabilities.Tools == nil {
		tools, err = []Tool{}, nil // It serves only prompts or resources.
	}
	if err != nil {
		return nil, err
	}
	return &Snapshot{
		Server: cmp.Or(hello.ServerInfo, hello.Meta.ServerInfo), Protocol: protocol,
		Instructions: hello.Instructions, Tools: tools,
	}, nil
}

func (c *client) initialize(ctx context.Context) (hello greeting, _ Protocol, err error) {
	params := Object{"protocolVersion": legacyRevision, "capabilities": Object{}, "clientInfo": Identity{buildinfo.Name, buildinfo.Version}}
	if err = c.call(ctx, "initialize", params, &hello); err == nil {
		c.conn.agreed(hello.ProtocolVersion)
		err = during(ctx, "initialize", c.conn.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized"}))
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, errHungUp) {
		err = handshakeRefused{err}
	}
	return hello, Protocol{hello.ProtocolVersion, "legacy"}, err
}

func (c *client) discover(ctx context.Context) (hello greeting, _ Protocol, err error) {
	c.meta = Object{
		mcp.MetaKeyProtocolVersion: modernRevision, mcp.MetaKeyClientCapabilities: Object{},
		mcp.MetaKeyClientInfo: Identity{buildinfo.Name, buildinfo.Version},
	}
	err = c.call(ctx, "server/discover", Object{}, &hello)
	return hello, Protocol{modernRevision, "modern"}, err
}

func (c *client) listTools(ctx context.Context) ([]Tool, error) {
	tools := []Tool{}
	seen := map[string]bool{}
	for params := (Object{}); ; {
		var page struct {
			Tools      []Tool
			NextCursor *string
		}
		if err := c.call(ctx, "tools/list", params, &page); err != nil {
			return nil, err
		}
		tools = append(tools, page.Tools...)
		// Since 2026-07-28 an empty cursor is a cursor. Older servers send one at the end.
		isLast := page.NextCursor == nil || *page.NextCursor == "" && c.meta == nil
		switch {
		case page.Tools == nil && isLast && len(seen) == 0:
			return nil, errors.New(`tools/list: the reply has no "tools" array`)
		case isLast:
			return tools, sortTools(tools)
		case seen[*page.NextCursor]:
			return nil, errors.New("tools/list: the server gave the same cursor twice, so its list never ends")
		case c.received > maxListSize:
			return nil, errors.New("tools/list: the list is larger than the limit of 64 MiB")
		}
		seen[*page.NextCursor] = true
		params = Object{"cursor": *page.NextCursor}
	}
}

// sortTools sorts by name, and refuses a list in which names do not identify tools.
func sortTools(tools []Tool) error {
	slices.SortFunc(tools, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	for i, tool := range tools {
		if tool.Name == "" {
			return errors.New("the list has a tool without a name")
		}
		if i > 0 && tools[i-1].Name == tool.Name {
			return fmt.Errorf("the list has two tools named %q", tool.Name)
		}
	}
	return nil
}

func (c *client) call(ctx context.Context, method string, params Object, result any) error {
	if c.meta != nil {
		params["_meta"] = c.meta
	}
	c.requests++
	id, _ := jsonrpc.MakeID(float64(c.requests)) // Any number is an id.
	encoded, _ := json.Marshal(params)           // It holds only strings and objects.
	err := c.conn.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: encoded})
	if err == nil {
		err = c.await(ctx, id, result)
	}
	return during(ctx, method, err)
}

// await reads up to the reply to id, answering the server's own requests on the way.
func (c *client) await(ctx context.Context, id jsonrpc.ID, result any) error {
	for {
		message, err := c.conn.Read(ctx)
		if err != nil {
			return err
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			if message.IsCall() {
				if err := c.conn.Write(ctx, answer(message)); err != nil {
					return err
				}
			}
		case *jsonrpc.Response:
			if message.ID != id {
				continue
			}
			if message.Error != nil {
				return fmt.Errorf("the server refused: %w", message.Error)
			}
			c.received += len(message.Result)
			if err := decode(message.Result, result); err != nil {
				return fmt.Errorf("the reply is malformed: %w", explainJSON(err))
			}
			return nil
		}
	}
}

func answer(request *jsonrpc.Request) *jsonrpc.Response {
	if request.Method == "ping" {
		return &jsonrpc.Response{ID: request.ID, Result: json.RawMessage("{}")}
	}
	return &jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this client only lists tools"}}
}

// during names the step that failed. Past the deadline, every error is its consequence.
func during(ctx context.Context, method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", method, cmp.Or(context.Cause(ctx), err))
}

// explainJSON words a type mismatch without Go's names for things.
func explainJSON(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(mismatch.Field), "it"), mismatch.Value)
	}
	return err
}
