package doctor

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

// expectPlaces compares the place and severity of each finding of a check.
func expectPlaces(t *testing.T, report *Report, check string, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		if f.Check == check {
			got = append(got, f.place()+" "+string(f.Severity))
		}
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		t.Errorf("got:\n%swant: %q", findingsOf(report, check), want)
	}
}

func TestFiles(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{
		"fine.md": "# Café\n", "latin.md": "# Menu\n\nCaf\xe9\n", "nul.md": "# A\x00\n",
		"large.md": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
	})
	fixture.Link(t, dir, "inside.md", "fine.md")
	fixture.Link(t, dir, "outside.md", "../other.md")
	fixture.Link(t, dir, "dangling.md", "gone.md")
	expectPlaces(t, run(t, Options{Source: dir}), "files",
		"dangling.md error", "large.md warning", "latin.md:3 error", "nul.md:1 error", "outside.md warning")
}

func TestAnIgnoredIncludeWarnsAtItsLine(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{
		"book.toml": "", ".gitignore": "out.txt\n", "src/out.txt": "Output\n",
		"src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": "# A\n\n{{#include out.txt}}\n",
	})
	expectPlaces(t, run(t, Options{Source: dir}), "includes", "src/a.md:3 warning")
}

func TestSectionSize(t *testing.T) {
	section := func(letter string, size int) string { return "## A\n\n" + strings.Repeat(letter, size-7) + "\n" }
	dir := fixture.Dir(t, fixture.Files{
		"most.md":    "# Title\n\n" + section("a", mostSectionRoom+1),
		"usual.md":   section("a", mostSectionRoom),
		"letters.md": section("é", usualSectionRoom),
		"divided.md": "# Title\n\n" + strings.Repeat(section("a", usualSectionRoom), 3),
	})
	expectPlaces(t, run(t, Options{Source: dir}), "section-size", "most.md:3 warning", "usual.md:1 note")
}

func TestStaleTranslations(t *testing.T) {
	files := fixture.Files{"docent.yaml": "locales: [{ name: en, path: en }, { name: fr, path: fr }]\n"}
	for _, name := range strings.Fields("stale together later edited untouched") {
		files["en/"+name+".md"], files["fr/"+name+".md"] = "# One\n", "# Un\n"
	}
	dir := fixture.Repo(t, files)
	fixture.Write(t, dir, fixture.Files{
		"en/stale.md": "# Two\n", "en/together.md": "# Two\n", "fr/together.md": "# Deux\n", "en/later.md": "# Two\n", "en/edited.md": "# Two\n",
	})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, fixture.Files{"fr/later.md": "# Deux\n"})
	fixture.Commit(t, dir)
	for range 101 { // beyond what a start reads
		fixture.Git(t, dir, "commit", "-q", "--allow-empty", "-m", "Nothing")
	}
	fixture.Write(t, dir, fixture.Files{"fr/edited.md": "# Deux\n"})
	expectPlaces(t, run(t, Options{Source: dir}), "translations-stale", "fr/stale.md note")

	clone := filepath.Join(t.TempDir(), "clone")
	fixture.Git(t, dir, "clone", "-q", "--no-local", "--depth=103", ".", clone)
	expectPlaces(t, run(t, Options{Source: clone}), "translations-stale")
}

func TestCredentialsAreFoundAndNeverShown(t *testing.T) {
	const random = "q7Lw2Zr9Kd4Vn8Hs" + "3Bf6Jm1Tc5Gy0PuRaE4i"
	token := "gh" + "p_" + random
	dir := fixture.Dir(t, fixture.Files{
		"book.toml": "", "src/SUMMARY.md": "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n",
		"src/a.md":   "# A\n\nUse [this](gone.md?key=" + token + ").\n\n```sh\n{{#include run.sh}}\n```\n",
		"src/run.sh": "cd kiln\npsql postgres://potter:" + random[:12] + "@db.kiln.io\n",
		"src/b.md":   "---\ntitle: B\ndescription: Use " + token + "\nagent:\n  task: Send np" + "m_" + random + "\n---\nText.\n",
		"src/c.md":   "# C\n\nUse gh" + "p_" + strings.Repeat("x", 36) + " or <token>.\n\n{{#include " + token + "}} <!-- docent-ignore credentials -->\n",
		"src/d.md":   "---\ndraft: true\n---\n" + token + "\n",
	})
	report := run(t, Options{Source: dir})
	expectPlaces(t, report, "credentials", "src/a.md:3 error", "src/b.md:3 error", "src/b.md:5 error", "src/run.sh:2 warning")
	all, err := json.Marshal(report)
	fixture.Must(t, err)
	for _, f := range report.Findings {
		all = append(all, f.excerpt...)
	}
	if bytes.Contains(all, []byte(random[:12])) {
		t.Errorf("the report shows a secret:\n%s", all)
	}
}

func TestASnapshotFileKeepsOpenFences(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"a.md": "# A\n\n```sh\n\n## Hidden\n", "b.md": "# B\n\n```sh\nfire\n"})
	file := filepath.Join(t.TempDir(), "docs.docent")
	fixture.Must(t, buildSnapshot(t, dir).Save(file))
	expectPlaces(t, run(t, Options{Source: file}), "fences", "a.md:3 error", "b.md:3 warning")
}
