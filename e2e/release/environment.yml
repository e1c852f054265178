# The peers of `make test-release` that are not on npm.
channels: [conda-forge, nodefaults]
dependencies: [gitea=1.25, goreleaser=2.11, python=3.12, uv=0.12]
