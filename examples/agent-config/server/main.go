// Command server is the example's MCP server: a stock count in memory.
package main

import (
	"context"
	"log"
	"maps"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type item struct {
	Name string `json:"name"`
}

type counts struct {
	Stock map[string]int `json:"stock"`
}

var (
	mu    sync.Mutex
	stock = map[string]int{"bolt": 40, "washer": 2}
)

// after makes a handler that applies change to the stock and replies with the result.
func after[In any](change func(In)) mcp.ToolHandlerFor[In, counts] {
	return func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, counts, error) {
		mu.Lock()
		defer mu.Unlock()
		change(in)
		return nil, counts{maps.Clone(stock)}, nil
	}
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "stock", Version: "2.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "list_items", Description: "Count every item.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		after(func(struct{}) {}))
	mcp.AddTool(server, &mcp.Tool{Name: "add_item", Description: "Add one of an item.", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)}},
		after(func(in item) { stock[in.Name]++ }))
	mcp.AddTool(server, &mcp.Tool{Name: "delete_item", Description: "Stop stocking an item.", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}},
		after(func(in item) { delete(stock, in.Name) }))
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
