package doctor

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func provenanceRepo(t *testing.T) string {
	t.Helper()
	return fixture.Repo(t, fixture.Files{
		"README.md": "# Not the docs\n", "guide/docent.yaml": "name: Kiln\n", "_part.md": "Clay.\n",
		"guide/index.md": "# Kiln\n\n<!--@include: ../_part.md-->\n", "guide/.vitepress/config.js": "export default {}\n",
		"guide/glaze.md": "# Glaze\n", "guide/gone.md": "# Gone\n", "guide/same.md": "# Same\n",
	})
}

func editProvenanceRepo(t *testing.T, dir string) {
	t.Helper()
	fixture.Write(t, dir, fixture.Files{"README.md": "# Changed\n", "_part.md": "Sand.\n", "guide/glaze.md": "# Glaze\n\nDip.\n", "guide/new.md": "# New\n"})
	fixture.Must(t, os.Remove(filepath.Join(dir, "guide", "gone.md")))
}

func saveSnapshot(t *testing.T, dir string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "kiln.docent")
	fixture.Must(t, buildSnapshot(t, dir).Save(file))
	return file
}

func TestProvenanceNamesUncommittedFiles(t *testing.T) {
	dir := provenanceRepo(t)
	options := Options{Source: filepath.Join(dir, "guide")}
	wantLines(t, findingsOf(run(t, options), "provenance"))
	editProvenanceRepo(t, dir)
	fixture.Write(t, dir, fixture.Files{"guide/docent.yaml": "name: Oven\n"})
	wantLines(t, findingsOf(run(t, options), "provenance"),
		"_part.md: note: it differs", "guide/docent.yaml: note", "guide/glaze.md: note", "guide/gone.md: note: it has been deleted", "guide/new.md: note")
}

func TestProvenanceOfASnapshotFile(t *testing.T) {
	dir := provenanceRepo(t)
	options := Options{Source: filepath.Join(dir, "guide")}
	options.Snapshot = saveSnapshot(t, options.Source)
	wantLines(t, findingsOf(run(t, options), "provenance"))
	editProvenanceRepo(t, dir)
	dirty := saveSnapshot(t, options.Source)
	fixture.Commit(t, dir)
	wantLines(t, findingsOf(run(t, options), "provenance"), "warning: the snapshot file names commit",
		"guide/glaze.md: error: stale", "guide/gone.md: error: extra", "guide/index.md: error: altered", "guide/new.md: error: missing")
	options.Snapshot = dirty
	wantLines(t, findingsOf(run(t, options), "provenance"), "warning: the snapshot file names commit", "warning: the snapshot file was built from files that were not")
}

func TestProvenanceWhenTheSubjectIsASnapshotFile(t *testing.T) {
	dir := provenanceRepo(t)
	guide := filepath.Join(dir, "guide")
	findings := func(file string) string { return findingsOf(run(t, Options{Source: file}), "provenance") }
	clean := saveSnapshot(t, guide)
	t.Chdir(t.TempDir())
	wantLines(t, findings(clean), "note: the snapshot file is not compared")
	t.Chdir(dir)
	wantLines(t, findings(clean))

	editProvenanceRepo(t, dir)
	differences := []string{"guide/glaze.md: warning: stale", "guide/gone.md: warning", "guide/index.md: warning: altered", "guide/new.md: warning"}
	wantLines(t, findings(clean), differences...)
	wantLines(t, findings(saveSnapshot(t, guide)), append([]string{"were not committed"}, differences...)...)

	// A file that claims a commit which never had its text.
	fixture.Git(t, dir, "checkout", ".")
	fixture.Git(t, dir, "clean", "-fq")
	fixture.Write(t, dir, fixture.Files{"guide/glaze.md": "# Forged\n"})
	forged := buildSnapshot(t, guide)
	forged.Editions[0].Revision.Dirty = false
	fixture.Must(t, forged.Save(clean))
	wantLines(t, findings(clean), "guide/glaze.md: error: stale")
}
