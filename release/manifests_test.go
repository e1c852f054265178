package release

import (
	"strings"
	"testing"
)

const (
	stdio      = `"transport": {"type": "stdio"}}`
	npmEntry   = `{"registryType": "npm", "identifier": "weather", "version": "1.2.3", ` + stdio
	pypiEntry  = `{"registryType": "pypi", "identifier": "weather-mcp", "version": "1.2.3", ` + stdio
	cargoEntry = `{"registryType": "cargo", "identifier": "weather", "version": "1.2.3", ` + stdio
	nugetEntry = `{"registryType": "nuget", "identifier": "Weather", "version": "1.2.3", ` + stdio
	imageEntry = `{"registryType": "oci", "identifier": "ghcr.io/acme/weather:1.2.3", ` + stdio

	goodPyproject = "[project]\nname = \"weather_mcp\"\nversion = \"1.2.3\"\nreadme = \"docs/pypi.md\"\n"
	marker        = "mcp-name: io.github.Acme/weather"
	label         = "LABEL io.modelcontextprotocol.server.name="
	stampingStep  = `run: jq --arg v "$VERSION" '.version = $v' server.json > stamped.json`
)

// listing is the good server.json with other packages.
func listing(packages string) string { return strings.Replace(goodServer, npmEntry, packages, 1) }

// only is a project with no package.json that lists one package. The rest are names and texts of files.
func only(entry string, namesAndTexts ...string) map[string]string {
	files := map[string]string{serverFile: listing(entry), packageFile: gone}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = namesAndTexts[i+1]
	}
	return files
}

func TestCheckReadsTheProofOfOwnership(t *testing.T) {
	python := func(readme string) map[string]string {
		return only(pypiEntry, "pyproject.toml", goodPyproject, "docs/pypi.md", readme, "README.md", marker)
	}
	const crate, project = "[package]\nname = \"weather\"\nversion = \"1.2.3\"\n", `<PropertyGroup><PackageReadmeFile>README.md</PackageReadmeFile></PropertyGroup><None Include="..\README.md" Pack="true" />`
	docker := func(text string) map[string]string { return only(imageEntry, "Dockerfile", text) }
	runChecks(t, map[string]checkCase{
		"PyPI":                       {files: python("<!-- " + marker + "-->")},
		"PyPI, in another README":    {files: python("# Weather"), want: []string{`docs/pypi.md: error: lacks "` + marker}},
		"PyPI, with a longer name":   {files: python(marker + "-pro\r\n"), want: []string{`docs/pypi.md: error: has "` + marker + `-pro"`}},
		"PyPI, before a full stop":   {files: python(marker + "."), want: []string{"docs/pypi.md: error: has"}},
		"PyPI, with no README":       {files: only(pypiEntry, "pyproject.toml", strings.Split(goodPyproject, "readme")[0]), want: []string{"pyproject.toml: project.readme: error: is missing"}},
		"PyPI, in a broken manifest": {files: only(pypiEntry, "pyproject.toml", "[project]\nname = "), want: []string{"pyproject.toml: error: line 2"}},
		"PyPI, generated":            {files: only(pypiEntry), want: []string{"server.json: packages[0]: warning: weather-mcp has no manifest"}},
		"PyPI, said to be generated": {files: only(pypiEntry, configFile, `{"release": {"external": ["pypi"]}}`)},
		"PyPI, around a Go program":  {files: only(pypiEntry, ".goreleaser.yaml", "version: 2")},
		"Cargo":                      {files: only(cargoEntry, "Cargo.toml", crate, "README.md", marker)},
		"Cargo, in a comment":        {files: only(cargoEntry, "Cargo.toml", crate, "README.md", "<!-- "+marker+" -->"), want: []string{"README.md: error: has"}},
		"NuGet":                      {files: only(nugetEntry, "src/Weather.csproj", project, "README.md", "<!-- "+marker+" -->")},
		"NuGet, in .mcp":             {files: only(nugetEntry, serverFile, gone, ".mcp/server.json", listing(nugetEntry), "src/Weather.csproj", project, "README.md", ""), want: []string{"README.md: error: lacks"}},
		"NuGet, beside tests that are not packed": {
			files: only(nugetEntry, "src/Weather.csproj", project, "README.md", "", "Directory.Build.props", `<PropertyGroup Condition="$(IsTest)"><IsPackable>false</IsPackable></PropertyGroup>`),
			want:  []string{"README.md: error: lacks"},
		},
		"an image":                 {files: docker("FROM a AS base\r\nARG NAME=weather\r\nLABEL a=b \\\r\n  # Ours.\r\n  io.modelcontextprotocol.server.name=\"io.github.Acme/${NAME}\"\r\nFROM b\r\nFROM base\r\n")},
		"an image of another name": {files: docker("FROM a\n" + label + "io.github.Acme/other"), want: []string{`Dockerfile: LABEL: error: names the server "io.github.Acme/other"`}},
		"an image with no label":   {files: docker("FROM a\n# " + label + "io.github.Acme/weather"), want: []string{"Dockerfile: LABEL: error:"}},
		"an image labelled early":  {files: docker("FROM a\n" + label + "io.github.Acme/weather\nFROM b"), want: []string{"Dockerfile: LABEL: warning:"}},
		"an image that CI labels":  {files: only(imageEntry, "Dockerfile", "FROM a", ".github/workflows/image.yml", "labels: io.modelcontextprotocol.server.name=x")},
		"an image whose tag moves": {files: only(strings.Replace(imageEntry, "1.2.3", "main", 1), ".goreleaser.yaml", "version: 2"), want: []string{"server.json: packages[0].identifier: warning:"}},
	})
}

func TestCheckFindsEachPackagesOwnManifest(t *testing.T) {
	const root = `{"name": "root", "version": "0.0.0", "private": true}`
	source := func(members string) string {
		return strings.Replace(goodPackage, `"scripts": {}`, `"repository": "Acme/weather", `+members, 1)
	}
	runChecks(t, map[string]checkCase{
		"below a private root": {files: map[string]string{packageFile: root, "packages/mcp/package.json": goodPackage, "test/package.json": `{"name": "weather"}`}},
		"above server.json": {
			files: map[string]string{serverFile: gone, "mcp/server.json": goodServer, packageFile: strings.Replace(goodPackage, "1.2.3", "1.2.4", 1)}, git: []string{}, dir: "mcp",
			want: []string{`../package.json: version: error: is "1.2.4"`},
		},
		"by its mcpName": {
			files: map[string]string{packageFile: root, "a/package.json": strings.Replace(goodPackage, `"weather"`, `"other"`, 1)},
			want:  []string{`server.json: packages[0].identifier: error: is "weather", but a/package.json is named "other"`},
		},
		"renamed by its workflow": {
			files: map[string]string{packageFile: strings.Replace(goodPackage, `"weather"`, `"other"`, 1), ".github/workflows/npm.yml": `run: jq '.name = "weather"' package.json`},
		},
		"renamed by its workflow to a third name": {
			files: map[string]string{packageFile: strings.Replace(goodPackage, `"weather"`, `"other"`, 1), ".github/workflows/npm.yml": `run: npm pkg set name=weather-pro`},
			want:  []string{`server.json: packages[0].identifier: error: is "weather", but package.json is named "other"`},
		},
		"ahead of a server.json that its workflow stamps": {
			files: map[string]string{packageFile: strings.Replace(goodPackage, "1.2.3", "2.0.0", 1), ".github/workflows/npm.yml": stampingStep},
			want:  []string{"package.json: version: error: is \"2.0.0\", but server.json has \"1.2.3\"\n  your workflow writes the version"},
		},
		"at the root of a monorepo": {files: map[string]string{serverFile: gone, "a/server.json": goodServer}, want: []string{"server.json: error: there is no such file\n  run this in the server's folder; there is one at a/server.json"}},
		"a command with no #!":      {files: map[string]string{packageFile: source(`"bin": "./cli.js"`), "cli.js": "main()"}, want: []string{"cli.js: error: is a command"}},
		"a dependency on the workspace": {
			files: map[string]string{packageFile: source(`"bin": "cli.js", "dependencies": {"core": "workspace:*"}`)}, want: []string{"package.json: dependencies.core: error:"},
		},
		"one that pnpm resolves":         {files: map[string]string{packageFile: source(`"bin": "cli.js", "dependencies": {"core": "workspace:*"}`), "pnpm-lock.yaml": ""}},
		"nothing for npx to run":         {files: map[string]string{packageFile: source(`"main": "index.js"`)}, want: []string{"package.json: bin: warning: is missing"}},
		"a side manifest that is broken": {files: map[string]string{"manifest.json": `{"version": "1.0.0",}`}, want: []string{"manifest.json: warning: is not valid JSON"}},
		"a side manifest adrift":         {files: map[string]string{"gemini-extension.json": `{"version": "1.0.0"}`, "manifest.json": `{"manifest_version": 3, "version": "7"}`}, want: []string{"gemini-extension.json: version: warning:"}},
		"a person's server in an organisation": {
			files: only(imageEntry, serverFile, strings.Replace(listing(imageEntry), "io.github.Acme", "io.github.alice", 1), ".goreleaser.yaml", "version: 2"), git: []string{"remote add origin https://github.com/Acme/weather"},
			want: []string{"server.json: name: warning:"},
		},
	})
}

func TestCheckTakesTheVersionFromWhereItIsTold(t *testing.T) {
	config := func(settings string) map[string]string {
		return map[string]string{configFile: "\uFEFF// Ours.\r\n{\"ignore\": [], \"release\": " + settings + ",}"}
	}
	cases := map[string]checkCase{
		"a tag with the server's name": {git: []string{"tag weather-v0.9.0"}, want: []string{`server.json: version: error: is "1.2.3", but HEAD is tagged weather-v0.9.0`}},
		"such a tag that agrees":       {git: []string{"tag weather@1.2.3", "tag v7.0.0"}},
		"the tag of a neighbour":       {git: []string{"tag v1.0.0", "-c user.name=a -c user.email=a@example.com commit --allow-empty -m second", "tag @acme/sdk@4.0.0"}},
		"a tag that may be anyone's":   {git: []string{"tag tool/v4.0.0"}, want: []string{"server.json: version: warning:"}},
		"a prefix that is set":         {files: config(`{"tagPrefix": "tool/v"}`), git: []string{"tag tool/v4.0.0", "tag v1.2.3"}, want: []string{"server.json: version: error:"}},
		"the setting, with a tag":      {files: config(`{"version": "tag"}`), git: []string{"tag v4.0.0"}},
		"the setting, with none":       {files: config(`{"version": "tag"}`), git: []string{}},
		"a version against the tag":    {version: "4.0.1", git: []string{"tag v4.0.0"}, want: []string{`server.json: version: error: is "4.0.1", but HEAD is tagged v4.0.0`}},
		"a variable that is not set":   {version: "${TAG}", want: []string{"server.json: version: error:"}},
		"a version for the setting":    {files: config(`{"version": "1.0.0"}`), want: []string{"solhint-mcp.config.json: release.version: error:"}},
		"settings that are a list":     {files: config(`[]`), want: []string{"solhint-mcp.config.json: release: error: is not an object"}},
		"an argument that is not listed": {
			files: config(`{"serveArgs": ["mcp"], "values": {"KEY": "x"}}`),
			want:  []string{`solhint-mcp.config.json: release.serveArgs: error: has "mcp"`, "solhint-mcp.config.json: release.values.KEY: error:"},
		},
	}
	for _, placeholder := range strings.Fields(`${VERSION} $VERSION {{VERSION}} {{.Version}} <version> %VERSION% @VERSION@ __VERSION__ $(Version) VERSION 0.0.0 0.0.0-dev 0.0.0-semantically-released`) {
		files := map[string]string{serverFile: strings.ReplaceAll(listing(npmEntry+","+imageEntry), "1.2.3", placeholder), "Dockerfile": "FROM a\n" + label + "io.github.Acme/weather"}
		cases[placeholder] = checkCase{files: files, want: []string{`server.json: version: error: "` + placeholder + `" is a placeholder`}}
		cases[placeholder+" with a version"] = checkCase{files: files, version: "v4.0.0"}
	}
	runChecks(t, cases)
}
