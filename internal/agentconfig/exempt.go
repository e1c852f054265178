package agentconfig

import "strings"

// isHostServer reports whether a host provides the server itself, through a plugin or as a connector.
func isHostServer(name string) bool {
	switch name {
	case "ide", "workspace", "claude-in-chrome", "Claude_in_Chrome", "Claude_Preview", "computer-use", "codex_apps",
		"github_ci", "github_comment", "github_file_ops", "github_inline_comment":
		return true
	}
	return strings.HasPrefix(name, "plugin_") || strings.HasPrefix(name, "claude_ai_") || name == "plugin" || name == "claude_ai"
}

// isHostTool reports whether a host has a built-in tool of this name. Names of one word never come here.
func isHostTool(name string) bool {
	switch name {
	case "apply_patch", "exec_command", "list_mcp_resources", "read_mcp_resource", "shell_command", "update_plan", "view_image", "write_stdin", // Codex
		"codebase_search", "delete_file", "edit_file", "edit_notebook", "fetch_rules", "file_search", "glob_file_search", "grep_search", "list_dir", // Cursor
		"read_file", "read_lints", "run_terminal_cmd", "search_replace", "todo_write", "update_memory", "web_search",
		"create_directory", "create_file", "fetch_webpage", "get_changed_files", "get_errors", "get_terminal_output", "insert_edit_into_file", // VS Code
		"list_code_usages", "manage_todo_list", "replace_string_in_file", "run_in_terminal", "run_task", "run_tests", "semantic_search",
		"editFiles", "runCommands", "runTasks", "runTests", "readFile", "createFile",
		"create_memory", "find_by_name", "read_url_content", "replace_file_content", "run_command", "search_web", "view_file", "write_to_file", // Windsurf, Antigravity
		"list_directory", "read_many_files", "run_shell_command", "save_memory", "search_file_content", "web_fetch", "write_file", // Gemini CLI
		"apply_diff", "execute_command", "list_files", "replace_in_file", "search_files", "str_replace", "use_mcp_tool": // Cline and others
		return true
	}
	return false
}

// isPlaceholder reports whether name stands for any server or tool, as in mcp__server__tool_name.
func isPlaceholder(name, noun string) bool {
	plain := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
	plain = strings.TrimSuffix(plain, "name")
	for _, prefix := range []string{"your", "mcp"} {
		plain = strings.TrimPrefix(plain, prefix)
	}
	return plain == noun || name == "name" || name == "NAME" || name == strings.ToUpper(noun[:1]) || len(name) > 1 && strings.Trim(plain, "x") == "" && plain != ""
}
