// Package setup adds this server to the configs of MCP clients.
package setup

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/solhint-mcp/solhint-mcp/internal/workspace"
)

// Machine is where the program runs.
type Machine struct {
	// OS is named as in runtime.GOOS.
	OS string
	// Project, Home and UserConfig are absolute folders. The last two are empty if unknown.
	Project, Home, UserConfig string
	// Program is the path of the running binary.
	Program string
}

// Client is an MCP client and the file that lists its servers.
type Client struct {
	// ID is the client's name on the command line.
	ID, Name, File string
	// signs are files and folders that show that the client is in use.
	signs []string
	// section is the key under which File lists servers.
	section string
	// root is how File names the project. It is empty if the client starts servers there.
	root string
	// shared is true if File serves all of the user's projects.
	shared bool
}

// Clients lists the clients that can be set up.
func (m Machine) Clients() []Client {
	under := func(base string) func(string) string {
		return func(name string) string {
			if base == "" {
				return ""
			}
			return filepath.Join(base, name)
		}
	}
	project, home, config := under(m.Project), under(m.Home), under(m.UserConfig)
	// Antigravity 2 moved its list, and reads the old one no more.
	antigravity := home(".gemini/config/mcp_config.json")
	if !exists(home(".gemini/config")) && exists(home(".gemini/antigravity")) {
		antigravity = home(".gemini/antigravity/mcp_config.json")
	}
	clients := []Client{
		{
			ID: "claude-code", Name: "Claude Code", File: project(".mcp.json"),
			signs: []string{project(".claude"), project("CLAUDE.md"), home(".claude"), home(".claude.json")},
		}, {
			ID: "cursor", Name: "Cursor", File: project(".cursor/mcp.json"), root: "${workspaceFolder}",
			signs: []string{project(".cursor"), project(".cursorrules"), home(".cursor")},
		}, {
			ID: "codex", Name: "Codex", File: project(".codex/config.toml"), section: "mcp_servers",
			signs: []string{project(".codex"), home(".codex")},
		}, {
			ID: "windsurf", Name: "Windsurf", File: home(".codeium/windsurf/mcp_config.json"), root: m.Project, shared: true,
			signs: []string{project(".windsurf"), project(".windsurfrules"), home(".codeium/windsurf")},
		}, {
			ID: "vscode", Name: "VS Code", File: project(".vscode/mcp.json"), section: "servers",
			signs: []string{project(".vscode"), config("Code/User")},
		}, {
			ID: "claude-desktop", Name: "Claude Desktop", File: config("Claude/claude_desktop_config.json"), root: m.Project, shared: true,
			signs: []string{config("Claude")},
		}, {
			ID: "antigravity", Name: "Antigravity", File: antigravity, root: m.Project, shared: true,
			signs: []string{home(".gemini/antigravity"), home(".gemini/antigravity-cli")},
		},
	}
	for i := range clients {
		clients[i].section = cmp.Or(clients[i].section, "mcpServers")
	}
	return slices.DeleteFunc(clients, func(c Client) bool { return c.File == "" })
}

// Nearby reports whether the project or its user seems to use the client.
func (c Client) Nearby() bool { return exists(c.File) || slices.ContainsFunc(c.signs, exists) }

func exists(path string) bool {
	_, err := workspace.Disk.Stat(path)
	return path != "" && err == nil
}
