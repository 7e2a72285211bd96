package reader_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

func hash(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

func TestSearch(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	hit := s.call("search_docs", `{"query":"MY_ENV_VAR zebra"}`).Results[0]
	equal(t, "hit", fmt.Sprint(hit.URL, hit.Path, hit.Title, hit.Section, hit.MatchedTerms, hit.Stability, hit.Score > 0),
		fmt.Sprint("/guide/install", "docs/guide/install.md", "Installing", "/guide/install#linux", []string{"my_env_var"}, "beta", true))
	contains(t, hit.Snippet, "set **MY_ENV_VAR**.")

	section := s.call("search_sections", `{"query":"apt"}`).Results[0]
	whole := s.call("get_sections", fmt.Sprintf(`{"ids":[%q]}`, section.ID)).Sections[0].Markdown
	equal(t, "section", fmt.Sprint(section.ID, section.Heading, section.Ancestry, section.Characters), fmt.Sprint("/guide/install#debian", "Debian", []string{"Linux"}, len(whole)))

	contains(t, s.call("search_docs", `{"query":"xylophone"}`).structured, `"results":[]`, `"nextCursor":null`, "Try other")
}

func TestSearchPagesWithinAFolder(t *testing.T) {
	files := fixture.Files{}
	for i := range 12 {
		for _, folder := range []string{"api", "api-old"} {
			files[fmt.Sprintf("%s/p%d.md", folder, i)] = fmt.Sprintf("# Page %d\n\n%s\n\n## More\n\nThe CDN too.\n", i, strings.Repeat("The CDN serves each file from nearby, fast. ", 10+i))
		}
	}
	s := serve(t, fixture.Dir(t, files))
	all := s.call("search_docs", `{"query":"cdn","prefix":"/api","limit":50}`)
	var paged []item
	for cursor := ""; cursor != "" || paged == nil; {
		r := s.call("search_docs", fmt.Sprintf(`{"query":"cdn","prefix":"/api","limit":3,"cursor":%q}`, cursor))
		paged, cursor = append(paged, r.Results...), r.NextCursor
	}
	equal(t, "pages joined", urls(paged), urls(all.Results))
	seen := map[string]bool{}
	for _, hit := range paged {
		if seen[hit.URL] || !strings.HasPrefix(hit.URL, "/api/") || hit.Title == "" || !strings.Contains(hit.Snippet, "The **CDN**") {
			t.Errorf("hits should be distinct, in the folder, titled and readable: %+v", hit)
		}
		seen[hit.URL] = true
	}
	equal(t, "total", all.Total, 12)

	ten := s.call("search_docs", `{"query":"how does the cdn serve each file from nearby"}`)
	if len(ten.Results) != 10 || len(ten.text) > 5000 {
		t.Errorf("%d hits take %d bytes", len(ten.Results), len(ten.text))
	}
	s.refused("search_docs", fmt.Sprintf(`{"query":"other","cursor":%q}`, ten.NextCursor), "invalid_argument", "cursor")
	s.refused("search_docs", `{"query":"cdn","prefix":"/apj"}`, "not_found", "- /api")
}

func TestEveryWayToNameAPage(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "url: https://kiln.test/manual/\n"})
	s := serve(t, dir)
	for path, names := range map[string][]string{
		"docs/guide/install.md": {"https://kiln.test/manual/guide/install", "/manual/guide/install", "/guide/install", "guide/install", "/manual/guide/install.md",
			"/manual/guide/install.html", "/manual/guide/install/", "docs/guide/install.md", `.\docs\guide\install.md`, " /Guide/INSTALL?x=1 ", "docs://page/manual/guide/install"},
		"docs/guide/café menu.md": {"/manual/guide/café%20menu", "/manual/guide/caf%C3%A9%20menu", "cafe\u0301 menu"},
		"docs/index.md":           {"/", "/manual/", "https://kiln.test/manual", "index"},
	} {
		for _, name := range names {
			quoted, err := json.Marshal(name)
			fixture.Must(t, err)
			equal(t, name, s.try("read_page", `{"url":`+string(quoted)+`}`).Path, path)
		}
	}
	s.refused("read_page", `{"url":"install"}`, "not_found", "/manual/guide/install\n", "/manual/guides/install")
	equal(t, "nearest", s.refused("read_page", `{"url":"/manual/guide/instal"}`, "not_found").Candidates[0], "https://kiln.test/manual/guide/install")
	for _, name := range []string{"../../etc/passwd", "docent.yaml", "/other/install"} {
		s.refused("read_page", fmt.Sprintf(`{"url":%q}`, name), "not_found")
	}
}

func TestReadPage(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	fixture.Git(t, dir, "remote", "add", "origin", "https://bot:hunter2@github.com/o/kiln.git")
	s := serve(t, dir)
	page := s.call("read_page", `{"url":"/guide/install"}`)
	equal(t, "sha256", page.SHA256, hash(page.Markdown))
	equal(t, "sourceSha256", page.SourceSHA256, hash(kiln["docs/guide/install.md"]))
	equal(t, "sourceUrl", page.SourceURL, "https://github.com/o/kiln/blob/"+*page.Provenance.SourceRevision+"/docs/guide/install.md")
	contains(t, page.text, "# Installing\n\nKiln is one binary.", page.Markdown, page.SHA256, page.SourceSHA256, page.SourceURL)
	contains(t, page.structured, `"nextOffset":null`)

	section := s.call("read_page", `{"url":"/guide/install#linux"}`)
	if !strings.HasPrefix(section.Markdown, "## Linux") || !strings.HasSuffix(section.Markdown, "apt repository.\n\n") || section.SHA256 != page.SHA256 {
		t.Errorf("got %q", section.Markdown)
	}
	s.refused("read_page", `{"url":"/guide/install#linus"}`, "not_found", "Candidates:\n- /guide/install#linux", "#@intro", "#debian", "#windows")
	s.refused("read_page", `{"url":"/guide/install","offset":9999}`, "invalid_argument", "past the end")
}

func TestLongPagesComeInPartsThatJoin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	var huge strings.Builder
	for i := 0; huge.Len() < 500_000; i++ {
		fmt.Fprintf(&huge, "%s Part %d\n\n%s\n\n", strings.Repeat("#", 2+random.IntN(3)), i, strings.Repeat([]string{"word ", "語", "🎉\n"}[random.IntN(3)], random.IntN(300))+".")
	}
	files := fixture.Files{"huge.md": huge.String()[:huge.Len()-1], "lines.md": strings.Repeat(strings.Repeat("x", 49)+"\n", 300), "short-lines.md": strings.Repeat("a\n", 9000)}
	s := serve(t, fixture.Dir(t, files))
	for name, content := range files {
		for _, size := range []string{"null", "777", "1000000"} {
			var whole strings.Builder
			for offset := new(0); offset != nil; {
				r := s.call("read_page", fmt.Sprintf(`{"url":%q,"offset":%d,"maxCharacters":%s}`, name, *offset, size))
				whole.WriteString(r.Markdown)
				if offset = r.NextOffset; offset == nil {
					equal(t, name, r.SHA256, hash(whole.String()))
					break
				}
				contains(t, r.text, fmt.Sprintf("nextOffset: %d", *offset))
				tooLong := map[string]bool{
					"null": len(r.text) > 10<<10 || strings.Count(r.text, "\n") > 256, "777": utf8.RuneCountInString(r.Markdown) > 777, "1000000": utf8.RuneCountInString(r.Markdown) > 40000,
				}
				if tooLong[size] || len(r.Outline) == 0 {
					t.Fatalf("%s at size %s: %d bytes, %d lines, %d outline entries", name, size, len(r.text), strings.Count(r.text, "\n"), len(r.Outline))
				}
				if size == "777" && *offset > 20000 {
					whole.WriteString(string([]rune(content)[*offset:]))
					break
				}
			}
			equal(t, name+" joins", whole.String() == content, true)
		}
	}
	first := s.call("read_page", `{"url":"huge"}`)
	entry := first.Outline[len(first.Outline)-1]
	contains(t, s.call("read_page", fmt.Sprintf(`{"url":"huge","offset":%d,"maxCharacters":20}`, entry.Offset)).Markdown, "## "+entry.Heading)
	equal(t, "headings accounted for", len(first.Outline)+first.OutlineOmitted, strings.Count(files["huge.md"], " Part "))
}

func TestGetSections(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	r := s.call("get_sections", `{"ids":["/guide/install#debian","/index#@intro","/guide/install#linux","/guide/install#debian","/guide/install#nope"]}`)
	equal(t, "overlaps once, by priority", ids(r.Sections), "/guide/install#linux /index#@intro")
	equal(t, "omitted", ids(r.Omitted)+r.Omitted[0].Reason, "/guide/install#nopenot_found")
	contains(t, r.text, "### Debian", "[installing](/guide/install#linux)", "/guide/install#nope: not_found")

	r = s.call("get_sections", `{"ids":["/guide/install#linux","/guide/install#debian"],"maxCharacters":60}`)
	equal(t, "never cut", ids(r.Sections)+" "+ids(r.Omitted), "/guide/install#debian /guide/install#linux")
	contains(t, r.text, fmt.Sprintf("too_large (%d characters)", r.Omitted[0].Characters))
	s.refused("get_sections", `{"ids":["/guide/instal#linux"]}`, "not_found", "- /guide/install")
}

func TestGetContext(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docs/big.md": "# Tarballs\n\nA tarball is an archive.\n\n## Making a tarball\n\n" + strings.Repeat("Pack a tarball. ", 1000)})
	r := serve(t, dir).call("get_context", `{"query":"how do I unpack the tarball","maxCharacters":1000}`)
	equal(t, "sections", ids(r.Sections), "/guide/install#linux /big#tarballs")
	equal(t, "subsections left out", r.Sections[1].SubsectionsOmitted, 1)
	equal(t, "omitted", ids(r.Omitted), "/big#making-a-tarball")
	contains(t, r.text, "tar xf kiln.tgz", "subsectionsOmitted: 1")
}

func TestListDocs(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	first := s.call("list_docs", `{"limit":3}`)
	rest := s.call("list_docs", fmt.Sprintf(`{"cursor":%q}`, first.NextCursor))
	equal(t, "order", urls(first.Pages)+" | "+urls(rest.Pages)+rest.NextCursor, "/index /guide/café%20menu /guide/install | /guides/install")
	page := first.Pages[2]
	equal(t, "page", fmt.Sprint(page.Description, page.Section, page.MarkdownURL, first.Total), "Get Kiln onto a machine.Guide/guide/install.md4")
	equal(t, "by source folder", urls(s.call("list_docs", `{"prefix":"docs/guides/"}`).Pages), "/guides/install")
	contains(t, first.structured, `"otherScopes":[]`)
}

func leaves(nodes []item) (all []item) {
	for _, node := range nodes {
		if node.URL != "" {
			all = append(all, node)
		}
		all = append(all, leaves(node.Children)...)
	}
	return all
}

func TestGetNavigation(t *testing.T) {
	files := fixture.Files{"top.md": ""}
	for i := range 300 {
		files[fmt.Sprintf("big/part%d/p%d.md", i%2, i)] = ""
	}
	s := serve(t, fixture.Dir(t, files))
	closed := s.call("get_navigation", `{}`).Navigation[0].Children[1]
	equal(t, "closed group", fmt.Sprint(closed.Title, closed.Prefix, closed.Omitted, len(closed.Children)), "Part1/big/part1150 0")
	equal(t, "opened by prefix", len(leaves(s.call("get_navigation", `{"prefix":"/big/part1","depth":1}`).Navigation)), 150)

	first := s.call("get_navigation", `{"depth":9}`)
	rest := s.call("get_navigation", fmt.Sprintf(`{"depth":9,"cursor":%q}`, first.NextCursor))
	equal(t, "parts join", urls(leaves(append(first.Navigation, rest.Navigation...)))+rest.NextCursor, urls(s.call("list_docs", `{"limit":500}`).Pages))
	equal(t, "the open groups are repeated", rest.Navigation[0].Continued && rest.Navigation[0].Children[0].Continued, true)
}

func TestGetCodeExamples(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	block := func(n int) string { return "```\n" + strings.Repeat("x", n) + "\n```\n" }
	fixture.Write(t, dir, fixture.Files{"docs/long.md": block(15000) + block(15001) + block(50000) + block(3)})
	s := serve(t, dir)
	shell := s.call("get_code_examples", `{"url":"/guide/install","language":"SH"}`).Examples
	equal(t, "example", fmt.Sprint(len(shell), shell[0].Language, shell[0].Title, shell[0].Meta, shell[0].Code), "1bashunpack.shtitle=\"unpack.sh\"tar xf kiln.tgz\n")
	contains(t, s.call("get_code_examples", `{"url":"/guide/install#windows"}`).text, "total: 1", "````powershell\n```\nkiln.exe\n````")

	sizes := ""
	for cursor := ""; cursor != "" || sizes == ""; {
		r := s.call("get_code_examples", fmt.Sprintf(`{"url":"/long","cursor":%q}`, cursor))
		sizes += joined(r.Examples, func(i item) string { return fmt.Sprint(len(i.Code)) }) + joined(r.Omitted, func(i item) string { return i.Reason }) + ";"
		cursor = r.NextCursor
	}
	equal(t, "long code", sizes, "15001;15002;too_large;4;")
}

func (s served) resource(uri string) (string, error) {
	result, err := s.ReadResource(s.t.Context(), &mcp.ReadResourceParams{URI: uri})
	if err != nil {
		return "", err
	}
	equal(s.t, "uri", result.Contents[0].URI, uri)
	contains(s.t, fmt.Sprint(result.Contents[0].Meta), "buildHash")
	return result.Contents[0].Text, nil
}

func TestResources(t *testing.T) {
	dir := fixture.Dir(t, kiln)
	for i := range 500 {
		fixture.Write(t, dir, fixture.Files{fmt.Sprintf("docs/more/%d.md", i): "x"})
	}
	s := serve(t, dir)
	var pages []item
	for uri := "docs://catalog"; uri != ""; {
		var catalog reply
		content, err := s.resource(uri)
		fixture.Must(t, err)
		fixture.Must(t, json.Unmarshal([]byte(content), &catalog))
		pages, uri = append(pages, catalog.Pages...), catalog.Next
	}
	equal(t, "pages", len(pages), 504)
	for _, page := range append(pages[:4:4], item{URI: "docs://page/docs%2Fguide%2Finstall.md", SHA256: pages[2].SHA256}) {
		content, err := s.resource(page.URI)
		fixture.Must(t, err)
		equal(t, page.URI, hash(content), page.SHA256)
	}
	if _, err := s.resource("docs://page/guide/instal"); err == nil || !strings.Contains(err.Error(), "- /guide/install") {
		t.Errorf("got %v", err)
	}
}

func TestPrompts(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	for name, argument := range map[string]string{"answer_from_docs": "question", "implement_with_docs": "task"} {
		result, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{argument: "100%s ``` done"}})
		fixture.Must(t, err)
		content, _ := result.Messages[0].Content.(*mcp.TextContent)
		contains(t, content.Text, "search_docs", "````text\n100%s ``` done\n````")
		if _, err := s.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{argument: " "}}); err == nil {
			t.Errorf("%s took an empty %s", name, argument)
		}
	}
}

func TestWithheldPagesAppearNowhere(t *testing.T) {
	dir := fixture.Repo(t, kiln)
	outside := fixture.Dir(t, fixture.Files{"out.md": "# Zeppelin launch"})
	fixture.Write(t, dir, fixture.Files{".gitignore": "ignored.md", "docs/ignored.md": "# Zeppelin launch", "docs/.dot.md": "# Zeppelin launch"})
	fixture.Link(t, dir, "docs/out.md", outside+"/out.md")
	s := serve(t, dir)
	seen, err := s.resource("docs://catalog")
	fixture.Must(t, err)
	seen += s.call("list_docs", `{}`).text + s.call("get_navigation", `{}`).text + s.call("get_context", `{"query":"zeppelin launch secret"}`).text
	for _, name := range []string{"/guide/secret", "docs/ignored.md", "/.dot", "/out"} {
		seen += strings.Join(s.refused("read_page", fmt.Sprintf(`{"url":%q}`, name), "not_found").Candidates, " ")
	}
	for _, word := range []string{"Zeppelin", "secret", "ignored", ".dot", "/out"} {
		if strings.Contains(seen, word) {
			t.Errorf("%q appears in %s", word, seen)
		}
	}
}
