package project

import "fmt"

// hardhat is what a config of Hardhat 2 or 3 says in literal values. Its paths start from that file's folder.
type hardhat struct {
	sources, tests []string
	// profiles has one entry, unless the config has the build profiles of Hardhat 3.
	profiles []any
}

// hardhat is nil for a folder that has no Hardhat config.
func (m *Model) hardhat(dir string) *hardhat {
	return m.hardhats.get(dir, func() *hardhat {
		for _, extension := range [...]string{"ts", "js", "cjs", "mjs", "cts", "mts"} {
			name := "hardhat.config." + extension
			if !m.has(dir, name) {
				continue
			}
			text, err := m.read(m.join(dir, name))
			if err != nil {
				m.complain(dir, fmt.Sprintf("the settings of Hardhat were not used: %v", err))
			}
			return readHardhat(readScript(text))
		}
		return nil
	})
}

func readHardhat(config *script) *hardhat {
	paths, _ := config.setting("paths").(object)
	h := &hardhat{sources: solidityFolders(paths["sources"], "contracts"), tests: solidityFolders(paths["tests"], "test")}
	solidity := config.setting("solidity")
	if profiles, ok := field(solidity, "profiles").(object); ok {
		for _, profile := range profiles {
			h.profiles = append(h.profiles, profile)
		}
	} else {
		h.profiles = []any{solidity}
	}
	return h
}

// field is nil where an object surely lacks the key.
func field(value any, key string) any {
	properties, ok := value.(object)
	if _, isComputed := value.(computed); isComputed || ok && properties[key] == nil && properties[spread] != nil {
		return computed{}
	}
	return properties[key]
}

// solidityFolders reads a path, a list of them, or either under the key solidity.
func solidityFolders(value any, usual string) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case object:
		return solidityFolders(value["solidity"], usual)
	case []any:
		var folders []string
		for _, item := range value {
			folders = append(folders, solidityFolders(item, usual)...)
		}
		return folders
	}
	return []string{usual}
}

// compilers lists the settings of each compiler that Hardhat may use for the file that it calls name.
func (h *hardhat) compilers(name string) []any {
	var all []any
	for _, profile := range h.profiles {
		overrides, _ := field(profile, "overrides").(object)
		if own := overrides[name]; own != nil {
			profile = own
		} else if list, ok := field(profile, "compilers").([]any); ok {
			profile = list
		}
		if list, ok := profile.([]any); ok {
			all = append(all, list...)
		} else {
			all = append(all, profile)
		}
	}
	return all
}
