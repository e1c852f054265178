package build

import "testing"

func TestChangelogSection(t *testing.T) {
	const changelog = "# Changelog\r\n\r\n## [1.2.0-rc.1]\r\nEarly.\r\n## [1.2.0] - 2026-01-02\r\n### Fixed\r\n```sh\r\n# a comment\r\n```\r\n\r\n## v1.1.0\r\nOld.\r\n"
	for version, want := range map[string]string{"1.2.0": "### Fixed\n```sh\n# a comment\n```", "1.1.0": "Old.", "1.2.0-rc.1": "Early.", "1.0.0": ""} {
		if got := changelogSection(changelog, version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestACommitSubjectStaysText(t *testing.T) {
	if got, want := asMarkdown("# Ask @all about [a](b) & <c>"), `\# Ask @&#8203;all about \[a\](b) \& \<c\>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
