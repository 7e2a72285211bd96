package author_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
)

const install = "docs/guide/install.md"

func TestAnEditIsOneCommitByTheOperator(t *testing.T) {
	s := start(t, kiln)
	read := s.call("read_doc", args{"path": install})
	equal(t, "content", read.Content, kiln[install])
	if !strings.Contains(read.text, "sha256: "+hashOf(kiln[install])) {
		t.Errorf("the text lacks the hash: %s", read.text)
	}
	r := s.call("edit_docs", args{"branch": branch, "message": "Name the format", "edits": []args{
		{"path": install, "expectedSha256": read.SHA256, "oldText": "installer", "newText": "MSI"},
		{"path": install, "expectedSha256": read.SHA256, "oldText": "tarball", "newText": "zip"},
		{"path": "./docs/index.md", "expectedSha256": strings.ToUpper(s.hash("docs/index.md")), "oldText": " static", "newText": ""},
	}})
	equal(t, "page", s.stored(install), strings.NewReplacer("installer", "MSI", "tarball", "zip").Replace(kiln[install]))
	equal(t, "index", s.stored("docs/index.md"), strings.Replace(kiln["docs/index.md"], " static", "", 1))
	equal(t, "hash", r.SHA256, s.hash(install))
	equal(t, "log", fixture.Git(t, s.dir, "log", "--format=%H %an %s", "main.."+branch), r.Commit+" Operator Name the format")
	equal(t, "the operator's files", fixture.Git(t, s.dir, "status", "--porcelain", "--branch"), "## main")
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	for name, c := range map[string]struct{ before, oldText, newText, after string }{
		"CRLF, sent as LF":    {"# A\r\n\r\none\r\ntwo\r\n", "one\ntwo", "one\nand\ntwo", "# A\r\n\r\none\r\nand\r\ntwo\r\n"},
		"CRLF, sent as CRLF":  {"# A\r\n\r\none\r\ntwo\r\n", "one\r\ntwo", "1\r\n2", "# A\r\n\r\n1\r\n2\r\n"},
		"LF, sent as CRLF":    {"# A\n\none\ntwo\n", "one\r\ntwo", "1\r\n2", "# A\n\n1\n2\n"},
		"CR":                  {"# A\r\rone\r", "one", "1\n2", "# A\r\r1\r2\r"},
		"mixed":               {"# A\n\r\none\r\nkeep\r\ntwo\n\nend\n\n", "one\nkeep\ntwo", "1\nkeep\n2", "# A\n\r\n1\nkeep\r\n2\n\nend\n\n"},
		"byte order mark":     {"\uFEFF# A\n\none\n", "# A", "# B", "\uFEFF# B\n\none\n"},
		"the mark, copied":    {"\uFEFF# A\n\none\n", "\uFEFF# A", "\uFEFF# B", "\uFEFF# B\n\none\n"},
		"no final line end":   {"# A  \n\n\tone", "one", "two", "# A  \n\n\ttwo"},
		"white space only":    {"# A\n\none  two\n", "  ", " ", "# A\n\none two\n"},
		"a shared first byte": {"# A\n\ncafé\n", "é", "è", "# A\n\ncafè\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, fixture.Files{"docs/a.md": c.before, "docs/b.md": c.before})
			s.call("edit_docs", s.replacing("docs/a.md", c.oldText, c.newText))
			equal(t, "edited", s.stored("docs/a.md"), c.after)
			plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(c.after)
			s.call("write_doc", args{"branch": branch, "path": "docs/b.md", "expectedSha256": hashOf(c.before), "content": plain})
			equal(t, "written", s.stored("docs/b.md"), c.after)
		})
	}
}

func TestAnEditKeepsTheFilesMode(t *testing.T) {
	dir := repo(t, kiln)
	fixture.Git(t, dir, "update-index", "--chmod=+x", install)
	fixture.Git(t, dir, "commit", "-qm", "Mode")
	s := connect(t, author.Options{Dir: dir}).branched()
	s.call("edit_docs", s.replacing(install, "tarball", "zip"))
	equal(t, "mode", fixture.Git(t, dir, "ls-tree", branch, install)[:6], "100755")
}

func TestSectionsAreReadAndReplacedInTheSource(t *testing.T) {
	const head, windows = "---\ntitle: Installing\n---\n", "## Windows\n\nRun the installer.\n"
	const intro, linux = "Kiln is one binary.\n\n", "## Linux\n\nUnpack the tarball.\n\n### Debian\n\nUse the apt repository.\n\n"
	for _, c := range []struct{ section, read, newText, after string }{
		{"linux", linux, "## Linux and BSD\n\nUse a package.", head + intro + "## Linux and BSD\n\nUse a package.\n\n" + windows},
		{"/guide/install#linux", linux, "Use a package.\n", head + intro + "## Linux\n\nUse a package.\n\n" + windows},
		{"## Linux", linux, "### Arch\n\nUse pacman.", head + intro + "## Linux\n\n### Arch\n\nUse pacman.\n\n" + windows},
		{"#windows", windows, "", head + intro + linux},
		{"@intro", intro, "It is small.", head + "It is small.\n\n" + linux + windows},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			stored := func(s string) string { return strings.ReplaceAll(s, "\n", end) }
			s := start(t, fixture.Files{install: stored(kiln[install])})
			equal(t, c.section, s.call("read_doc", args{"path": install, "section": c.section}).Content, stored(c.read))
			s.call("edit_docs", args{"branch": branch, "edits": []args{{"path": install, "expectedSha256": s.hash(install), "section": c.section, "newText": c.newText}}})
			equal(t, c.section, s.stored(install), stored(c.after))
		}
	}
}

func TestSectionsOfADialect(t *testing.T) {
	s := start(t, fixture.Archive(`
-- mkdocs.yml --
site_name: Kiln
markdown_extensions: [admonition, pymdownx.snippets]
-- docs/index.md --
Kiln
====

--8<-- "docs/.part.txt"
--8<-- "docs/part.txt"

## Usage

!!! note
    Mine.

`+"```sh\n# not a heading\n```"+`

Last
----

End.
-- docs/part.txt --
## Usage

Shared.
`))
	read := func(section string) string {
		return s.call("read_doc", args{"branch": branch, "path": "docs/index.md", "section": section}).Content
	}
	equal(t, "own section", read("usage_1"), "## Usage\n\n!!! note\n    Mine.\n\n```sh\n# not a heading\n```\n\n")
	s.refused("read_doc", args{"path": "docs/index.md", "section": "usage"}, "invalid_argument", "comes from docs/part.txt")
	s.refused("read_doc", args{"path": "docs/index.md", "section": "nothing"}, "not_found", "- last")
	s.call("edit_docs", args{"branch": branch, "edits": []args{{"path": "docs/index.md", "expectedSha256": s.hash("docs/index.md"), "section": "last", "newText": "Fin."}}})
	equal(t, "underlined heading", read("last"), "Last\n----\n\nFin.\n")
}

func TestFaultyEditsAreRefusedWhole(t *testing.T) {
	long := "# Long\n\n" + strings.Repeat("A sentence of the page.\n", 2000)
	s := start(t, fixture.Files{
		install: kiln[install], "docs/long.md": long, "docs/latin.md": "# Caf\xe9\n", "docs/wide.md": "\xff\xfe#\x00 \x00A\x00",
		"docs/broken.md": "---\ntitle: Note: read this\n---\ntext\n", "docs/caf\u00e9.md": "# Café\n", ".gitignore": "docs/built/\n",
	})
	write := func(path, content, hash string) args {
		return args{"branch": branch, "path": path, "content": content, "expectedSha256": hash}
	}
	s.refused("edit_docs", s.replacing(install, "the", "a"), "invalid_argument", "line 8: Unpack the tarball.")
	s.refused("edit_docs", s.replacing(install, "unpack  the tarball", "a"), "not_found", "line 8: Unpack the tarball.")
	s.refused("edit_docs", s.replacing(install, "", "a"), "invalid_argument", "does not say what")
	s.refused("edit_docs", s.replacing(install, "title: Installing", "title: Note: this"), "invalid_content", "install.md:2")
	s.refused("edit_docs", s.replacing(install, "---\nKiln", "Kiln"), "invalid_content", "never closed")
	s.refused("edit_docs", s.replacing(install, "tarball", "a\x00b"), "invalid_content", "NUL")
	s.refused("edit_docs", s.replacing("docs/latin.md", "Caf", "Tea"), "invalid_content", "not UTF-8")
	s.refused("write_doc", write("docs/wide.md", "# B", s.hash("docs/wide.md")), "invalid_content", "not UTF-8")
	s.refused("edit_docs", args{"branch": branch, "edits": []args{{"path": install, "expectedSha256": s.hash(install), "oldText": "tarball"}}}, "invalid_argument", `edits[0]: Argument "newText"`)
	s.refused("edit_docs", args{"branch": branch, "edits": []args{
		{"path": "docs/long.md", "expectedSha256": hashOf(long), "oldText": "# Long", "newText": "# Longer"},
		{"path": install, "expectedSha256": s.hash(install), "section": "linux", "newText": "a"},
		{"path": install, "expectedSha256": s.hash(install), "oldText": "apt", "newText": "b"},
	}}, "invalid_argument", "edits[2]: It overlaps")
	s.refused("write_doc", write("docs/long.md", long[:2000], hashOf(long)), "would_shrink", "allowShrink")
	s.refused("write_doc", write(install, "", s.hash(install)), "would_shrink", "allowShrink")
	s.refused("write_doc", write(install, "# New\n", ""), "invalid_argument", "authoring_read_doc")
	s.refused("write_doc", write("docs/new.md", "# New\n", hashOf("")), "not_found", "without expectedSha256")
	s.refused("write_doc", write(install, "# New\n", "abc"), "invalid_argument", "64 hexadecimal")
	s.refused("write_doc", write("docs/built/a.md", "# New\n", ""), "forbidden_path", "git ignores")
	s.refused("write_doc", write("docs/huge.md", strings.Repeat("a", 8<<20+1), ""), "invalid_content", "8 MiB")
	for _, twin := range []string{"docs/guide/Install.md", "docs/Guide/new.md", "docs/cafe\u0301.md"} {
		if r := s.try("write_doc", write(twin, "# New\n", "")); !r.failed || !strings.Contains(r.text, "case") {
			t.Errorf("%s: got %s", twin, r.text)
		}
	}

	s.call("edit_docs", s.replacing("docs/broken.md", "text", "words"))
	s.call("edit_docs", s.replacing("docs/caf\u00e9.md", "Café", "Tea"))
	shrink := write("docs/long.md", long[:2000], hashOf(long))
	shrink["allowShrink"] = "true"
	s.call("write_doc", shrink)
	equal(t, "shrunk", s.stored("docs/long.md"), long[:2000])
}

func TestASmallEditOfALargePageIsSmallBothWays(t *testing.T) {
	large := "# Large\n\n" + strings.Repeat("## Part\n\nA sentence of the page.\n\n", 9000) + "The end.\n"
	s := start(t, fixture.Files{"docs/large.md": large})
	call := s.replacing("docs/large.md", "The end.", "Fin.")
	request, err := json.Marshal(call)
	fixture.Must(t, err)
	if r := s.call("edit_docs", call); len(request) > 1000 || len(r.text) > 1000 {
		t.Errorf("the request has %d bytes and the reply %d", len(request), len(r.text))
	}
	var joined strings.Builder
	for offset := new(0); offset != nil; {
		r := s.call("read_doc", args{"branch": branch, "path": "docs/large.md", "offset": *offset, "maxCharacters": 99999})
		joined.WriteString(r.Content)
		offset = r.NextOffset
	}
	equal(t, "the parts, joined", hashOf(joined.String()), s.hash("docs/large.md"))
}

func TestAStaleHashSaysWhatChanged(t *testing.T) {
	s := start(t, kiln)
	late := s.replacing(install, "installer", "MSI")
	s.call("edit_docs", s.replacing(install, "tarball", "zip"))
	r := s.refused("edit_docs", late, "stale_sha", "currentSha256: "+s.hash(install))
	if r.CurrentSHA256 != s.hash(install) || !strings.Contains(r.Diff, "-Unpack the tarball.\n+Unpack the zip.") || !strings.Contains(r.text, r.Diff) {
		t.Errorf("got %s", r.text)
	}
	s.refused("write_doc", args{"branch": branch, "path": install, "content": "# A\n", "expectedSha256": hashOf("never")}, "stale_sha", s.hash(install))
}

func TestARepeatedCallDoesNoHarm(t *testing.T) {
	s := start(t, kiln)
	for _, c := range []struct {
		tool string
		args func() args
	}{
		{"edit_docs", func() args { return s.replacing(install, "binary.", "binary. It is small.") }},
		{"write_doc", func() args { return args{"branch": branch, "path": "docs/new.md", "content": "# New\n"} }},
		{"write_doc", func() args {
			return args{"branch": branch, "path": "docs/new.md", "content": "# Newer\n", "expectedSha256": hashOf("# New\n")}
		}},
	} {
		call := c.args()
		first, second := s.call(c.tool, call), s.call(c.tool, call)
		equal(t, c.tool, []any{first.Unchanged, second.Unchanged, second.Commit, second.SHA256}, []any{false, true, first.Commit, first.SHA256})
	}
	equal(t, "commits", fixture.Git(t, s.dir, "rev-list", "--count", "main.."+branch), "3")
}

func TestConcurrentWriters(t *testing.T) {
	s := start(t, kiln)
	sessions := []session{s, connect(t, author.Options{Dir: s.dir})}
	contested := s.hash(install)
	var wins [8]bool
	var group sync.WaitGroup
	for i := range wins {
		group.Go(func() {
			s := sessions[i%2]
			own := s.try("write_doc", args{"branch": branch, "path": fmt.Sprintf("docs/p%d.md", i), "content": fmt.Sprintf("# Page %d\n", i)})
			r := s.try("edit_docs", args{"branch": branch, "edits": []args{{"path": install, "expectedSha256": contested, "oldText": "tarball", "newText": fmt.Sprint("zip", i)}}})
			if wins[i] = !r.failed; own.failed || r.failed && r.Code != "stale_sha" {
				t.Errorf("writer %d: %s; %s", i, own.text, r.text)
			}
		})
	}
	group.Wait()
	for i, won := range wins {
		equal(t, "own page", s.stored(fmt.Sprintf("docs/p%d.md", i)), fmt.Sprintf("# Page %d\n", i))
		equal(t, "the winner's text is there", strings.Contains(s.stored(install), fmt.Sprint("zip", i)), won)
	}
	equal(t, "commits", fixture.Git(t, s.dir, "rev-list", "--count", "main.."+branch), "9")
}

func TestASectionKeepsWhatTheRestOfThePageNeeds(t *testing.T) {
	const page = "docs/a.mdx"
	for _, c := range []struct{ source, lost, kept string }{
		{"<Tabs>\n<Tab title=\"a\">\n\n## One\n\nOld\n\n</Tab>\n<Tab title=\"b\">\n\n## Two\n\n</Tab>\n</Tabs>\n", "</Tab>, <Tab>", "\n\n</Tab>\n<Tab title=\"b\">"},
		{"<details>\n\n## One\n\nOld\n\n</details>\n", "</details>", "\n\n</details>"},
		{":::tip\n\n## One\n\nOld\n\n:::\n\n## Two\n", "the closing :::", "\n\n:::"},
		{"See [the Site].\n\n## One\n\nOld\n\n[the site]: https://example.com\n", "the definition of [the site]", "\n\n[the site]: https://example.org"},
		{"`<b>`\n\n```html\n<div>\n```\n\n## One\n\n`</b>` <Icon a={<X/>} /> [own]\n\n```html\n</div>\n```\n\n[own]: https://example.com\n", "", ""},
	} {
		s := start(t, fixture.Files{"docusaurus.config.js": "module.exports = {}\n", page: "# A\n\n" + c.source})
		replacing := func(newText string) args {
			return args{"branch": branch, "edits": []args{{"path": page, "expectedSha256": s.hash(page), "section": "one", "newText": newText}}}
		}
		if c.lost != "" {
			s.refused("edit_docs", replacing("New"), "invalid_argument", c.lost)
		}
		s.call("edit_docs", replacing("New"+c.kept))
	}
}

func TestANewFileHasTheLineEndsThatGitWouldStore(t *testing.T) {
	for _, c := range []struct{ attributes, autocrlf, want string }{
		{"", "false", "# B\r\n"}, {"", "true", "# B\n"}, {"", "input", "# B\n"},
		{"*.md text", "false", "# B\n"}, {"*.md eol=crlf", "false", "# B\n"}, {"*.md -text", "true", "# B\r\n"},
	} {
		dir := repo(t, fixture.Files{".gitattributes": c.attributes + "\n", "docs/a.md": "# A\n"})
		fixture.Git(t, dir, "config", "core.autocrlf", c.autocrlf)
		s, write := connect(t, author.Options{Dir: dir}).branched(), args{"branch": branch, "path": "docs/b.md", "content": "# B\r\n"}
		equal(t, "hash", s.call("write_doc", write).SHA256, hashOf(c.want))
		equal(t, c.attributes+" with autocrlf "+c.autocrlf, s.stored("docs/b.md"), c.want)
		equal(t, "a repeat is unchanged", s.call("write_doc", write).Unchanged, true)
	}
}

func TestTheIntroIsNeverTheWholePage(t *testing.T) {
	s := start(t, kiln)
	edit := args{"path": "docs/index.md", "expectedSha256": s.hash("docs/index.md"), "section": "@intro", "newText": "A new opening, and nothing else of the page."}
	s.refused("edit_docs", args{"branch": branch, "edits": []args{edit}}, "not_found", "- kiln")
}
