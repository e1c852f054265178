// Command solhint-mcp is a lint server for coding agents and a release toolkit
// for MCP servers.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/solhint-mcp/solhint-mcp/internal/cli"
)

func main() {
	setPace(os.Args[1:])
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
