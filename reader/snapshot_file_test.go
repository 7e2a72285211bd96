package reader_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/loader"
	"github.com/docent-mcp/docent/reader"
)

// buildFile writes a snapshot file, and returns its bytes.
func buildFile(t *testing.T, name, dir string, refs ...string) []byte {
	t.Helper()
	live, err := loader.Start([]loader.Input{{Location: dir, Refs: refs}},
		loader.Options{Logger: slog.New(slog.DiscardHandler)})
	fixture.Must(t, err)
	snap, err := live.Wait(t.Context())
	fixture.Must(t, err)
	fixture.Must(t, snap.Save(name))
	data, err := os.ReadFile(name)
	fixture.Must(t, err)
	return data
}

func onePage(t *testing.T, title string) string {
	t.Helper()
	return fixture.Dir(t, fixture.Files{"a.md": "# " + title + "\n"})
}

func (s served) awaitTitle(title string) {
	s.t.Helper()
	fixture.Eventually(s.t, title+" is served", func() bool { return s.call("read_page", `{"url":"/a"}`).Title == title })
}

func TestAFileAnswersAsItsSource(t *testing.T) {
	repo := fixture.Repo(t, kiln)
	fixture.Git(t, repo, "remote", "add", "origin", "git@git.example:team/kiln.git")
	fixture.Git(t, repo, "tag", "v1")
	fixture.Write(t, repo, fixture.Files{
		"docent.yaml":        "instructions: Cite pages.\nredirects: [{from: /setup, to: /guide/install}]\nlocales: [{name: en, path: docs}, {name: de, path: docs/de}]\n",
		"docs/de/index.md":   "# Ofen\n\nKiln backt Seiten.\n",
		"docs/guide/fire.md": "---\nagent: {task: Fire a kiln}\n---\n# Firing\n\nHeat the kiln.\n",
		"docs/index.md":      "# Kiln\n\nKiln bakes sites.\n",
	})
	fixture.Commit(t, repo)
	fixture.Git(t, repo, "tag", "v2")
	name := filepath.Join(t.TempDir(), "docs.bin")
	buildFile(t, name, repo, "v2", "v1")
	built, stored := serveWith(t, reader.Options{Source: repo, Refs: []string{"v2", "v1"}}), serve(t, name)
	equal(t, "instructions", stored.InitializeResult().Instructions, built.InitializeResult().Instructions)
	for tool, calls := range map[string][]string{
		"search_docs":           {`{"query":"kiln"}`, `{"query":"tarbal","version":"v1"}`, `{"query":"seite","locale":"de"}`},
		"search_sections":       {`{"query":"apt repository"}`},
		"get_context":           {`{"query":"install on linux"}`},
		"read_page":             {`{"url":"/setup"}`, `{"url":"/guide/fire"}`, `{"url":"/guide/instal"}`, `{"url":"/guide/secret"}`, `{"url":"café menu"}`},
		"get_sections":          {`{"ids":["/guide/install#linux"]}`},
		"list_docs":             {`{}`, `{"version":"v1","prefix":"/guide"}`},
		"query_docs_filesystem": {`{"command":"tree; cat **/*.md"}`, `{"command":"grep -r Kiln /","version":"v1"}`},
		"get_navigation":        {`{}`},
		"get_code_examples":     {`{"url":"/guide/install"}`},
		"get_changes":           {`{"from":"v1"}`, `{"from":"v1","url":"/index"}`},
	} {
		for _, arguments := range calls {
			got, want := stored.try(tool, arguments), built.try(tool, arguments)
			equal(t, tool+" "+arguments, got.text+got.structured, want.text+want.structured)
		}
	}
	contains(t, stored.call("read_page", `{"url":"/setup"}`).SourceURL, "https://git.example/team/kiln/blob/")
}

func TestAReplacedFileIsReloadedAndADamagedOneIsNot(t *testing.T) {
	name := filepath.Join(t.TempDir(), "docs.docent")
	first := buildFile(t, name, onePage(t, "First"))
	s := serve(t, name)
	buildFile(t, name, onePage(t, "Other"))
	s.awaitTitle("Other")

	fixture.Must(t, os.WriteFile(name, bytes.ReplaceAll(first, []byte("First"), []byte("Worst")), 0o600))
	fixture.Eventually(t, "the damage is logged", func() bool { return strings.Contains(s.log.String(), "a checksum is wrong") })
	s.awaitTitle("Other")
	fixture.Must(t, os.WriteFile(name, first, 0o600))
	s.awaitTitle("First")
}

func TestAURLIsPolled(t *testing.T) {
	t.Parallel()
	name := filepath.Join(t.TempDir(), "docs")
	versions := [][]byte{buildFile(t, name, onePage(t, "First")), buildFile(t, name, onePage(t, "Other"))}
	var current, conditional atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") != "" {
			conditional.Add(1)
		}
		n := current.Load()
		w.Header().Set("ETag", []string{`"a"`, `"b"`}[n])
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(versions[n]))
	}))
	t.Cleanup(host.Close)
	s := serve(t, host.URL+"/latest?signature=hush")
	s.awaitTitle("First")
	current.Store(1)
	s.awaitTitle("Other")
	equal(t, "a conditional request", conditional.Load() > 0, true)

	_, err := reader.Open(reader.Options{Source: host.URL + "/latest?signature=hush", Refs: []string{"main"}})
	contains(t, err.Error(), host.URL+"/latest is a snapshot file, which has no git refs")
}

func TestFilesAsProjects(t *testing.T) {
	name := filepath.Join(t.TempDir(), "docs.docent")
	buildFile(t, name, onePage(t, "Stored"))
	s := serveWith(t, reader.Options{Projects: []reader.Project{{Name: "kiln", Source: name}, {Name: "loom", Source: onePage(t, "Woven")}}})
	equal(t, "title", s.call("read_page", `{"url":"/a","project":"kiln"}`).Title, "Stored")
	contains(t, s.call("list_projects", `{}`).text, "kiln", "loom")
}
