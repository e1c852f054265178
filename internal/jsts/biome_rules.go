package jsts

import (
	"fmt"
	"slices"
	"strings"
)

// biomeCrossFileRules are the rules of the project and types domains, as `biome explain` gives them for 2.6.
var biomeCrossFileRules = []string{
	"noArrayDelete", "noBaseToString", "noConvexWrongRuntimeImports", "noDeprecatedImports", "noDuplicateExports",
	"noFloatingPromises", "noImportCycles", "noMeaninglessVoidOperator", "noMisleadingReturnType", "noMisusedPromises",
	"noMisusedSpread", "noPrivateImports", "noSelfImport", "noTanstackQueryVoidQueryFn", "noUndeclaredClasses",
	"noUndeclaredCustomProperties", "noUndeclaredDependencies", "noUnnecessaryConditions", "noUnresolvedDefaultImport",
	"noUnresolvedImports", "noUnsafeMemberAccess", "noUnsafePlusOperands", "noUnsafeReturn", "noUnsafeUnaryMinus",
	"noUntrustedLicenses", "noUnusedClasses", "noUselessDefaultAssignment", "noUselessReExportAll",
	"noUselessTypeAssertion", "noUselessTypeConversion", "useArrayFind", "useArraySortCompare", "useAwaitThenable",
	"useConsistentEnumValueType", "useDisposables", "useExhaustiveSwitchCases", "useImportExtensions", "useIncludes",
	"useJsonImportAttributes", "useNullishCoalescing", "useRegexpExec", "useStrictBooleanExpressions",
	"useStringStartsEndsWith", "useValidNamespaceImports",
}

var biomeGroups = []string{"a11y", "complexity", "correctness", "nursery", "performance", "security", "style", "suspicious"}

func biomeIsFileLocal(config map[string]any, version string) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	// Any rule that a later version's config names may be a new one that looks at other files.
	listIsCurrent := err == nil && (major < 2 || major == 2 && minor <= 6)
	return !anyMember(config, func(key string, value any) bool {
		if value == "off" || value == "none" || value == false {
			return false
		}
		switch _, isLevel := value.(string); {
		case key == "plugins":
			return isFilledList(value)
		case key == "project" || key == "types" || key == "nursery" || key == "preset" && value == "all":
			return true
		case slices.Contains(biomeGroups, key):
			return isLevel // It turns on the whole group.
		}
		return slices.Contains(biomeCrossFileRules, key) || !listIsCurrent && (strings.HasPrefix(key, "no") || strings.HasPrefix(key, "use")) && key != "useIgnoreFile" && key != "useEditorconfig"
	})
}
