package reader_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	fixture.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func exportTo(t *testing.T, source, dir string) (reader.Exported, error) {
	return reader.Export(t.Context(), reader.Options{Source: source}, dir, reader.ExportOptions{})
}

func refusesExport(t *testing.T, source, dir, want string) {
	t.Helper()
	_, err := exportTo(t, source, dir)
	contains(t, fmt.Sprint(err), want)
}

func TestExportHasTheServersBytes(t *testing.T) {
	files := maps.Clone(glaze)
	slugs := []string{"a", "a.html", "a/", "A", "std::vec", "con", "a.md/b", "llms.txt/b", ".git/config", strings.Repeat("長", 100)}
	for i, slug := range slugs {
		files[fmt.Sprintf("docs/odd%d.md", i)] = fmt.Sprintf("---\nslug: %q\n---\n# Odd %d.\n", "/"+slug, i)
	}
	dir := fixture.Repo(t, files)
	fixture.Git(t, dir, "tag", "v1")
	options := reader.Options{Source: dir, Refs: []string{"HEAD", "v1"}, Place: reader.Place{PublicURL: "https://docs.test/glaze"}}
	out := t.TempDir()
	_, err := reader.Export(t.Context(), options, out, reader.ExportOptions{})
	fixture.Must(t, err)
	s, exported := serveFilesOf(t, options), filesIn(t, out)
	folded, odd := map[string]bool{}, 0
	for name, content := range exported {
		equal(t, name, content, s.file((&url.URL{Path: "/glaze/" + name}).EscapedPath()))
		hasNone(t, "the name", "/"+name, ":", "/con.", "/.git", "secret")
		if folded[strings.ToLower(name)] = true; strings.HasSuffix(name, ".md") && strings.Contains(content, "# Odd") {
			odd++
		}
	}
	equal(t, "names in any case", len(folded), len(exported))
	equal(t, "odd pages", odd, 2*len(slugs))
	contains(t, exported["a.md"], "Odd 0.")
	contains(t, exported["a.html.md"], "Odd 1.")
	contains(t, exported["@v1/quiet.md"], "Hushed")
	for _, route := range reader.Routes(reader.EndpointPath) {
		equal(t, route.Path+" is exported", exported[route.Path[1:]] != "", route.Kind == reader.File)
	}
	again, err := reader.Export(t.Context(), options, out, reader.ExportOptions{})
	fixture.Must(t, err)
	equal(t, "again", fmt.Sprint(again.Written, again.Unchanged, again.Removed), fmt.Sprint(0, len(exported), 0))
}

func TestExportRemovesAndReplacesOnlyItsOwn(t *testing.T) {
	source, out := fixture.Dir(t, glaze), fixture.Dir(t, fixture.Files{"CNAME": "mine", "robots.txt": "mine"})
	refusesExport(t, source, out, "robots.txt")
	equal(t, "files after a refusal", len(filesIn(t, out)), 2)
	done, err := reader.Export(t.Context(), reader.Options{Source: source}, out, reader.ExportOptions{KeepOthers: true})
	fixture.Must(t, err)
	equal(t, "kept", fmt.Sprint(done.Kept, filesIn(t, out)["robots.txt"]), "[robots.txt]mine")
	fixture.Must(t, os.Remove(filepath.Join(out, "robots.txt")))

	fixture.Write(t, out, fixture.Files{"healthz.md": "edited"})
	refusesExport(t, source, out, "healthz.md")
	for _, name := range []string{"healthz.md", "quiet.md", "sitemap.md"} {
		fixture.Must(t, os.Remove(filepath.Join(source, "docs", name)))
	}
	done, err = exportTo(t, source, out)
	fixture.Must(t, err)
	equal(t, "second export", fmt.Sprint(done.Removed, done.Kept), "2 [healthz.md]")
	equal(t, "files", fmt.Sprint(slices.Sorted(maps.Keys(filesIn(t, out)))),
		"[.well-known/agent-skills/index.json .well-known/sitemap.md CNAME docs-manifest.json firing.md healthz.md llms-full.txt llms.txt mixing.md robots.txt sitemap.md sitemap.xml]")
	refusesExport(t, source, fixture.Dir(t, fixture.Files{"firing.md": filesIn(t, out)["firing.md"]}), "firing.md")
	refusesExport(t, source, fixture.Dir(t, fixture.Files{"docs-manifest.json": `{"files":[]}`}), "no export wrote")
}

func TestExportFollowsNoLinkOut(t *testing.T) {
	source := fixture.Dir(t, kiln)
	for name, target := range map[string]string{"guide": ".", "index.md": "mine", "docs-manifest.json": "mine", ".docent-export": "."} {
		out, outside := t.TempDir(), fixture.Dir(t, fixture.Files{"mine": "mine"})
		fixture.Link(t, out, name, filepath.Join(outside, target))
		refusesExport(t, source, out, name)
		equal(t, "outside", fmt.Sprint(filesIn(t, outside)), "map[mine:mine]")
	}
}

func TestExportRefusesToAddToTheDocs(t *testing.T) {
	source := fixture.Repo(t, kiln)
	fixture.Link(t, source, "shortcut", "docs")
	for _, dir := range []string{"docs", "docs/out", "shortcut/out"} {
		refusesExport(t, source, filepath.Join(source, dir), "would become a page")
	}
	fixture.Write(t, source, fixture.Files{".gitignore": "out/\n"})
	for _, dir := range []string{"public", "docs/out", "docs/.hidden"} {
		done, err := exportTo(t, source, filepath.Join(source, dir))
		fixture.Must(t, err)
		equal(t, dir, done.Pages, 4)
	}
}
