# `make test` needs only Go and Node; it installs the pinned peers itself.

EXE   := $(shell go env GOEXE)
PEERS := e2e/node_modules/.package-lock.json
NODE_BIN := e2e/node_modules/.bin

.PHONY: build test test-unit test-e2e lint lint-config lock bench

build:
	CGO_ENABLED=0 go build -o bin/solhint-mcp$(EXE) ./cmd/solhint-mcp

test: test-unit test-e2e

test-unit:
	go test ./...

# The test cache cannot see the binary or the peers, hence -count=1.
test-e2e: build $(PEERS)
	go test -tags e2e -count=1 -timeout 30m ./e2e/...

lint: bin/golangci-lint$(EXE) $(PEERS) lint-config
	bin/golangci-lint$(EXE) run
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	$(NODE_BIN)/oxlint --deny-warnings --ignore-pattern testdata --ignore-pattern examples --no-error-on-unmatched-pattern .

# The docs name our tools too. Those on pins and on lint-config name made-up ones.
lint-config: build
	bin/solhint-mcp$(EXE) tools verify-pin -- bin/solhint-mcp$(EXE)
	bin/solhint-mcp$(EXE) lint-config --fail-on warning --ignore examples/ --ignore testdata/ \
		. $(filter-out docs/agent-config.md docs/tool-pins.md,$(wildcard *.md docs/*.md))

# Run this after changing a tool's definition, and commit tools.lock.json.
lock: build
	bin/solhint-mcp$(EXE) tools pin -- bin/solhint-mcp$(EXE)

# SUITES picks some, as in `make bench SUITES=solidity`.
bench: build $(PEERS)
	go run ./e2e/bench $(SUITES)

$(PEERS): e2e/package-lock.json
	cd e2e && npm ci

bin/golangci-lint$(EXE): tools/go.mod
	go build -C tools -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
