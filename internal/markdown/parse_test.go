package markdown

import (
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/text"
)

// testSite resolves every link to one below /r/.
type testSite struct{}

func (testSite) Resolve(target, _ string) string         { return "/r/" + target }
func (testSite) Variable(string) (string, bool)          { return "", false }
func (testSite) Include(Include) (string, []byte, error) { return "", nil, fs.ErrNotExist }
func (testSite) DefaultTitle() string                    { return "Default" }

func parse(source string) *Document {
	return Parse(Open("page.md", []byte(source)), Dialect{}, testSite{})
}

func TestServedText(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"plain text stays", "# T\n\nA *b* `c\\.` List<T> \\*x\\*\n", "# T\n\nA *b* `c\\.` List<T> \\*x\\*\n"},
		{"title from front matter", "---\ntitle: T\n---\n\nBody", "# T\n\nBody\n"},
		{"own title heading", "---\ntitle: T\n---\n# Own\n", "# Own\n"},
		{"rule is no front matter", "---\nJust text\n---\n", "---\nJust text\n---\n"},
		{"comments", "a <!-- x --> b\n\n<!--\nsecret\n-->\n\nc\n```\n<!-- kept -->\n```\n", "a  b\n\nc\n```\n<!-- kept -->\n```\n"},
		{"ids", "# T<a name=\"X\"></a>\n## U {#u}\n", "# T\n## U\n"},
		{"links", "[a](a.md#x \"t\") ![i](<i j.png>) [e](https://e.test) <a href=\"h.md\">h</a> `[c](c.md)`\n",
			"[a](/r/a.md#x \"t\") ![i](</r/i%20j.png>) [e](https://e.test) <a href=\"/r/h.md\">h</a> `[c](c.md)`\n"},
		{"image in link", "[![b](b.svg)](to.md)\n", "[![b](/r/b.svg)](/r/to.md)\n"},
		{"references", "[a][one], [two][] and [two]\n\n[one]: a.md\n[two]: https://e.test 'T'\n[idle]: x.md\n",
			"[a](/r/a.md), [two](https://e.test) and [two](https://e.test)\n\n[idle]: x.md\n"},
		{"a converter's escapes", "MY\\_VAR is v1\\.2 \\(see a\\-b\\)\\.\n1\\. no list \\*x\\* \\_y\\_ [a]\\(b\\) `k\\.`\n\\- no bullet\n",
			"MY_VAR is v1.2 (see a-b).\n1\\. no list \\*x\\* \\_y\\_ [a]\\(b) `k\\.`\n\\- no bullet\n"},
	} {
		if got := parse(c.source).Text; got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func TestTitleAndDescription(t *testing.T) {
	for _, c := range []struct{ source, title, description string }{
		{"---\nTitle: 1.10\ndescription: >\n  Two\n  lines\n---\n# Other\n", "1.10", "Two lines"},
		{"+++\ntitle = \"From TOML\"\n+++\nSome text.\n", "From TOML", "Some text."},
		{"## Opens *the* `page`\n\n[![badge](b.svg)](x) [a link](y)\n\nIt &amp; its\nwords\\.\n", "Opens the page", "It & its words."},
		{"Words come first.\n\n## Part\n\nLater\n=====\n", "Later", "Words come first."},
		{"Words come first.\n\n## Part\n", "Default", "Words come first."},
		{"", "Default", ""},
	} {
		if doc := parse(c.source); doc.Title != c.title || doc.Description != c.description {
			t.Errorf("%q: got %q, %q", c.source, doc.Title, doc.Description)
		}
	}
}

func TestSections(t *testing.T) {
	doc := parse("Lead\n\n# Top\n\n## What's `new`?\n```\n# not a heading\n```\n### Deep<a name=\"Aws\"></a>\n" +
		"<a id=\"old\"></a>\n\n## What's new\ntext <span id=\"mid\">x</span>\n\nÜber uns { #us .big }\n---\n## 日本語 Vec<T>\n## 🎉\n")
	var got []string
	for i, s := range doc.Sections {
		got = append(got, fmt.Sprintf("%s|%s|%s|%d", s.Anchor, s.Heading, strings.Join(doc.Ancestry(i), ">"), doc.SectionAt(s.TreeEnd-1)))
	}
	want := []string{"@intro|Top||0", "top|Top||7", "whats-new|What's new?|Top|3", "Aws|Deep|Top>What's new?|3",
		"whats-new-1|What's new|Top|4", "us|Über uns|Top|5", "日本語-vec|日本語 Vec<T>|Top|6", "section|🎉|Top|7"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for anchor, want := range map[string]int{"Aws": 3, "aws": 3, "deep": 3, "old": 4, "mid": 4, "Über uns": 5, "u\u0308ber-uns": 5} {
		if got, ok := doc.FindSection(anchor); !ok || got != want {
			t.Errorf("FindSection(%q) = %d, %t; want %d", anchor, got, ok, want)
		}
	}
}

func TestCodeBlocks(t *testing.T) {
	doc := parse("```Python title=\"a b.py\" {1}\nx = 1\n```\n\n- item\n\n  ```rust,ignore\n  fn a() {\n    b()\n  }\n  ```\n\n> ~~~js [npm]\n> q\n> ~~~\n\n    indented\n\n```\nunclosed")
	var got []string
	for _, block := range doc.Code {
		got = append(got, strings.Join([]string{block.Language, block.Title, block.Meta, doc.CodeOf(block)}, "|"))
	}
	want := []string{"python|a b.py|title=\"a b.py\" {1}|x = 1\n", "rust||ignore|fn a() {\n  b()\n}\n", "js|npm|[npm]|q\n", "|||indented\n", "|||unclosed\n"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestPositionsAreInTheSourceFile(t *testing.T) {
	doc := parse("\r\n---\r\ntitle: T\r\n---\r\n\r\n[a](a.md)\r\n\r\n<!--\r\ngone\r\n-->\r\n\r\n## H\r\n\r\n[b][b]\r\n\r\n[b]: b.md\r\n\r\n```\r\nx\r\n```\r\n")
	var got []int
	for _, offset := range []int32{doc.Links[0].Target.Start, doc.Sections[1].Start, doc.Links[1].Target.Start, doc.Code[0].Start} {
		_, line := doc.Position(offset)
		got = append(got, line)
	}
	if want := []int{6, 12, 14, 18}; !slices.Equal(got, want) {
		t.Errorf("got lines %v, want %v", got, want)
	}
}

func TestDrafts(t *testing.T) {
	for _, front := range []string{
		"---\ndraft: true\n---", "\n--- \nDraft: \"True\" # soon\n---  ", "---\ndraft: yes\n...", "---\ndraft:true\n---", "+++\ndraft = true\n+++",
		"---\ntitle: Note: read this\ndraft: true\n---", "---\n\ttitle: a\n\tdraft: true\n---", "---\ndraft: true", "---\n{draft: true}\n---",
		"---\ndraft: true\ndraft: false\n---", "---\npublished: false\n---", "\uFEFF---\r\ndraft: true\r\n---", "---\ndraft:\u00a0true\n---",
		"<!-- Licence -->\n---\ndraft: true\n---", "---\nbase: &b {draft: true}\n<<: *b\n---", "---\n{draft: true, x: [}\n---", "---\n{\"draft\":true,,}\n---",
		"+++\nbroken\ndraft = true\n+++", "---\ntitle: a\n\ndraft: true\n\n# Never closed",
		"---yaml\ndraft: true\n---", "--- # settings\ndraft: true\n---", "---toml\ndraft = true\n---", "---\ntitle: a: b\ndraft:\n  true\n---",
	} {
		if !Open("a.md", []byte(front+"\nText\n")).Meta.Draft() {
			t.Errorf("%q should be a draft", front)
		}
	}
	for _, source := range []string{"---\ndraft: false\n---\n", "---\ndraft:\n---\n", "---\nparams:\n  draft: true\n---\n", "# T\n```\n---\ndraft: true\n---\n```\n"} {
		if Open("a.md", []byte(source)).Meta.Draft() {
			t.Errorf("%q should not be a draft", source)
		}
	}
}

func TestOneFaultyKeyLeavesTheOthersWhole(t *testing.T) {
	meta := Open("a.md", []byte("---\ntitle: Note: read this\ndescription: >\n  Two\n  lines\ntags: [a, b]\naliases:\n- /old\nlabel: [beta] x\nagent:\n  task: Install\n---\n")).Meta
	got := slices.Concat(meta.Get("title").Strings(), meta.Get("description").Strings(), meta.Get("tags").Strings(),
		meta.Get("aliases").Strings(), meta.Get("label").Strings(), meta.Get("agent", "task").Strings())
	if want := []string{"Note: read this", "Two lines", "a", "b", "/old", "[beta] x", "Install"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultyFilesAreReadAndNamed(t *testing.T) {
	for source, want := range map[string]string{
		"---\na: 1\ntitle: Note: read this\n---\nBody\n": "page.md:3: the front matter is read line by line",
		"---\ntitle: Note: read this\n\nBody\n":          "page.md:1: the front matter is never closed",
		"# Note: read this\nBody caf\xe9\n":              "page.md:2: it is not valid UTF-8",
		"# Note: read this\nBo\x00dy\n":                  "page.md:2: it has NUL bytes",
	} {
		file := Open("page.md", []byte(source))
		doc := Parse(file, Dialect{}, testSite{})
		if len(file.Problems) != 1 || !strings.HasPrefix(file.Problems[0].Error(), want) || doc.Title != "Note: read this" || !strings.Contains(doc.Text, "Body") {
			t.Errorf("%q: got %v, %q, %q", source, file.Problems, doc.Title, doc.Text)
		}
	}
}

func TestEditorsVariantsReadAlike(t *testing.T) {
	const clean = "---\ntitle: Café\n---\n\nText [a](a.md)\n\n## Part {#p}\n\n```sh\nls\n```\n"
	want := parse(clean)
	for name, source := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "BOM": "\uFEFF" + clean,
		"no final newline": strings.TrimSuffix(clean, "\n"), "blank lines at the end": clean + "\n \n",
	} {
		if got := parse(source); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v\nwant %+v", name, got, want)
		}
	}
}

// checkDocument asserts what every later stage relies on.
func checkDocument(t *testing.T, doc *Document) {
	t.Helper()
	size := int32(len(doc.Text))
	if !utf8.ValidString(doc.Text) || doc.Title == "" || slices.ContainsFunc(doc.Problems, isParserFailure) {
		t.Fatalf("text %.200q, title %q, problems %v", doc.Text, doc.Title, doc.Problems)
	}
	at, seen := int32(0), map[string]bool{}
	for _, s := range doc.Sections {
		if s.Start != at || s.Body < s.Start || s.End < s.Body || s.TreeEnd < s.End || s.TreeEnd > size || s.Anchor == "" || seen[s.Anchor] {
			t.Fatalf("section %+v after offset %d of %.200q", s, at, doc.Text)
		}
		at, seen[s.Anchor] = s.End, true
	}
	if at != size {
		t.Fatalf("sections end at %d of %d", at, size)
	}
	at = 0
	for _, span := range doc.Markup {
		if span.Start < at || span.End > size || !utf8.ValidString(span.In(doc.Text)) {
			t.Fatalf("markup %v after offset %d of %.200q", span, at, doc.Text)
		}
		at = span.End
	}
	for _, link := range doc.Links {
		if got, want := link.Target.In(doc.Text), ServedTarget("/r/"+link.Written); got != want {
			t.Fatalf("link target %q, want %q", got, want)
		}
	}
	for _, block := range doc.Code {
		doc.CodeOf(block)
	}
	for _, anchor := range doc.Anchors {
		_ = doc.Sections[anchor.Section]
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\ntitle: T\n---\n# A {#a}\n\n> [x][y] <a\n> id=z></a> <!-- c -->\n\n[y]: <b c> 't'\n\n1. a\\. b\\_c\\.\n\t```x\n\ty\n\nB\n-\n<div id='d'><img src=i.png>\n")
	f.Fuzz(func(t *testing.T, source string) { checkDocument(t, parse(source)) })
}

// Each of these takes minutes, or all memory, if its cost grows faster than its size.
func TestHostilePages(t *testing.T) {
	const size = 1 << 19
	for _, unit := range []string{">", "- ", "> - ", "[", "[a](", "[a](<", "![[]()", "[a][", "<a ", "<a b='", "a <!--", "*a _b ", "*a **b ", "a* ", "[ *a", "`a``b```c",
		"[a]: b\n", "# a\n", "\\. ", "a\n", "<div>\n<a b=\"", "<!-- -->", "a <!--\n-->", "[a](b)", "&a"} {
		t.Run(unit, func(t *testing.T) {
			t.Parallel()
			checkDocument(t, parse(strings.Repeat(unit, size/len(unit))))
		})
	}
	checkDocument(t, parse(strings.Repeat("*a ", size/6)+strings.Repeat("a* ", size/6)))
	if doc := parse("[a]: " + strings.Repeat("x", size/2) + "\n\n" + strings.Repeat("[a] ", size/8)); len(doc.Text) > 8*size {
		t.Errorf("a reference grew the page to %d bytes", len(doc.Text))
	}
}

func isParserFailure(p text.Problem) bool { return strings.Contains(p.Message, "parser failed") }
