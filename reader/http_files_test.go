package reader_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

// A fetched is an answer as it is on the wire: not decompressed, and with no redirect followed.
type fetched struct {
	status int
	http.Header
	body string
}

func (s served) fetch(method, path string, headers ...string) fetched {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, nil)
	fixture.Must(s.t, err)
	req.Header.Set("Accept-Encoding", "identity")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(req)
	fixture.Must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	fixture.Must(s.t, err)
	return fetched{response.StatusCode, response.Header, string(body)}
}

func (s served) file(path string) string {
	s.t.Helper()
	got := s.fetch("GET", path)
	equal(s.t, path, got.status, http.StatusOK)
	return got.body
}

// serveFilesOf is serveWith without a client, whose endpoint may be anywhere or off.
func serveFilesOf(t *testing.T, options reader.Options) served {
	t.Helper()
	server, err := reader.Open(options)
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	return served{t: t, url: web.URL}
}

func hasNone(t *testing.T, what, s string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(s, part) {
			t.Errorf("%s has %q:\n%s", what, part, s)
		}
	}
}

var listedLink = regexp.MustCompile(`(?m)^- \[.*?[^\\]\]\((.*?)\)`)

func linksIn(index string) (links []string) {
	for _, match := range listedLink.FindAllStringSubmatch(index, -1) {
		links = append(links, match[1])
	}
	return links
}

var glaze = fixture.Archive(`
-- docusaurus.config.js --
export default {title: 'Glaze', url: 'https://glaze.test', baseUrl: '/', presets: [['classic', {docs: {routeBasePath: '/'}}]]};
-- docent.yaml --
redirects:
  - {from: "/old", to: "/mixing#ratios"}
  - {from: "/moved/*", to: "/*"}
  - {from: "/away/*", to: "https://other.test/*"}
  - {from: "/to/*", to: "https://*"}
-- docs/mixing.md --
---
title: "Mixing ](https://evil.test) <b>"
---
See [firing](firing.md#cones), [the old page](/old) and [elsewhere](https://other.test/).

## Ratios {#ratios}

| Part | Share |
|---|--:|
| ~~Lead~~ Silica | 60 |

## Second step {#custom}

<script>alert(1)</script> <img src="https://other.test/x.png" alt="A jar" onerror="alert(2)">
[run](javascript:alert(3)) <a href="JaVaScRiPt:alert(4)" onclick="alert(5)" style="color:red">raw</a>
<iframe src="https://other.test"></iframe></div></main> <kbd>Tab</kbd> <div>
-- docs/firing.md --
# Firing

## Cones
-- docs/healthz.md --
# Healthy glazes
-- docs/sitemap.md --
# Map of the studio
-- docs/quiet.md --
---
unlisted: true
---
# Hushed
-- docs/secret.md --
---
draft: true
---
# Zeppelin
`)

func TestAPageAsMarkdownIsTheOneThatToolsRead(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	s := serve(t, dir)
	list := s.call("list_docs", `{}`)
	var routes []string
	for _, page := range list.Pages {
		got := s.fetch("GET", page.MarkdownURL)
		pointer, rest, _ := strings.Cut(got.body, "\n")
		contains(t, pointer, "(/llms.txt)")
		read := s.call("read_page", fmt.Sprintf(`{"url":%q}`, page.URL))
		equal(t, page.URL, fmt.Sprintf("%x", sha256.Sum256([]byte(rest))), read.SHA256)
		equal(t, "type", got.Get("Content-Type"), "text/markdown; charset=utf-8")
		equal(t, "provenance", got.Get("Docent-Build-Hash")+got.Get("Docent-Source-Revision")+got.Get("Docent-Page-Sha256"),
			list.Provenance.BuildHash+*list.Provenance.SourceRevision+read.SHA256)
		equal(t, "negotiated", s.fetch("GET", page.URL, "Accept: text/markdown").body, got.body)
		contains(t, s.file("/llms-full.txt"), rest)
		routes = append(routes, strings.ReplaceAll(page.MarkdownURL, "é", "%C3%A9"))
	}
	equal(t, "order", fmt.Sprint(linksIn(s.file("/llms.txt"))), fmt.Sprint(append(routes, "/llms-full.txt", "/sitemap.md")))
	contains(t, s.file("/"), "Kiln bakes", `href="/guide/install#linux"`, "Installing plugins")

	var manifest, catalog struct {
		Pages []struct{ URI, SHA256 string }
	}
	resource, err := s.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "docs://catalog"})
	fixture.Must(t, err)
	fixture.Must(t, json.Unmarshal([]byte(resource.Contents[0].Text), &catalog))
	fixture.Must(t, json.Unmarshal([]byte(s.file("/docs-manifest.json")), &manifest))
	equal(t, "manifest", fmt.Sprint(len(manifest.Pages), manifest), fmt.Sprint(4, catalog))
	contains(t, s.file("/docs-manifest.json"), list.Provenance.BuildHash, *list.Provenance.SourceRevision)
}

func TestAcceptChoosesTheForm(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, glaze)})
	for accept, want := range map[string]string{
		"": "html", "*/*": "html", "text/*": "html", "image/png": "html", "text/markdown;q=0": "html", "text/markdown;q=0.5, */*": "html", "text/html, text/markdown;q=0.9": "html",
		"text/markdown": "markdown", "Text/Markdown; charset=utf-8": "markdown", "text/html, text/markdown": "markdown", "text/html;q=0, */*": "markdown",
	} {
		for _, path := range []string{"/firing", "/"} {
			got := s.fetch("GET", path, "Accept: "+accept)
			equal(t, accept, got.Get("Content-Type"), "text/"+want+"; charset=utf-8")
			contains(t, strings.Join(got.Values("Vary"), ",")+",", "Accept,")
		}
	}
}

func TestHTMLIsSafeAndKeepsAnchorsAndLinks(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, glaze), Place: reader.Place{BasePath: "/docs"}})
	got := s.fetch("GET", "/docs/mixing")
	contains(t, got.Get("Content-Security-Policy"), "default-src 'none'")
	contains(t, got.body, `<h2 id="custom">Second step</h2>`, `href="/docs/firing#cones"`, `href="/docs/mixing#ratios"`, `href="https://other.test/"`,
		`<td align="right">60</td>`, "<del>Lead</del>", "A jar</a>", "<kbd>Tab</kbd>")
	_, content, _ := strings.Cut(got.body, "<main")
	content, _, _ = strings.Cut(content, "</main>")
	hasNone(t, "the page", strings.ToLower(content), "<script", "<img", "<iframe", "onerror", "onclick", `href="javascript`, "style=")
	equal(t, "ends of main", strings.Count(got.body, "</main>"), 1)
	equal(t, "ends of div", strings.Count(content, "</div>"), strings.Count(content, "<div>"))
	equal(t, "links", fmt.Sprint(linksIn(s.file("/docs/llms.txt"))), "[/docs/firing.md /docs/healthz.md /docs/mixing.md /docs/sitemap/index.md /docs/llms-full.txt /docs/sitemap.md]")
}

func TestRedirectsAndMissingPages(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, glaze)})
	for path, want := range map[string]string{
		"/old": "301 /mixing#ratios", "/old.md": "301 /mixing.md#ratios", "/moved/firing": "301 /firing", "/away/x": "301 https://other.test/x",
		"/firing/": "301 /firing", "/firing.html": "301 /firing", "/FIRING.md": "301 /firing.md", "/firing/index.md": "301 /firing.md", "//firing": "301 /firing",
		"/healthz/": "301 /healthz.md", "/healthz.md": "200 ", "/quiet": "200 ", "/quiet.md": "200 ",
		"/moved//evil.test": "404 ", "/to/evil.test": "404 ", "//evil.test/": "404 ",
		"/moved/%5Cevil.test": "301 https://glaze.test/%5Cevil.test", "/moved/https://evil.test": "301 https://glaze.test/https://evil.test",
		"/secret": "404 ", "/secret.md": "404 ", "/nothing": "404 ", "/llms/part-1.txt": "404 ", "/sitemap-1.xml": "404 ", "/docent.yaml": "404 ",
	} {
		got := s.fetch("GET", path)
		equal(t, path, fmt.Sprint(got.status, " ", got.Get("Location")), want)
	}
	equal(t, "unlisted", s.fetch("GET", "/quiet").Get("X-Robots-Tag"), "noindex")

	s = serveFilesOf(t, reader.Options{Source: fixture.Dir(t, fixture.Files{"docent.yaml": glaze["docent.yaml"], "docs/a.md": "# A\n"})})
	for _, path := range []string{"/moved//evil.test", "/moved/%5Cevil.test", "/moved/%09/evil.test", "/moved/https://evil.test", "/to/other.test@evil.test"} {
		equal(t, path+" without an origin", s.fetch("GET", path).status, http.StatusNotFound)
	}
}

func TestEveryFileRoute(t *testing.T) {
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, glaze), Place: reader.Place{PublicURL: "https://docs.test", NoMCP: true}})
	for _, route := range reader.Routes(reader.EndpointPath) {
		if route.Kind != reader.File && route.Kind != reader.Pages {
			continue
		}
		got := s.fetch("GET", route.Path)
		equal(t, route.Path, got.Get("Content-Type"), route.MediaType+"; charset=utf-8")
		hasNone(t, route.Path, strings.ToLower(got.body+got.Get("Link")), "zeppelin", "secret", "hushed", "quiet", "mcp")
		contains(t, got.Get("Link"), `<https://docs.test/llms.txt>; rel="llms-txt"`)
		equal(t, "again", s.fetch("GET", route.Path, "If-None-Match: "+got.Get("ETag")).status, http.StatusNotModified)
		head := s.fetch("HEAD", route.Path)
		equal(t, "HEAD", head.Get("Content-Length")+head.body, fmt.Sprint(len(got.body)))
	}
	contains(t, s.file("/robots.txt"), "Sitemap: https://docs.test/sitemap.xml")
	contains(t, s.file("/sitemap.xml"), "<loc>https://docs.test/firing</loc>", "<loc>https://docs.test/healthz.md</loc>")

	unpacked, err := gzip.NewReader(strings.NewReader(s.fetch("GET", "/mixing", "Accept-Encoding: gzip").body))
	fixture.Must(t, err)
	whole, err := io.ReadAll(unpacked)
	fixture.Must(t, err)
	equal(t, "unpacked", string(whole), s.file("/mixing"))
	equal(t, "range", s.fetch("GET", "/llms-full.txt", "Range: bytes=40-299").body, s.file("/llms-full.txt")[40:300])
}

func TestFilesFollowAnEdit(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	s := serve(t, dir)
	tags := map[string]string{}
	for _, path := range []string{"/index", "/index.md", "/llms-full.txt"} {
		tags[path] = s.fetch("GET", path).Get("ETag")
	}
	fixture.Write(t, dir, fixture.Files{"docs/index.md": kiln["docs/index.md"] + "\nIt glows.\n"})
	fixture.Eventually(t, "the edit shows", func() bool { return strings.Contains(s.file("/index.md"), "It glows.") })
	for path, tag := range tags {
		contains(t, s.fetch("GET", path, "If-None-Match: "+tag).body, "It glows.")
	}
}

func TestALargeIndexIsSplitInOrder(t *testing.T) {
	files, want := fixture.Files{}, []string{}
	for i := range 500 {
		files[fmt.Sprintf("docs/p%03d.md", i)] = "# Page\n\n" + strings.Repeat("Word ", 60) + "\n"
		want = append(want, fmt.Sprintf("/p%03d.md", i))
	}
	s := serveFilesOf(t, reader.Options{Source: fixture.Dir(t, files)})
	var got []string
	for _, link := range linksIn(s.file("/llms.txt")) {
		if strings.HasPrefix(link, "/llms/") {
			part := s.file(link)
			equal(t, "it is small", len(part) <= 50_000, true)
			got = append(got, linksIn(part)...)
		}
	}
	equal(t, "pages", fmt.Sprint(got), fmt.Sprint(want))
}

func TestRefsAndProjectsThatShareAddressesKeepTheirOwnRoutes(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	fixture.Git(t, dir, "tag", "release/1")
	fixture.Write(t, dir, fixture.Files{"docs/index.md": "# Kiln two\n"})
	fixture.Commit(t, dir)
	s := serveWith(t, reader.Options{Source: dir, Refs: []string{"HEAD", "release/1"}})
	contains(t, s.file("/index.md"), "Kiln two")
	contains(t, s.file("/llms.txt"), "(/llms/@release-1/llms.txt)")
	contains(t, s.file("/llms/@release-1/llms.txt"), "(/@release-1/index.md)")
	equal(t, "markdownUrl", s.call("list_docs", `{"version":"release/1"}`).Pages[0].MarkdownURL, "/@release-1/index.md")
	old := s.fetch("GET", "/@release-1/")
	contains(t, old.Get("Docent-Version")+old.body, "release/1", "Kiln bakes", `href="/@release-1/guide/install#linux"`)
	equal(t, "spelling", s.fetch("GET", "/@release-1/guide/install/").Get("Location"), "/@release-1/guide/install")

	s = serveFilesOf(t, reader.Options{Projects: []reader.Project{{Name: "a", Source: fixture.Dir(t, glaze)}, {Name: "b", Source: fixture.Dir(t, glaze)}}})
	contains(t, s.file("/llms.txt"), "(/firing.md)", "(/@b/firing.md)")
	equal(t, "project", s.fetch("GET", "/@b/firing.md").Get("Docent-Project"), "b")
}
