package server

import (
	"context"
	"crypto/sha256"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/solhint-mcp/solhint-mcp/internal/parallel"
)

// lane is the line in which a tool's calls wait for their turn. The zero lane is for
// tools that answer in milliseconds, unless their input is huge.
type lane int

const (
	// checkLane is for tools that may wait on a compiler for minutes, and must not hold up the others.
	checkLane lane = iota + 1
	// noLane is for tools that run no engine.
	noLane
)

// callsPerLane is small, because one call already uses every core, and each holds its findings in memory.
const callsPerLane = 2

// queue bounds the work in flight, however many calls a client sends.
type queue struct {
	turns  [noLane]chan struct{}
	shared *parallel.Shared[*mcp.CallToolResult]
}

func newQueue() queue {
	q := queue{shared: new(parallel.Shared[*mcp.CallToolResult])}
	for i := range q.turns {
		q.turns[i] = make(chan struct{}, callsPerLane)
	}
	return q
}

// run answers c in its turn. Identical calls share an answer, unless each has to write or to hear of its own progress.
func (q queue) run(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	if c.tool.lane == noLane {
		return c.tool.run(ctx, c)
	}
	inTurn := func(ctx context.Context) (*mcp.CallToolResult, error) {
		select {
		case q.turns[c.tool.lane] <- struct{}{}:
			defer func() { <-q.turns[c.tool.lane] }()
			return c.tool.run(ctx, c)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if c.tool.writes || c.request.Params.GetProgressToken() != nil {
		return inTurn(ctx)
	}
	arguments := sha256.Sum256(c.request.Params.Arguments)
	shared, err := q.shared.Do(ctx, c.tool.name+string(arguments[:]), inTurn)
	if err != nil {
		return nil, err
	}
	own := *shared // The SDK adds to each result that it sends.
	return &own, nil
}
