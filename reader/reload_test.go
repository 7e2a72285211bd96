package reader_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func (s served) awaitHits(query, want string) {
	s.t.Helper()
	fixture.Eventually(s.t, fmt.Sprintf("%q to find %q", query, want), func() bool {
		return urls(s.call("search_docs", fmt.Sprintf(`{"query":%q}`, query)).Results) == want
	})
}

func TestChangesShowWhileServing(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"docs/a.md": "walrus", "docs/b.md": "b"})
	s := serve(t, dir)
	cursor := s.call("list_docs", `{"limit":1}`).NextCursor
	equal(t, "tools without code to offer", len(s.tools()), 8)

	fixture.Write(t, dir, fixture.Files{"docs/a.md": "badger"}) // the same size
	s.awaitHits("badger", "/a")
	s.awaitHits("walrus", "")
	s.refused("list_docs", fmt.Sprintf(`{"cursor":%q}`, cursor), "stale_cursor")

	fixture.Write(t, dir, fixture.Files{"docs/new/deep/c.md": "otter\n```\ncode\n```"})
	s.awaitHits("otter", "/new/deep/c")
	equal(t, "tools", len(s.tools()), 9)

	fixture.Must(t, os.Rename(filepath.Join(dir, "docs", "new"), filepath.Join(dir, "docs", "moved")))
	s.awaitHits("otter", "/moved/deep/c")
	fixture.Write(t, dir, fixture.Files{"docs/moved/deep/c.md": "heron"})
	s.awaitHits("heron", "/moved/deep/c")

	fixture.Write(t, dir, fixture.Files{".gitignore": "moved/"})
	s.awaitHits("heron", "")
	fixture.Must(t, os.Remove(filepath.Join(dir, "docs", "b.md")))
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "---\ndraft: true\n---\nbadger"})
	fixture.Eventually(t, "the last page to go", func() bool { return s.call("list_docs", `{}`).Total == 0 })
}

func TestProvenanceFollowsGit(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	fixture.Git(t, dir, "remote", "add", "origin", "git@github.com:o/kiln.git")
	s := serve(t, dir)
	read := func() reply { return s.call("read_page", `{"url":"/index"}`) }
	before := read()
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "changed"})
	fixture.Eventually(t, "the edit", func() bool { return read().Markdown == "changed\n" })
	edited := read()
	if p := edited.Provenance; !p.Dirty || p.BuildHash == before.Provenance.BuildHash || edited.SourceURL != "" {
		t.Errorf("got %v and sourceUrl %q", p, edited.SourceURL)
	}
	commit := fixture.Commit(t, dir)
	fixture.Eventually(t, "the commit", func() bool { return *read().Provenance.SourceRevision == commit })
	if r := read(); r.Provenance.Dirty || r.Provenance.BuildHash != edited.Provenance.BuildHash || !strings.Contains(r.SourceURL, commit) {
		t.Errorf("got %v and sourceUrl %q", r.Provenance, r.SourceURL)
	}
}

func TestFailedReloadKeepsTheOldSnapshot(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"docs/a.md": "walrus", "NOTES.md": "private"})
	s := serve(t, dir)
	logged := func(cause string) {
		t.Helper()
		fixture.Eventually(t, cause, func() bool { return strings.Contains(s.log.String(), cause) })
		equal(t, "pages", urls(s.call("list_docs", `{}`).Pages), "/a")
	}
	s.awaitHits("walrus", "/a")
	fixture.Must(t, os.Rename(filepath.Join(dir, "docs"), filepath.Join(dir, "away")))
	logged("the folder docs is gone")
	fixture.Must(t, os.Rename(filepath.Join(dir, "away"), filepath.Join(dir, "docs")))

	fixture.Write(t, dir, fixture.Files{"docent.yaml": "name: a\nnmae: b\n"})
	logged("docent.yaml:2: unknown key")
	fixture.Must(t, os.Rename(dir, dir+".away"))
	logged("there is no folder")

	fixture.Write(t, dir, fixture.Files{"docs/a.md": "badger"})
	s.awaitHits("badger", "/a")
}

func TestSourceLinkSwappedToANewRelease(t *testing.T) {
	dir := fixture.Dir(t, fixture.Files{"one/a.md": "walrus", "two/a.md": "badger"})
	fixture.Link(t, dir, "current", "one")
	s := serve(t, filepath.Join(dir, "current"))
	s.awaitHits("walrus", "/a")
	fixture.Link(t, dir, "next", "two")
	fixture.Must(t, os.Rename(filepath.Join(dir, "next"), filepath.Join(dir, "current")))
	s.awaitHits("badger", "/a")
}
