// Package buildinfo identifies this build of the program.
package buildinfo

// Name is the name of the program and of its MCP server.
const Name = "solhint-mcp"

// Version is a variable so that a release build can set it with the linker's -X flag.
var Version = "0.1.0"
