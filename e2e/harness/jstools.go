package harness

import (
	"cmp"
	"os"
	"path/filepath"
)

// The pinned JavaScript tools, by their folders in e2e/node_modules.
const (
	ESLint8     = "eslint8"
	ESLint9     = "eslint9"
	ESLint10    = "eslint"
	Oxlint      = "oxlint"
	Biome       = "@biomejs/biome"
	TypeScript5 = "typescript"
	TypeScript7 = "typescript7"
)

// LinkTools installs pinned tools in the project at dir as pnpm would, by links.
func LinkTools(dir string, tools ...string) error {
	for _, tool := range tools {
		name := map[string]string{TypeScript7: "typescript", ESLint8: "eslint", ESLint9: "eslint"}[tool]
		link := filepath.Join(dir, "node_modules", cmp.Or(name, tool))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(link), 0o755), os.RemoveAll(link), os.Symlink(Peer(tool), link)); err != nil {
			return err
		}
	}
	return nil
}
