name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

# One release at a time, so that an older version cannot overtake a newer one as the latest.
# Only one run may wait: a third tag cancels it, and it must then be run again.
concurrency:
  group: release

jobs:
  # If this job fails, run it again: it goes on from where it stopped.
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write # the GitHub release
      id-token: write # OIDC for npm and the MCP Registry
    outputs:
      formula: ${{ steps.formula.outputs.name }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26.8"
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: go install ./cmd/solhint-mcp
      - run: solhint-mcp release check
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.17.0
          args: release --clean --skip=publish
        env:
          GORELEASER_CURRENT_TAG: ${{ github.ref_name }}
      - run: solhint-mcp release build --from-dist
      - run: solhint-mcp release publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HOMEBREW_TAP_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
      - run: solhint-mcp release verify
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - id: formula
        name: Name the formula, unless this version stays out of the tap
        run: |
          jq -r 'select(.tap and (.version | contains("-") | not))
            | "name=\(.tap | sub("/homebrew-"; "/"))/\(.formula.name | rtrimstr(".rb"))"' dist/release.json >> "$GITHUB_OUTPUT"

  homebrew:
    needs: release
    if: needs.release.outputs.formula != ''
    runs-on: macos-latest
    timeout-minutes: 20
    env:
      FORMULA: ${{ needs.release.outputs.formula }}
    steps:
      - run: brew install "$FORMULA"
      - run: brew test "$FORMULA"
