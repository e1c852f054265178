package release

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// maxCommits keeps the notes well under GitHub's limit of 125,000 characters.
const maxCommits = 200

func (b *builder) writeNotes(ctx context.Context) error {
	changes, err := b.changes(ctx)
	if err != nil {
		return err
	}
	install := "npx -y " + b.plan.Root.String()
	if b.plan.Tap != "" && !isPrerelease(b.plan.Version) {
		install += "\nbrew install " + strings.Replace(b.plan.Tap, "/homebrew-", "/", 1) + "/" + strings.ToLower(b.command)
	}
	b.plan.Notes = fmt.Sprintf("## Changes\n\n%s\n\n%s## Install\n\n```sh\n%s\n```\n\nFor Claude Desktop, download the `.mcpb` file for your system and open it.\n", changes, b.tools.notes(), install)
	return nil
}

// changes is the version's section of CHANGELOG.md, or else the commits since the last release.
func (b *builder) changes(ctx context.Context) (string, error) {
	changelog, _ := os.ReadFile(b.path("CHANGELOG.md")) // A project need not keep one.
	if section := changelogSection(string(changelog), b.server.Version); section != "" {
		return section, nil
	}
	previous, err := previousTag(ctx, b.dir, b.server.Version)
	if err != nil || previous == "" {
		return "This is the first release.", err
	}
	subjects, err := git(ctx, b.dir, "log", "--no-merges", "--no-show-signature", fmt.Sprint("--max-count=", maxCommits), "--format=%<(200,trunc)%s", "refs/tags/"+previous+"..HEAD", "--", ".")
	var list strings.Builder
	for subject := range strings.Lines(subjects) {
		list.WriteString("- " + asMarkdown(strings.TrimSpace(subject)) + "\n")
	}
	return fmt.Sprintf("%s\n[All changes since %s](%s/compare/%s...%s)", &list, previous, b.plan.homepage(), previous, b.plan.Tag), err
}

// changelogSection is the text under the heading that names version, up to the next heading of its level.
func changelogSection(changelog, version string) string {
	heading := regexp.MustCompile(`^\x{FEFF}?(#+) +\[?v?` + regexp.QuoteMeta(version) + `($|[\s\]:])`)
	var section strings.Builder
	level, fenced := 0, false
	for line := range strings.Lines(strings.ReplaceAll(changelog, "\r\n", "\n")) {
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		if level == 0 {
			if found := heading.FindStringSubmatch(line); found != nil && !fenced {
				level = len(found[1])
			}
			continue
		}
		if marks, _, _ := strings.Cut(line, " "); !fenced && marks != "" && len(marks) <= level && strings.Trim(marks, "#") == "" {
			break
		}
		section.WriteString(line)
	}
	return strings.TrimSpace(section.String())
}

// asMarkdown keeps plain text from turning into markup, or into a mention that notifies someone.
func asMarkdown(text string) string {
	text = regexp.MustCompile("[\\\\`*_<>\\[\\]~&]|^[#+-]").ReplaceAllString(text, `\$0`)
	return strings.ReplaceAll(text, "@", "@&#8203;")
}
