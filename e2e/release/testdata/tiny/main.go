// Command tiny is the smallest MCP server that is worth releasing.
package main

import (
	"bufio"
	"encoding/json"
	"os"
)

var version = "dev"

const tools = `{"tools": [{
	"name": "greet",
	"description": "Say hello.",
	"inputSchema": {"type": "object", "properties": {"name": {"type": "string"}}}
}]}`

type object = map[string]any

func main() {
	out := json.NewEncoder(os.Stdout)
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(in.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		reply := object{"jsonrpc": "2.0", "id": request.ID}
		switch request.Method {
		case "initialize":
			reply["result"] = object{
				"protocolVersion": "2025-11-25",
				"capabilities":    object{"tools": object{}},
				"serverInfo":      object{"name": "tiny", "version": version},
			}
		case "tools/list":
			reply["result"] = json.RawMessage(tools)
		case "tools/call":
			reply["result"] = object{"content": []object{{"type": "text", "text": "Hello."}}}
		default:
			reply["error"] = object{"code": -32601, "message": "no such method"}
		}
		if out.Encode(reply) != nil {
			return
		}
	}
}
