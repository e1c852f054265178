package jsts

import (
	"cmp"
	"path/filepath"
	"slices"
)

// biomeSwitches says whether a config turns on the linter, for all files and for scripts. Nil leaves it open.
// Many projects use Biome only to format, and it then passes every file without reading it.
type biomeSwitches struct{ all, scripts *bool }

// over fills what s leaves open from base.
func (s biomeSwitches) over(base biomeSwitches) biomeSwitches {
	return biomeSwitches{cmp.Or(s.all, base.all), cmp.Or(s.scripts, base.scripts)}
}

func (s biomeSwitches) skipped() skipped {
	switch {
	case s.all != nil && !*s.all && (s.scripts == nil || !*s.scripts):
		return skipsAll
	case s.scripts != nil && !*s.scripts:
		return skipsScripts
	}
	return skipsNothing
}

type biomeSection struct {
	Linter     struct{ Enabled *bool }
	JavaScript struct{ Linter struct{ Enabled *bool } }
}

func (s biomeSection) switches() biomeSwitches {
	return biomeSwitches{s.Linter.Enabled, s.JavaScript.Linter.Enabled}
}

func readBiomeSwitches(file string, extenders []string) biomeSwitches {
	var config struct {
		biomeSection
		Overrides []biomeSection
		Extends   any
	}
	if slices.Contains(extenders, file) || readJSON(file, &config) != nil {
		return biomeSwitches{} // Biome will say what is wrong with it.
	}
	for _, override := range config.Overrides {
		if on := cmp.Or(override.JavaScript.Linter.Enabled, override.Linter.Enabled); on != nil && *on {
			return biomeSwitches{on, on} // Only Biome can tell which files that is for.
		}
	}
	switches := config.switches()
	for _, name := range slices.Backward(stringsIn(config.Extends)) {
		switches = switches.over(readBiomeSwitches(extendedConfig(filepath.Dir(file), name, biomeConfigs[0]), append(extenders, file)))
	}
	return switches
}
