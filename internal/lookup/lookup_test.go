package lookup

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/markdown"
)

// pageOf reads "´" as a backtick.
func pageOf(source string) []Page {
	return []Page{{markdown.ParseAlone("a.md", strings.ReplaceAll(source, "´", "`"), markdown.Dialect{}), "a.md"}}
}

func TestWhatIsASymbol(t *testing.T) {
	for source, want := range map[string]string{
		"## ´kiln.fn(implementation?)´":                       "kiln.fn",
		"## ´.toBe(value)´":                                   ".toBe",
		"## ´bail´ \\[number | boolean]":                      "bail",
		"## testTimeout [number]":                             "testTimeout",
		"## build.target (Experimental)":                      "build.target",
		"## css.options[extension].data":                      "css.options[extension].data",
		"## View#render":                                      "View#render",
		"## Foo::bar":                                         "Foo::bar",
		"## KILN_HOME":                                        "KILN_HOME",
		"## ´-c, --config <file>´":                            "-c --config",
		"## useA() & useB()":                                  "useA useB",
		"## ´show´, ´hide´ and ´before:show´":                 "show hide before:show",
		"## 2. ´´test.each´table´(name)´´":                    "test.each",
		"## The ´Oven´ class":                                 "Oven",
		"## ´<Image />´":                                      "Image",
		"## ´kiln run [OPTIONS]´":                             "kiln run",
		"## fire(done: () => void): Promise":                  "fire",
		"## kiln serve\n\n´´´\nkiln serve [flags]\n´´´":       "kiln serve",
		"## root\n\n- **Type:** ´string´":                     "root",
		"## root\n## outDir\n## build.lib\n## Notes":          "root outDir build.lib",
		"## CreateOven\n### Request Syntax":                   "CreateOven",
		"| Option | |\n|-|-|\n| ´port´ | Where. |":            "port",
		"- [´--frozen´](#frozen): Keeps it.":                  "--frozen",
		"- ´--frozen´\n\n  Keeps it.":                         "--frozen",
		"´theme´\n: The look.":                                "theme",
		"´´´\n  -b, --bind string   address to bind\n´´´":     "-b --bind",
		"<table><tr><td>--all</td><td>All.</td></tr></table>": "--all",

		"## Getting started\n## Options\n## Example(s)\n## Setup (optional)":         "",
		"## macOS\n## Node.js\n## GitHub\n## gRPC\n## v1.2\n## example.com\n## e.g.": "",
		"## npm\n## yarn\n## pnpm": "",
		"## Using ´kiln.fn´ in tests\n## ´reset´ a region\n## ´--user´ installs":        "",
		"- [´kiln.fn()´](#fn)\n- ´--frozen´ keeps the lock: always":                     "",
		"´´´sh\nkiln \\\n  --name   my oven\n´´´\n´´´md\n## a.fn()\n| ´--x´ | y |\n´´´": "",
		"| Syntax | |\n|-|-|\n| ´a::b´ | A path. |":                                     "",
	} {
		var names []string
		for _, s := range symbolsIn(pageOf("# A page\n\n" + source + "\n")[0].Document) {
			names = append(names, s.name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestHowQueriesRank(t *testing.T) {
	index := IndexSymbols(pageOf("# The Oven API\n## build.target\n## ´--target <name>´\n## ´Target´\n## ´target´\n## View#render\n## ´.toBe(v)´\n## ´heat()´\n## testTimeout\n## ´cafés´\n"), nil)
	for query, want := range map[string]string{
		"target": "target --target build.target Target", "Target": "Target --target target build.target",
		"--target": "--target target build.target Target", "--target=es5": "--target target build.target Target", "--target es5": "--target target build.target Target",
		" `build.target` ": "build.target", "BUILD::TARGET": "build.target", "View.prototype.render()": "View#render", "view->render": "View#render",
		"expect(a.b).toBe(1)": ".toBe", "Oven#heat": "heat", "test-timeout": "testTimeout", "cafe\u0301s": "cafés",
		"Fridge#heat": "", "server.render": "", "()": "",
	} {
		var names []string
		for _, m := range index.Find(query) {
			names = append(names, m.name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestAPageNamedAfterASymbolComesFirst(t *testing.T) {
	guide, own := pageOf("# Typing\n## ´heat()´\n## ´cool()´\n## ´vent()´\n"), pageOf("# ´heat()´\n\nIt heats.\n")
	matches := IndexSymbols(append(guide, own...), nil).Find("heat")
	if len(matches) != 2 || matches[0].Describe().Summary != "It heats." {
		t.Errorf("got %+v, want the page of heat and then the guide", matches)
	}
}

func TestWhatIsSaidOfASymbol(t *testing.T) {
	index := IndexSymbols(pageOf("# API\n## root\n\n- **Type:** ´string´\n- **Default:** ´.´\n\n- [Guide](/b)\n\nThe [folder](/a).\n\nMore.\n"+
		"## ´open´\n\n**Type Signature:**\n\n´´´ts\nfunction open(): Oven\n´´´\n\nOpens it.\n"+
		"## ´each(a)´\n\nRepeats.\n\n### 1. ´each(a)´\n### 2. ´each(a, b)´\n## Flags\n\n| Flag | Use | Default |\n|-|-|-|\n| ´--mode <m>´ | a \\| b | a |\n## ´shut´\n\n**Example:**\n\nNote the order.\n"), nil)
	for query, want := range map[string]string{
		"root": "{root root string The folder. [{0 1}]}", "open": "{open open function open(): Oven Opens it. [{0 2}]}",
		"shut": "{shut shut   [{0 7}]}",
		"each": "{each each(a)\neach(a, b)  Repeats. [{0 3} {0 4} {0 5}]}", "mode": "{--mode --mode <m>  a | b; a [{0 6}]}",
	} {
		if found := index.Find(query); len(found) != 1 || fmt.Sprint(found[0].Describe()) != want {
			t.Errorf("%q: %d matches, the first %q, want %q", query, len(found), fmt.Sprint(found[0].Describe()), want)
		}
	}
}

func TestWhatIsSaidOfACode(t *testing.T) {
	for _, c := range []struct{ source, message, want string }{
		{"# E0382\n\nA value moved.\n\nTo fix this, clone it:\n\n´´´\na.clone()\n´´´", "error[e0382]: borrow", "E0382|A value moved.|To fix this, clone it:\n\n```\na.clone()\n```"},
		{"---\ntitle: MN0012\n---\nBad view.\n\n## How to fix it\n\nPass a class.", "mn0012", "MN0012|Bad view.|Pass a class."},
		{"# A\n## TS2345: Wrong type\n\n**Solution:** Cast it.", "a.ts(1,2): error TS2345: Argument", "TS2345|Wrong type|Cast it."},
		{"# A\n## ´ERR_MODULE_NOT_FOUND´\n\nNo module.\n## Fixes\nOther.", "Error [ERR_MODULE_NOT_FOUND]: x", "ERR_MODULE_NOT_FOUND|No module.|"},
		{"# A\n\n| Error | Fix | Cause |\n|-|-|-|\n| [´K101´](#k) | Wait. | Busy. |", "K101.", "K101|Busy.|Wait."},
		{"# Errors\n\nKLN-204\n: Too hot. To fix it, wait.", "failed:kln-204", "KLN-204|Too hot. To fix it, wait.|To fix it, wait."},
		{"# Errors\n\n- **K300**: Cracked.", "k300", "K300|Cracked.|"},
		{"# Errors\n\n<dl><dt>K301</dt><dd>Cracked.</dd></dl>", "k301", "K301|Cracked.|"},
	} {
		index := IndexDiagnostics(pageOf(c.source+"\n"), nil, nil)
		var got []string
		for _, code := range index.Find(c.message) {
			d := index.Describe(code)
			got = append(got, d.Code, d.Meaning, d.Remedy)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestWhatIsNoCode(t *testing.T) {
	for _, source := range []string{
		"# Errors\n## KILN_HOME\n## FAIL_ON_ERROR\n## m5.large\n## P3DN.24XLARGE\n## RFC7231\n## RFC-2616\n## ISO8601\n## SHA256\n## AES-256\n## CVE-2021-44228\n## X509\n## HTTP404",
		"# Hardware\n## A100\n## H100\n\n| Board | Maker |\n|-|-|\n| MT7697 | Some |",
		"# Environment variables\n## ERR_LOG",
		"# Errors\n\nSee E0382.\n\n´´´\n## E0382\n- E0382: moved\n´´´",
	} {
		if found := codesOf(pageOf(source + "\n")[0], nil); found != nil {
			t.Errorf("%q has the code %s", source, found[0].code)
		}
	}
}

func TestFilesInEitherFormat(t *testing.T) {
	for _, content := range []string{
		"{\n\t\"version\": 2,\n\t\"diagnostics\": [{\"code\": 404, \"meaning\": \"a\\/b \\ud83d\\udd25\", \"section\": \"/a#b\", \"more\": {}}]\n}",
		"- code: 404\n  message: a/b 🔥\n  sections: [/a#b]\n",
	} {
		entries, problems := ParseFile("a", content, "diagnostics")
		if problems != nil || len(entries) != 1 || fmt.Sprint(entries[0].Name, entries[0].Summary, entries[0].Sections) != "404a/b 🔥[/a#b]" {
			t.Errorf("%q: %v, %v", content, entries, problems)
		}
	}
	for _, content := range []string{"", "{", "symbols: []", "- plain", "diagnostics: 3"} {
		if entries, problems := ParseFile("a", content, "diagnostics"); entries != nil || len(problems) != 1 {
			t.Errorf("%q: %v, %v", content, entries, problems)
		}
	}
}

// FuzzLookups holds that whatever is indexed is found by its own name.
func FuzzLookups(f *testing.F) {
	f.Add("# Errors\n## `a.b(c)`, `d`\n\nType: x\n\n| Error | Fix |\n|-|-|\n| E0001 | x |\n\n<dt>--a</dt><dd>b</dd>\n\n- `--c`: d\n## E0002\nTo fix it, go.", "a.b(<c>)")
	f.Add(`[{"name": "a"}]`, "-a b")
	pattern := regexp.MustCompile(`[A-Z]\d+`)
	f.Fuzz(func(t *testing.T, source, query string) {
		pages := pageOf(source)
		entries, _ := ParseFile("a", source, "symbols")
		symbols, codes := IndexSymbols(pages, entries), IndexDiagnostics(pages, entries, pattern)
		HasDiagnostics(pages[0])
		symbols.Find(query)
		symbols.Near(query, 3)
		codes.Find(query)
		for _, s := range symbolsIn(pages[0].Document) {
			found := symbols.Find(s.name)
			if len(found) == 0 && segments(s.name) != nil && len(s.name) == len([]rune(s.name)) {
				t.Errorf("%q is not found", s.name)
			}
			for _, m := range found {
				m.Describe()
			}
		}
		for code := range codes.byCode {
			for _, c := range codes.Find(code) {
				codes.Describe(c)
			}
		}
	})
}
