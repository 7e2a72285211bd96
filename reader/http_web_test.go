package reader_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

const asBrowser = "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// between returns the text from the first start up to the next end.
func between(s, start, end string) string {
	_, s, _ = strings.Cut(s, start)
	s, _, _ = strings.Cut(s, end)
	return s
}

var href = regexp.MustCompile(`href="([^"]*)"`)

func hrefsIn(markup string) (links []string) {
	for _, match := range href.FindAllStringSubmatch(markup, -1) {
		links = append(links, html.UnescapeString(match[1]))
	}
	return links
}

func TestOnlyABrowserGetsThePageAtTheEndpoint(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, kiln)})
	for accept, want := range map[string]string{
		asBrowser: "text/html", "Accept: text/html": "text/html",
		"Accept: ": "application/json", "Accept: */*": "application/json", "Accept: application/json, text/html": "application/json",
	} {
		got := s.fetch("GET", "/mcp", accept)
		contains(t, got.Get("Content-Type"), want)
		contains(t, strings.Join(got.Values("Vary"), ",")+",", "Accept,")
	}
	equal(t, "a stream", s.fetch("GET", "/mcp", "Accept: text/html, text/event-stream").status, http.StatusMethodNotAllowed)
}

func TestThePageHasTheClientsOfDiscovery(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, kiln), Auth: auth.Options{Token: staticToken}})
	const token = "Authorization: Bearer " + staticToken
	var discovery discovery
	fixture.Must(t, json.Unmarshal([]byte(s.fetch("GET", "/mcp", token).body), &discovery))
	equal(t, "clients", len(discovery.Clients), 5)
	for _, path := range []string{"/", "/mcp"} {
		got := s.fetch("GET", path, asBrowser, token)
		for _, client := range discovery.Clients {
			contains(t, html.UnescapeString(got.body), client.File, client.Configuration)
		}
		contains(t, got.body, "ChatGPT", "DOCENT_TOKEN")
		contains(t, got.Get("Cache-Control"), "private")
		hasNone(t, path, got.body, staticToken)
	}
}

func TestThePageTakesNoAddressFromARequest(t *testing.T) {
	o := openPrivate(t, auth.Options{}, reader.Place{BasePath: "/base"})
	body := o.ask("GET", "/base/mcp", "", asBrowser, "X-Forwarded-Host: evil.test").Body.String()
	contains(t, body, `data-origin="https://HOST"`, "https://HOST/base/mcp", `src="/base/_docent/page.js"`)
	hasNone(t, "the page", body, "evil.test", "docs.example.com")

	o = openPrivate(t, auth.Options{}, reader.Place{PublicURL: "https://docs.example.com/base", BasePath: "/"})
	contains(t, o.ask("GET", "/mcp", "", asBrowser).Body.String(), "<code>https://docs.example.com/base/mcp<", `action="/base/_docent/search"`, `href="/base/_docent/page.css"`)
}

func TestTheAgentsViewIsWhatReadPageGives(t *testing.T) {
	s := serve(t, fixture.Dir(t, glaze))
	read := s.call("read_page", `{"url":"/mixing"}`)
	body := s.file("/mixing?view=agent")
	equal(t, "text", html.UnescapeString(between(body, `<pre class="markdown"><code>`, "</code></pre>")), read.Markdown)
	contains(t, body, read.SHA256)
}

func TestSearchInABrowserKeepsToItsVersion(t *testing.T) {
	_, s := tagged(t, fixture.Files{"docs/a.md": "# Old\n\n## Cones\n\nFire to cone six.\n"}, fixture.Files{"docs/a.md": "# New\n\nFire to cone ten.\n"})
	contains(t, s.file("/@v1/a"), `name="version" value="v1"`, `href="/a">`, `class="version" title="Version">v1<`)
	for query, want := range map[string]string{"q=cone": "[/a]", "q=cone&version=v1": "[/@v1/a#cones]", "q=six": "[]", "q=": "[]"} {
		equal(t, query, fmt.Sprint(hrefsIn(s.file("/_docent/search?live&"+query))), want)
	}
	contains(t, s.file("/_docent/search?q=%22%3E%3Cb%3Eten"), "cone <mark>ten</mark>", `value="&#34;&gt;&lt;b&gt;ten"`)
	equal(t, "another version", s.fetch("GET", "/_docent/search?q=cone&version=v3").status, http.StatusNotFound)
	equal(t, "a long query", s.fetch("GET", "/_docent/search?q="+strings.Repeat("a", 2001)).status, http.StatusBadRequest)
}

func TestEveryPageOfALargeSiteCanBeReached(t *testing.T) {
	files := fixture.Files{}
	for i := range 700 {
		files[fmt.Sprintf("docs/g%d/p%03d.md", i/650, i)] = "# Glaze\n"
	}
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, files)})
	reached := map[string]bool{}
	for next := []string{"/"}; len(next) > 0; next = next[1:] {
		menu := between(s.file(next[0]), `<nav class="menu"`, "</nav>")
		links := hrefsIn(menu)
		equal(t, "the menu is bounded", len(links) < 320, true)
		for i, link := range links {
			if !reached[link] && (len(links) == 2 || i >= len(links)-2) {
				next = append(next, link)
			}
			reached[link] = true
		}
		if next[0] != "/" {
			contains(t, menu, `href="`+next[0]+`" aria-current="page"`)
		}
	}
	equal(t, "by the menu", len(reached), len(files))

	clear(reached)
	for more := "/_docent/search?q=glaze"; strings.HasPrefix(more, "/_docent/"); {
		for _, more = range hrefsIn(between(s.file(more), `<div class="results">`, "</div>")) {
			reached[more] = true
		}
	}
	equal(t, "by search, with the links to more", len(reached), len(files)+len(files)/10-1)
}

func TestAMissingPageKeepsTheMenu(t *testing.T) {
	got := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, glaze)}).fetch("GET", "/secret", asBrowser)
	equal(t, "status", got.status, http.StatusNotFound)
	contains(t, got.body, `href="/mixing"`)
	contains(t, got.Get("Content-Security-Policy"), "default-src 'none'")
	hasNone(t, "the page", strings.ToLower(got.body), "zeppelin", "secret", "/quiet")
}

func TestDeepTagsAreShownAsText(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, fixture.Files{"deep.md": "# Deep\n\nA " + strings.Repeat("<b>", 2000) + "end\n"})})
	content := between(s.file("/deep"), "<main", "</main>")
	contains(t, content, "end")
	equal(t, "ends", strings.Count(content, "</b>"), strings.Count(content, "<b>"))
}
