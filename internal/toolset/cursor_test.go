package toolset

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// twoPages ends its first page with an empty cursor.
type twoPages struct {
	connection
	last *jsonrpc.Request
}

func (p *twoPages) Write(_ context.Context, message jsonrpc.Message) error {
	p.last = message.(*jsonrpc.Request)
	return nil
}

func (p *twoPages) Read(context.Context) (jsonrpc.Message, error) {
	page := `{"tools":[{"name":"a"}],"nextCursor":""}`
	if strings.Contains(string(p.last.Params), `"cursor":""`) {
		page = `{"tools":[{"name":"b"}]}`
	}
	return &jsonrpc.Response{ID: p.last.ID, Result: json.RawMessage(page)}, nil
}

func TestAnEmptyCursorEndsTheListOnlyInOlderRevisions(t *testing.T) {
	for want, meta := range map[int]Object{1: nil, 2: {}} {
		if tools, err := (&client{conn: &twoPages{}, meta: meta}).listTools(t.Context()); err != nil || len(tools) != want {
			t.Errorf("got %v, %v; want %d tools", tools, err, want)
		}
	}
}
