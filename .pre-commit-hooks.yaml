# pre-commit sets unstaged changes aside, so what is new since HEAD is what the commit brings.
- id: solhint-mcp
  name: solhint-mcp
  description: Report what a commit breaks. It builds the program with Go.
  language: golang
  entry: solhint-mcp check --since HEAD
  files: &checked '\.(sol|proto|[cm]?[jt]s|[jt]sx|vue|svelte|astro|jsonc?|css|md|toml|cursorrules|windsurfrules)$|(^|/)\.cursor/rules/.*\.mdc$'
  require_serial: true

- id: solhint-mcp-installed
  name: solhint-mcp
  description: Report what a commit breaks, with the solhint-mcp that is on the PATH.
  language: system
  entry: solhint-mcp check --since HEAD
  files: *checked
  require_serial: true
