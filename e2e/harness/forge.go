package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Forge is the pinned forge program.
func Forge() (string, error) {
	programs, _ := filepath.Glob(Peer("@foundry-rs", "forge-*", "bin", "forge*"))
	if len(programs) == 0 {
		return "", errors.New("found no forge; `make test` installs it")
	}
	return programs[0], nil
}

// ForgeLint prepares a project for `forge lint`, which will not start without a compiler, and returns
// the command. The compiler is a script round npm's solc, so this works only where scripts run as programs.
func ForgeLint(dir string) (command []string, err error) {
	forge, err := Forge()
	if err != nil {
		return nil, err
	}
	script := fmt.Sprintf(`#!/usr/bin/env node
const solc = require(%q);
if (process.argv.includes("--version")) console.log("solc\nVersion: " + solc.version().replace("Emscripten.clang", "Linux.g++"));
else process.stdout.write(solc.compile(require("fs").readFileSync(0, "utf8")));
`, Peer("solc"))
	compiler := filepath.Join(dir, ".solc")
	return []string{forge, "lint", "--offline", "--use", compiler, "--json", "--severity", "high", "med"}, os.WriteFile(compiler, []byte(script), 0o755)
}
