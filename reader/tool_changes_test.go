package reader_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

type changesReply struct {
	From, To, NextCursor string
	Total                int
	Counts               struct{ Removed, Moved, Added, Changed, Unchanged int }
	AlsoFrom             []reader.Provenance
	Changes              []struct {
		Change, URL, FromURL, Diff   string
		DiffOmitted, SectionsOmitted int
		Fields                       []struct{ Name, From, To string }
		Sections                     []struct{ Change, ID string }
	}
	whole reply
}

func (s served) changes(arguments string) (r changesReply) {
	s.t.Helper()
	r.whole = s.call("get_changes", arguments)
	fixture.Must(s.t, json.Unmarshal([]byte(r.whole.structured), &r))
	return r
}

func (r changesReply) String() string {
	var pages []string
	for _, c := range r.Changes {
		pages = append(pages, strings.TrimSuffix(c.Change+" "+c.URL+" < "+c.FromURL, " < "))
	}
	return strings.Join(pages, ", ")
}

// tagged commits each set of files in place of the last, as v1, v2 and so on, and serves the newest first.
func tagged(t *testing.T, versions ...fixture.Files) (dir string, s served) {
	dir = fixture.Repo(t, nil)
	var refs []string
	for i, files := range versions {
		os.RemoveAll(filepath.Join(dir, "docs"))
		fixture.Write(t, dir, files)
		fixture.Commit(t, dir)
		refs = slices.Insert(refs, 0, fmt.Sprint("v", i+1))
		fixture.Git(t, dir, "tag", refs[0])
	}
	return dir, serveWith(t, reader.Options{Source: dir, Refs: refs})
}

func TestChangesBetweenTags(t *testing.T) {
	const advice = "# Glazes\n\nStir the glaze well before each dip.\n\nWipe the foot of the pot clean.\n\n"
	dir, s := tagged(t, fixture.Files{
		"docs/same.md":       "# Same\n\nSee [new](new.md).\n",
		"docs/old/gone.md":   "# Gone\n",
		"docs/old/exact.md":  "# Exact\n\nSee [above](#exact).\n",
		"docs/old/glaze.md":  advice + "Dip once.\n",
		"docs/old/index.md":  "# Overview\n\nAll about the old wheel.\n",
		"docs/old/merged.md": "# Cones\n",
		"docs/beta.md":       "---\nstability: beta\n---\n# Beta\n",
		"docs/fire.md":       "# Fire\n\n## Heat\n\nUse 900 degrees.\n\n## Wood\n\nOak.\n\n## Cool\n\nWait.\n",
	}, fixture.Files{
		"docent.yaml":          "redirects:\n  - {from: /old/merged, to: /guide/heat}\n",
		"docs/same.md":         "# Same\r\n\r\nSee [new](new.md).\r\n",
		"docs/new.md":          "# New\n",
		"docs/guide/copy.md":   "# Exact\n\nSee [above](#exact).\n",
		"docs/guide/glazes.md": advice + "Dip twice.\n",
		"docs/guide/index.md":  "# Overview\n\nNothing like what was there before.\n",
		"docs/guide/heat.md":   "# Measuring heat\n",
		"docs/beta.md":         "---\nstability: deprecated\n---\n# Beta\n",
		"docs/fire.md":         "# Fire\n\n## Heat\n\nUse 1200 degrees.\n\n## Cool\n\nWait.\n\n## Gas\n\nPropane.\n",
	})
	r := s.changes(`{"from":"1","prefix":"/old"}`)
	equal(t, "under a folder of the old version", r.String(),
		"removed /old/index, removed /old/gone, moved /guide/copy < /old/exact, moved /guide/glazes < /old/glaze, moved /guide/heat < /old/merged")
	equal(t, "the diff of a page that only moved", r.Changes[2].Diff, "")
	contains(t, r.Changes[3].Diff, "-Dip once.\n+Dip twice.\n")

	r = s.changes(`{"from":"v1","to":"v2"}`)
	equal(t, "counts", fmt.Sprint(r.From, r.To, r.Counts, r.Total, r.NextCursor), "v1v2{2 3 2 2 1} 9")
	equal(t, "commit", *r.whole.Provenance.SourceRevision, fixture.Git(t, dir, "rev-parse", "v2"))
	equal(t, "earlier commit", *r.AlsoFrom[0].SourceRevision, fixture.Git(t, dir, "rev-parse", "v1"))
	beta, fire := r.Changes[7], r.Changes[8]
	equal(t, "fields", fmt.Sprint(beta.Fields), "[{stability beta deprecated}]")
	equal(t, "sections", fmt.Sprint(fire.Sections), "[{changed /fire#heat} {added /fire#gas} {removed /fire#wood}]")
	contains(t, r.whole.text, fire.Diff, "-Use 900 degrees.\n", "removed section /fire#wood", "docs/fire.md", `"deprecated"`, "fromUrl: /old/glaze", r.whole.Provenance.BuildHash)

	equal(t, "backwards", s.changes(`{"from":"v2","version":"v1","url":"/new"}`).String(), "removed /new")
	equal(t, "by the old address", s.changes(`{"from":"v1","url":"docs/old/glaze.md"}`).String(), "moved /guide/glazes < /old/glaze")
	equal(t, "the same page", s.changes(`{"from":"v1","url":"same"}`).String(), "unchanged /same")
	equal(t, "a removed page", s.changes(`{"from":"v1","url":"/old/gone"}`).Changes[0].Diff, "@@ -1,1 +0,0 @@\n-# Gone\n")
	equal(t, "the same version", s.changes(`{"from":"v2","to":"v2"}`).Total, 0)

	s.refused("get_changes", `{"from":"v9"}`, "unknown_version", "- v1", "- v2")
	s.refused("get_changes", `{"from":"v1","to":"v9"}`, "unknown_version", "- v1")
	s.refused("get_changes", `{"to":"v2"}`, "invalid_argument", `"from" is required`)
	s.refused("get_changes", `{"from":"v1","to":"v2","version":"v1"}`, "invalid_argument", "different versions")
	s.refused("get_changes", `{"from":"v1","sourceRevision":"0123456789"}`, "revision_mismatch")
	s.refused("get_changes", `{"from":"v1","url":"/fier"}`, "not_found", "/fire")
	s.refused("get_changes", `{"from":"v1","prefix":"/giude"}`, "not_found", "/guide")
	s.refused("get_changes", `{"from":"v1","cursor":"3"}`, "invalid_argument", "cursor")
}

func TestChangesComeInPartsThatJoin(t *testing.T) {
	before, after := fixture.Files{}, fixture.Files{}
	const pages, sections = 120, 250
	for i := range pages {
		name := fmt.Sprintf("docs/p%03d.md", i)
		before[name], after[name] = fmt.Sprintf("# Page %d\n\nOld.\n", i), fmt.Sprintf("# Page %d\n\nNew.\n", i)
	}
	var want strings.Builder
	for i := range sections {
		fmt.Fprintf(&want, "## Part %d\n%s\n", i, strings.Repeat("é", i))
	}
	want.WriteString(strings.Repeat("long ", 5000) + "line\n")
	before["docs/a.md"], after["docs/a.md"] = "# A\n", "# A\n"+want.String()
	_, s := tagged(t, before, after)
	parts := func(arguments string, take func(changesReply)) (n int) {
		for cursor := ""; n == 0 || cursor != ""; n++ {
			r := s.changes(fmt.Sprintf(`{"from":"v1","cursor":%q%s}`, cursor, arguments))
			take(r)
			cursor = r.NextCursor
			contains(t, r.whole.text, cursor)
		}
		return n
	}

	var listed []string
	n := parts("", func(r changesReply) {
		if size := max(len(r.whole.text), len(r.whole.structured)); size > 11000 {
			t.Errorf("a part has %d bytes", size)
		}
		for _, c := range r.Changes {
			listed = append(listed, c.URL)
		}
	})
	if n < 2 || len(listed) != pages+1 || len(slices.Compact(listed)) != pages+1 {
		t.Errorf("%d parts list %d pages", n, len(listed))
	}

	diff, named := "", 0
	parts(`,"url":"/a"`, func(r changesReply) { diff, named = diff+r.Changes[0].Diff, named+len(r.Changes[0].Sections) })
	equal(t, "sections", named, sections)
	_, added, _ := strings.Cut(diff, " # A\n+")
	equal(t, "the joined diff gives the added text", strings.ReplaceAll(added, "\n+", "\n") == want.String(), true)
	summary := s.changes(`{"from":"v1"}`)
	equal(t, "diffOmitted", summary.Changes[0].DiffOmitted, len([]rune(diff)))
	equal(t, "sectionsOmitted", summary.Changes[0].SectionsOmitted+len(summary.Changes[0].Sections), sections)
	contains(t, summary.whole.text, "diffOmitted", "sectionsOmitted", "that page's url")
}

func TestChangesBetweenVersionsInOneTree(t *testing.T) {
	const links = "# Links\n\n[Fire](guide/fire.md#heat), [below](#links), [![Kiln](img/kiln.png)](guide/fire.md), [broken](nowhere).\n"
	files := fixture.Files{
		"docusaurus.config.js": "module.exports = {title: 'Kiln', url: 'https://kiln.example', baseUrl: '/', presets: [['classic', {docs: {}}]]};",
		"versions.json":        `["2.0", "1.0"]`,
	}
	for dir, heat := range map[string]string{"docs": "1300", "versioned_docs/version-2.0": "1200", "versioned_docs/version-1.0": "900"} {
		files[dir+"/links.md"] = links
		files[dir+"/guide/fire.md"] = "# Fire\n\nSee [links](../links.md).\n\n## Heat\n\nUse " + heat + " degrees.\n"
		files[dir+"/guide/only-"+heat+".md"] = "# Only " + heat + "\n"
	}
	s := serve(t, fixture.Dir(t, files))
	for _, prefix := range []string{"", "/docs/guide", "https://kiln.example/docs/1.0/guide/"} {
		r := s.changes(fmt.Sprintf(`{"from":"1.0","to":"2.0","prefix":%q}`, prefix))
		equal(t, "under "+prefix, strings.ReplaceAll(r.String(), "https://kiln.example", ""),
			"removed /docs/1.0/guide/only-900, added /docs/guide/only-1200, changed /docs/guide/fire < /docs/1.0/guide/fire")
	}
	for _, from := range []string{"1.0", "2.0"} {
		r := s.changes(`{"from":"` + from + `","to":"next","url":"/docs/next/guide/fire"}`)
		equal(t, "sections", fmt.Sprint(r.Changes[0].Sections), "[{changed /docs/next/guide/fire#heat}]")
		contains(t, r.whole.text, "lines: +1 -1\n")
		equal(t, "a page whose links differ by their version", s.changes(`{"from":"` + from + `","to":"next","url":"links"}`).Changes[0].Change, "unchanged")
	}
	s.refused("get_changes", `{"from":"1.0","to":"2.0","url":"/docs/next/links"}`, "invalid_argument", "next")
}

func TestChangesWhereAVersionsFolderIsNotItsName(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{
		"docs.json": `{"name": "Kiln", "navigation": {"versions": [
			{"version": "Stable", "pages": ["api/two/a", "api/two/b"]}, {"version": "Legacy", "pages": ["api/one/a", "api/one/b"]}]}}`,
		"api/one/a.mdx": "# A\n\n[B](/api/one/b)\n", "api/one/b.mdx": "# B\n\nOld.\n",
		"api/two/a.mdx": "# A\n\n[B](/api/two/b)\n", "api/two/b.mdx": "# B\n\nNew.\n",
	}))
	equal(t, "changes", s.changes(`{"from":"legacy"}`).String(), "changed /api/two/b < /api/one/b")
}

func TestChangesIsListedOnlyWithVersions(t *testing.T) {
	isChanges := func(tool *mcp.Tool) bool { return tool.Name == "get_changes" }
	equal(t, "listed with one version", slices.ContainsFunc(serve(t, fixture.Dir(t, kiln)).tools(), isChanges), false)
	_, s := tagged(t, kiln, kiln)
	tools := s.tools()
	tool := tools[slices.IndexFunc(tools, isChanges)]
	schema, err := json.Marshal(tool.InputSchema)
	fixture.Must(t, err)
	if size := len(tool.Name) + len(tool.Description) + len(schema); size >= 650 {
		t.Errorf("the definition takes %d bytes; the limit is 650", size)
	}
}
