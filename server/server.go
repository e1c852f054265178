// Package server offers the engines as MCP tools over stdio. It holds no lint
// logic. It serves this program only: its options are internal types.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/agentconfig"
	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
	"github.com/solhint-mcp/solhint-mcp/internal/check"
	"github.com/solhint-mcp/solhint-mcp/internal/solidity"
	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Options configure a server.
type Options struct {
	Version string
	// Root is the project. If it is nil, RootErr says why, and every tool that
	// touches files answers with that.
	Root    *workspace.Root
	RootErr error
	// Groups limits the tools to these groups. Empty means all.
	Groups []string
	// Solidity serves the solidity group, with or without a root.
	Solidity *solidity.Engine
	// AgentConfig serves the config group.
	AgentConfig *agentconfig.Engine
	// Checker is set if Root is.
	Checker *check.Checker
}

// group is a set of tools that --tools turns on or off together.
type group struct {
	name string
	// advice is the group's sentence in the server's instructions.
	advice string
	tools  func(*server) []tool
}

var groups = []group{solidityGroup, protoGroup, checkGroup, configGroup}

// Groups names the groups of tools.
func Groups() []string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.name
	}
	return names
}

type server struct {
	Options
	pages pager
	// advisedBundled is set once a reply has mentioned --bundled-solhint.
	advisedBundled atomic.Bool
}

// Serve answers MCP requests from in on out, until in ends or ctx is done.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	for _, name := range options.Groups {
		if !slices.Contains(Groups(), name) {
			return fmt.Errorf("there is no tool group %q; choose from %s", name, strings.Join(Groups(), ", "))
		}
	}
	s := &server{Options: options}
	var tools []tool
	var advice []string
	for _, group := range groups {
		if len(options.Groups) == 0 || slices.Contains(options.Groups, group.name) {
			tools = append(tools, group.tools(s)...)
			advice = append(advice, group.advice)
		}
	}
	return serveTools(ctx, in, out, options.Version, strings.Join(advice, " "), tools)
}

func serveTools(ctx context.Context, in io.Reader, out io.Writer, version, instructions string, tools []tool) error {
	protocol := mcp.NewServer(&mcp.Implementation{Name: buildinfo.Name, Version: version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range tools {
		protocol.AddTool(tool.definition(), tool.handle)
	}
	err := protocol.Run(ctx, newStdio(ctx, in, out))
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
