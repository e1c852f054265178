version: "2"

run:
  build-tags: [e2e, release]
  allow-parallel-runners: true

linters:
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, usetesting]
  settings:
    errcheck:
      # Output errors surface where the stream is flushed or closed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Writer).Write, (*bufio.Writer).WriteString, (*bufio.Writer).WriteByte]
    depguard:
      rules:
        only-the-edge-speaks-mcp:
          files: ["**/internal/**", "!**/internal/toolset/**", "!$test"]
          deny:
            - { pkg: github.com/modelcontextprotocol/go-sdk, desc: only server and toolset know the protocol }
        only-cli-wires:
          files: ["!**/cmd/**", "!**/internal/cli/**", "!**/e2e/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/cli, desc: nothing depends on the command line }
            - { pkg: github.com/solhint-mcp/solhint-mcp/server, desc: only the command line starts the server }
        foundations-know-no-engine:
          files: ["**/internal/lint/**", "**/internal/workspace/**", "**/internal/proc/**", "**/internal/report/**", "**/internal/check/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/solidity, desc: use lint.Engine }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/protobuf, desc: use lint.Engine }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/jsts, desc: use lint.Engine }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/agentconfig, desc: use lint.Engine }
        solidity-stands-alone:
          files: ["**/internal/solidity/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/check, desc: engines do not know their caller }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/protobuf, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/jsts, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/agentconfig, desc: engines do not import each other }
        jsts-stands-alone:
          files: ["**/internal/jsts/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/check, desc: engines do not know their caller }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/solidity, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/protobuf, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/agentconfig, desc: engines do not import each other }
        protobuf-stands-alone:
          files: ["**/internal/protobuf/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/check, desc: engines do not know their caller }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/solidity, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/jsts, desc: engines do not import each other }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/agentconfig, desc: engines do not import each other }
        toolset-knows-no-lint:
          files: ["**/internal/toolset/**", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/lint, desc: the release code imports toolset }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/agentconfig, desc: the release code imports toolset }
        release-knows-no-lint:
          files: ["**/release/*.go", "**/release/github/**", "**/release/homebrew/**", "**/release/mcpb/**", "**/registry/*.go", "**/npmwrap/*.go", "!$test"]
          deny:
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/lint, desc: releasing is independent of linting }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/check, desc: releasing is independent of linting }
        rules-do-no-io:
          files: ["**/internal/*/rules/**", "**/internal/*/syntax/**", "!$test"]
          deny:
            - { pkg: os, desc: rules reach files through their pass }
            - { pkg: github.com/solhint-mcp/solhint-mcp/internal/workspace, desc: rules reach files through their pass }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/solhint-mcp/solhint-mcp]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
