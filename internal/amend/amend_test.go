package amend

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/text"
)

func item(root *Node, key string, i int) *Node { return root.Get(key).Items()[i] }

var edits = []struct {
	name, before string
	edit         func(root *Node)
	// after is empty where the edit is refused.
	after string
}{
	{"quotes.yml", "é: 'a' # c\nb: \"x\"\nc: &c x\nd: *c\n", func(r *Node) {
		r.Put(Text("b"), "é")
		r.Put(Text("y"), "b")
		r.Put(Text("no"), "c")
	}, "é: 'b' # c\nb: \"y\"\nc: &c \"no\"\nd: *c\n"},
	{"after text.yml", "a:\n- |\n  one\n\n  two\n# end\nb: long\n  line\n", func(r *Node) {
		r.Append(Text("1.0"), "a")
		r.Put(Number(2), "c", "d")
	}, "a:\n- |\n  one\n\n  two\n- \"1.0\"\n# end\nb: long\n  line\nc:\n  d: 2\n"},
	{"first key.yml", "a:\n  - x: 1\n    z: 2\n", func(r *Node) { item(r, "a", 0).Get("x").Remove() }, "a:\n  - z: 2\n"},
	{"last item.yml", "a: &l # c\n  - x\nb: !ENV [A, b]\n", func(r *Node) { item(r, "a", 0).Remove() }, "a: &l [] # c\nb: !ENV [A, b]\n"},
	{"empty.yml", "a: [] # c\nb:\nc: ~\n", func(r *Node) {
		r.Append(Text("x"), "a")
		r.Append(Text("x"), "b")
		r.Put(Text("x"), "c", "d")
	}, "a: # c\n  - x\nb:\n  - x\nc:\n  d: x\n"},
	{"flow.yml", "a: [\n  x, # 1\n  z # 2\n]\n", func(r *Node) {
		r.Append(Text("a, b]"), "a")
		item(r, "a", 0).Remove()
	}, "a: [\n  z, # 2\n  \"a, b]\"\n]\n"},
	{"no end.yml", "# c\na: 1\nb: 2", func(r *Node) { r.Get("b").Remove(); r.Put(Text("\n- x"), "c") }, "# c\na: 1\nc: \"\\u000A- x\""},
	{"comments only.yml", "# c", func(r *Node) { r.Append(Text("x"), "a") }, "# c\na:\n  - x\n"},
	{"used anchor.yml", "a:\n- &x p\n- q\nb: *x\n", func(r *Node) { item(r, "a", 0).Remove() }, ""},
	{"tagged list.yml", "a: !ENV [A, b]\n", func(r *Node) { r.Append(Text("x"), "a") }, ""},
	{"comments.json", "{\n\t\"a\": [\n\t\t1, // one\n\t\t2 // two\n\t],\n}\n", func(r *Node) {
		item(r, "a", 1).Remove()
		r.Append(Text(`"]`), "a")
	}, "{\n\t\"a\": [\n\t\t1, // one\n\t\t\"\\\"]\"\n\t],\n}\n"},
	{"compact.json", "{\"a\": [\n  { \"x\": 1 }\n]}\n", func(r *Node) {
		r.Append(MapOf(Field("x", Number(2))), "a")
	}, "{\"a\": [\n  { \"x\": 1 },\n  { \"x\": 2 }\n]}\n"},
	{"uneven.json", "[\n    {\n      \"x\": 1\n    }\n]\n", func(r *Node) {
		r.Append(MapOf(Field("x", Number(2))))
	}, "[\n    {\n      \"x\": 1\n    },\n    {\n      \"x\": 2\n    }\n]\n"},
	{"tables.toml", "[a]\nb.c = 'x' # c\n\n[[l]]\nk = [\n  1,\n]\n[t]\ni = { x = 1 }\n", func(r *Node) {
		r.Put(Text("it's"), "a", "b", "d.e")
		item(r, "l", 0).Append(Number(2), "k")
		r.Put(Number(2), "t", "i", "y")
		r.Put(Number(1), "top")
	}, "top = 1\n[a]\nb.c = 'x' # c\nb.\"d.e\" = \"it's\"\n\n[[l]]\nk = [\n  1,\n  2,\n]\n[t]\ni = { x = 1, y = 2 }\n"},
	{"none.md", "# T\n", func(r *Node) { r.Put(Number(1), "order") }, "---\norder: 1\n---\n\n# T\n"},
	{"single.md", "---\naliases: /a # c\n---\n---\n", func(r *Node) { r.Append(Text("/b"), "aliases") }, "---\naliases: # c\n  - /a\n  - /b\n---\n---\n"},
}

func open(name, content string) (*Document, error) {
	if strings.HasSuffix(name, ".md") {
		return OpenFrontMatter(name, []byte(content))
	}
	return Open(name, []byte(content))
}

func TestEditsKeepAllElse(t *testing.T) {
	asWindows := func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") }
	for _, test := range edits {
		for _, saved := range []func(string) string{strings.Clone, asWindows} {
			d, err := open(test.name, saved(test.before))
			fixture.Must(t, err)
			test.edit(d.Root)
			got, err := d.Bytes()
			if _, refused := errors.AsType[text.Problem](err); refused != (test.after == "") {
				t.Errorf("%s: got %q, %v", test.name, got, err)
			} else if !refused && string(got) != saved(test.after) && strings.Contains(test.before, "\n") {
				t.Errorf("%s:\ngot  %q\nwant %q", test.name, got, saved(test.after))
			}
		}
	}
}

func TestFaultyFilesAreRefused(t *testing.T) {
	for name, content := range map[string]string{
		"a.yml": "a: [", "latin.yml": "a: \xe9", "a.json": "{", "a.toml": "a = 1\na = 2", "open.md": "---\na: 1\n", "rule.md": "---\ntext\n---\n",
	} {
		if _, err := open(name, content); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
}

// FuzzEdit makes one edit anywhere in any text. It may be refused, but what it
// gives has to open again, with the new string in it.
func FuzzEdit(f *testing.F) {
	formats := []string{".yml", ".json", ".toml", ".md"}
	for i, test := range edits {
		for how := range 3 {
			f.Add(test.before, uint8(slices.IndexFunc(formats, func(s string) bool { return strings.HasSuffix(test.name, s) })), uint8(i), uint8(how), "a: b")
		}
	}
	f.Fuzz(func(t *testing.T, content string, format, target, how uint8, value string) {
		name := "a" + formats[int(format)%len(formats)]
		d, err := open(name, content)
		if err != nil {
			return
		}
		nodes := slices.Collect(d.Root.All())
		node := nodes[int(target)%len(nodes)]
		_ = node.Line()
		switch how % 4 {
		case 0:
			node.Remove()
		case 1:
			node.Set(Text(value))
		case 2:
			node.Insert(int(how/4)%(len(node.Items())+1), Field("new", Text(value)))
		default:
			node.Append(MapOf(Field(value, Text(value))), "new", "list")
		}
		edited, err := d.Bytes()
		if err != nil {
			return
		}
		again, err := open(name, string(edited))
		if err != nil {
			t.Fatalf("%q does not open: %v", edited, err)
		}
		if how%4 != 0 && !slices.ContainsFunc(slices.Collect(again.Root.All()), func(n *Node) bool { return n.Text() == value }) {
			t.Fatalf("%q lacks %q", edited, value)
		}
	})
}
