package reader_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

var editions = fixture.Archive(`
-- docent.yaml --
locales:
  - {name: en, path: docs}
  - {name: fr-CA, path: docs/v2/fr}
redirects:
  - {from: /setup, to: "/v2/install#port"}
  - {from: /chat, to: "https://chat.test/"}
-- docs/about.md --
# About
-- docs/v1/install.md --
# Install
The port is 1111.
-- docs/v2/install.md --
# Install
## Port
The port is 2222.
-- docs/v2/fr/install.md --
# Installer
Les chevaux écoutent le port.
`)

func (r reply) scopes() string {
	return joined(r.OtherScopes, func(i item) string { return i.Kind + ":" + i.Label + ":" + i.URL })
}

func TestVersionsAndLocales(t *testing.T) {
	s := serve(t, fixture.Dir(t, editions))
	for arguments, want := range map[string]string{
		`"limit":5`: "v2 en /v2/install", `"version":"v1"`: "v1 en /v1/install", `"version":"1"`: "v1 en /v1/install", `"url":"/v1/install"`: "v1 en /v1/install",
		`"url":"/about","version":"v1"`: "v1 en /v1/install", `"locale":"FR_ca"`: "v2 fr-CA /v2/fr/install", `"prefix":"/v2/fr"`: "v2 fr-CA /v2/fr/install",
	} {
		r := s.call("search_docs", `{"query":"port",`+arguments+`}`)
		equal(t, arguments, r.Provenance.Version+" "+r.Provenance.Locale+" "+urls(r.Results), want)
	}
	contains(t, s.call("read_page", `{"url":"/v1/install"}`).text, "1111", "version v1")
	contains(t, s.call("read_page", `{"url":"install","version":"v1"}`).text, "1111")
	s.refused("read_page", `{"url":"/v2/install","version":"v1"}`, "invalid_argument", `in version "v2"`, "- /v1/install")
	s.refused("list_docs", `{"url":"/v2/install","locale":"fr-CA"}`, "invalid_argument")
	s.refused("search_docs", `{"query":"port","version":"v9"}`, "unknown_version", "- v2\n- v1")
	s.refused("search_docs", `{"query":"port","version":"v1","locale":"fr-CA"}`, "unknown_locale", "- en")
	s.refused("search_docs", `{"query":"port","project":"x"}`, "invalid_argument", `Unknown argument "project"`)

	equal(t, "other scopes", s.call("list_docs", `{}`).scopes(), "locale:fr-CA:/v2/fr/install version:v1:/v1/install")
	equal(t, "other scopes", s.call("get_navigation", `{"version":"v1"}`).scopes(), "version:v2:/v2/install")
	equal(t, "French stems", s.call("search_docs", `{"query":"cheval","locale":"fr-CA"}`).Total, 1)
	contains(t, s.call("search_docs", `{"query":"chevaux"}`).text, `in \"fr-CA\"`)
	contains(t, s.call("get_sections", `{"ids":["/v2/install#port","/v1/install#install"]}`).text, "provenance: version v2", "alsoFrom: version v1")
}

func TestRedirects(t *testing.T) {
	s := serve(t, fixture.Dir(t, editions))
	contains(t, s.call("read_page", `{"url":"/setup/"}`).text, "section: /v2/install#port", "redirectedFrom: /setup/")
	outside := s.call("read_page", `{"url":"/chat"}`)
	contains(t, outside.text, "redirectsTo: https://chat.test/")
	contains(t, outside.structured, `"redirectsTo":"https://chat.test/"`)
	s.refused("get_sections", `{"ids":["/chat"]}`, "not_found", "https://chat.test/")
}

func TestProjects(t *testing.T) {
	s := serve(t, fixture.Dir(t, fixture.Files{
		"docent.yaml": "exclude: [inner.md]\nprojects:\n- {name: kiln, path: ., description: Bakes}\n- {name: loom, path: packages/loom}\n" +
			"- {name: soon, path: docs/soon, draft: true}\n",
		"docs/start.md": "# Start\nA walrus.", "docs/soon/start.md": "# Zeppelin walrus",
		"packages/loom/docent.yaml": "url: https://loom.test\ninstructions: Weave.", "packages/loom/docs/start.md": "# Walrus\nA walrus.",
		"packages/loom/docs/inner.md": "# Zeppelin walrus",
	}))
	projects := s.call("list_projects", `{}`).text
	contains(t, projects, `"name":"kiln","description":"Bakes","url":"/kiln/start","pages":1`, `"name":"loom"`, "Weave.")
	equal(t, "the draft is hidden", strings.Contains(projects, "soon"), false)
	all := s.call("search_docs", `{"query":"walrus"}`)
	equal(t, "all", joined(all.Results, func(i item) string { return i.Project + ":" + i.URL }), "loom:https://loom.test/start kiln:/kiln/start")
	first := s.call("search_docs", `{"query":"walrus","limit":1}`)
	equal(t, "paged", urls(first.Results)+" "+urls(s.call("search_docs", fmt.Sprintf(`{"query":"walrus","cursor":%q}`, first.NextCursor)).Results), urls(all.Results))
	equal(t, "one", urls(s.call("list_docs", `{"project":"kiln"}`).Pages), "/kiln/start")
	equal(t, "by URL", s.call("read_page", `{"url":"https://loom.test/start"}`).Provenance.Project, "loom")
	equal(t, "by id", s.call("read_page", `{"url":"/start"}`).Provenance.Project, "loom")
	s.refused("read_page", `{"url":"start"}`, "invalid_argument", "- kiln\n- loom")
	s.refused("search_docs", `{"query":"walrus","project":"soon"}`, "unknown_project", "- kiln\n- loom")
}

func TestVersionsFromGit(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"NOTES.md": "A private walrus."})
	fixture.Git(t, dir, "tag", "v0.1")
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "An old walrus.", "docs/internal.md": "A private walrus.", "docs/gone.md": "Gone."})
	old := fixture.Commit(t, dir)
	fixture.Git(t, dir, "tag", "v1.0")
	fixture.Git(t, dir, "rm", "-q", "docs/gone.md")
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "A new walrus.", "docent.yaml": "tags: [v*]\nexclude: [internal.md]\nurl: https://kiln.test\n"})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, fixture.Files{"docs/a.md": "An unsaved walrus."})

	s := serve(t, dir)
	equal(t, "versions", s.call("list_docs", `{}`).scopes(), "version:v1.0:https://kiln.test/a")
	contains(t, s.log.String(), "v0.1 is not served")
	tagged := s.call("get_context", `{"query":"walrus","version":"v1.0"}`)
	if p := tagged.Provenance; ids(tagged.Sections) != "/a#@intro" || *p.SourceRevision != old || p.Dirty {
		t.Errorf("got %s", tagged.text)
	}
	contains(t, s.call("read_page", fmt.Sprintf(`{"url":"/a","sourceRevision":%q}`, old)).text, "An old walrus.")

	s.refused("read_page", `{"url":"/gone"}`, "not_found", `in version "v1.0"`)
	s.call("read_page", `{"url":"/gone","version":"v1.0"}`)

	fixture.Git(t, dir, "tag", "v2.0")
	fixture.Eventually(t, "the new tag", func() bool { return !s.try("read_page", `{"url":"/a","version":"v2.0"}`).failed })
	contains(t, serveWith(t, reader.Options{Source: dir, Refs: []string{"main"}}).call("read_page", `{"url":"/a"}`).text, "A new walrus.", "version main", "dirty false")
}

func TestLastChanged(t *testing.T) {
	t.Setenv("GIT_COMMITTER_DATE", "2020-01-02T03:04:05Z")
	dir := fixture.Repo(t, fixture.Files{"a.md": "walrus", "g/b.md": "walrus", "c.md": "---\nlastmod: 2019-05-06T07:00:00Z\n---\nwalrus", "d.md": "walrus"})
	t.Setenv("GIT_COMMITTER_DATE", "2021-02-03T03:04:05Z")
	fixture.Write(t, dir, fixture.Files{"g/b.md": "Walrus"})
	fixture.Commit(t, dir)
	fixture.Write(t, dir, fixture.Files{"d.md": "WALRUS"})
	days := func(dir string) (all string) {
		s := serve(t, dir)
		for _, name := range []string{"/a", "/g/b", "/c", "/d"} {
			all += s.call("search_docs", fmt.Sprintf(`{"query":"walrus","prefix":%q}`, name)).Results[0].LastChanged + ";"
		}
		return all
	}
	equal(t, "days", days(dir), "2020-01-02;2021-02-03;2019-05-06;;")
	shallow := filepath.Join(t.TempDir(), "shallow")
	fixture.Git(t, dir, "clone", "-q", "--depth=1", "file://"+filepath.ToSlash(dir), shallow)
	equal(t, "days in a shallow clone", days(shallow), ";;2019-05-06;;")
}

func TestAgentContract(t *testing.T) {
	const front = `---
agent:
  task: Rotate a key
  appliesTo: {framework: [astro, next], version: ">=2", package: kiln}
  prerequisites: [A quorum, "# of admins"]
  files: keys.toml
  commands:
    - kiln stop
    - run: |
        kiln rotate
        kiln start
      description: Swap them
  verification:
    - {run: kiln status, expect: ok}
  failureModes:
    - {symptom: Locked, resolution: Wait}
  rolback: [Restore]
  tokenBudget: 900
`
	const contract = "> Agent contract\n\n- **Task:** Rotate a key\n- **Framework:** astro, next\n- **Version:** >=2\n- **Package:** kiln\n" +
		"- **Prerequisites:**\n  - A quorum\n  - \\# of admins\n- **Files:** `keys.toml`\n" +
		"- **Commands:**\n  - `kiln stop`\n  - Swap them\n    ```sh\n    kiln rotate\n    kiln start\n    ```\n" +
		"- **Verification:** `kiln status` (expect: ok)\n- **Failure modes:** Locked → Wait\n\n"
	s := serve(t, fixture.Dir(t, fixture.Files{
		"own.md": front + "---\n# Keys\n\nBody text.\n", "titled.mdx": front + "title: Keys\n---\nimport X from './x.js'\n\n<X>Body text.</X>\n",
	}))
	for _, name := range []string{"own", "titled"} {
		r := s.call("read_page", fmt.Sprintf(`{"url":%q}`, name))
		equal(t, name, r.Markdown, "# Keys\n\n"+contract+"Body text.\n")
		contains(t, r.structured, `"framework":["astro","next"]`, `{"expect":"ok","run":"kiln status"}`, `"tokenBudget":900`)
	}
	equal(t, "searchable", s.call("search_docs", `{"query":"quorum"}`).Total, 2)
	equal(t, "description", s.call("list_docs", `{}`).Pages[0].Description, "Body text.")
	contains(t, s.log.String(), `did you mean \"rollback\"`)
}

func TestIncludesLeakNothingAndFollowEdits(t *testing.T) {
	const secret = "Zeppelin"
	dir := fixture.Repo(t, fixture.Files{
		"mkdocs.yml": "site_name: Kiln\nmarkdown_extensions: [pymdownx.snippets]\n", "docent.yaml": "exclude: [internal/]\n", ".gitignore": "build/\n*.key\n",
		"src/main.txt": "A walrus.\n", ".env": secret, "docs/draft.md": "---\ndraft: true\n---\n" + secret, "docs/internal/x.txt": secret,
		"docs/good.md": "--8<-- \"src/main.txt\"\n", "docs/built.md": "--8<-- \"build/api.md\"\n", "docs/loop.md": "--8<-- \"docs/loop.md\"\n",
	})
	fixture.Write(t, filepath.Dir(dir), fixture.Files{"outside.txt": secret, "site/a.key": secret})
	fixture.Link(t, dir, "src/link.txt", "../docs/internal/x.txt")
	fixture.Link(t, dir, "docs/linked.md", "internal/x.txt")
	targets := []string{".env", "docs/draft.md", "docs/internal/x.txt", "src/link.txt", "../outside.txt", "a.key", "missing.txt", filepath.Dir(dir) + "/outside.txt"}
	for i, target := range targets {
		fixture.Write(t, dir, fixture.Files{fmt.Sprintf("docs/bad%d.md", i): fmt.Sprintf("--8<-- %q\n", target)})
	}
	fixture.Commit(t, dir)
	s := serve(t, dir)
	for i, target := range targets {
		page := s.call("read_page", fmt.Sprintf(`{"url":"/bad%d"}`, i))
		if strings.Contains(page.text, secret) || !strings.Contains(page.Markdown, filepath.Base(target)) || page.Provenance.Dirty {
			t.Errorf("%s: got %s", target, page.text)
		}
		contains(t, s.log.String(), fmt.Sprintf("docs/bad%d.md", i))
	}
	s.awaitHits(secret, "")
	contains(t, s.log.String(), "docs/loop.md:1")
	contains(t, s.call("read_page", `{"url":"/built"}`).Markdown, "build")
	equal(t, "a file that the build makes is no fault", strings.Contains(s.log.String(), "built.md"), false)

	s.awaitHits("walrus", "/good/")
	fixture.Write(t, dir, fixture.Files{"src/main.txt": "A badger.\n"})
	s.awaitHits("badger", "/good/")
	equal(t, "dirty", s.call("list_docs", `{}`).Provenance.Dirty, true)
	fixture.Must(t, os.Remove(filepath.Join(dir, "src", "main.txt")))
	s.awaitHits("badger", "")
	fixture.Write(t, dir, fixture.Files{"src/main.txt": "An otter.\n"})
	s.awaitHits("otter", "/good/")
}
