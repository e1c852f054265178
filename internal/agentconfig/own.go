package agentconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/solhint-mcp/solhint-mcp/internal/buildinfo"
)

// launchesThisProgram reports whether the entry starts solhint-mcp, itself or
// through a launcher. An argument that only mentions it, such as a folder, does not count.
func (e *entry) launchesThisProgram() bool {
	if e.key == buildinfo.Name {
		return true
	}
	words := e.commandLine()
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case slices.Contains([]string{"-v", "--volume", "--mount", "-e", "--env", "-w", "--workdir", "--name", "-u", "--user", "--network", "-C", "--dir", "--prefix", "-p", "--package"}, word):
			i++ // The flag's value.
		case strings.HasPrefix(word, "-") || strings.EqualFold(word, "/c"):
		case !slices.Contains([]string{"cmd", "npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "node", "go", "docker", "podman", "exec", "dlx", "run", "tool", "x"}, programName(word)):
			return programName(word) == buildinfo.Name
		}
	}
	return false
}

// programName strips the folder, version, tag and extension from a program, package or image.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if end := strings.IndexAny(name, "@:."); end >= 0 {
		name = name[:end]
	}
	return strings.ToLower(name)
}

// ownGroups lists the groups that the entry gives to --tools. None means all.
func (e *entry) ownGroups() []string {
	var groups []string
	words := e.commandLine()
	for i, word := range words {
		if value, ok := strings.CutPrefix(word, "--tools="); ok {
			groups = append(groups, strings.Split(value, ",")...)
		} else if i > 0 && words[i-1] == "--tools" {
			groups = append(groups, strings.Split(word, ",")...)
		}
	}
	return groups
}
