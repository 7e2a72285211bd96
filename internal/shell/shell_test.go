package shell

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"
)

var smallTree = NewTree([]File{
	{Path: "/a.md", Text: "one\n"},
	{Path: "/guide/b c.md", Text: "two"},
	{Path: "/guide/deep/d.md", Text: strings.Repeat("b,10\na,9\nb,10\n", 100)},
	{Path: "/guide/aside.md", Text: "aside\n", Unlisted: true},
	{Path: "/apart/e.md", Text: "aside\n", Unlisted: true},
})

func TestPaths(t *testing.T) {
	check(t, smallTree, []example{
		{`cat a.md '/guide/b c.md' guide/../a.md`, "one\ntwoone\n", 0, ""},
		{`cat ../../etc/passwd a.md`, "one\n", 1, "No such file"},
		{`cat a.md/`, "", 1, "Not a directory"},
		{`head -c0 guide && head -c1 guide`, "", 1, "Is a directory"},
		{`cat guide`, "", 1, "Is a directory"},
		{`cd guide/deep && pwd; (cd ..; pwd); cd; pwd`, "/guide/deep\n/guide\n/\n", 0, ""},
	})
	check(t, treeOf("/a.md", "page\n", "/a.md/b.md", "below\n"), []example{{`cat a.md/*`, "below\npage\n", 0, ""}})
}

func TestUnlistedFiles(t *testing.T) {
	check(t, smallTree, []example{
		{`cat guide/aside.md apart/e.md`, "aside\naside\n", 0, ""},
		{`echo * */as* */aside.md apart/* **/e.md`, "a.md guide */as* */aside.md apart/* **/e.md\n", 0, ""},
		{`{ ls -aR . apart; tree -a; find . apart; grep -r . . apart; } | grep -c -e aside -e e.md`, "0\n", 1, ""},
	})
}

func TestCommands(t *testing.T) {
	check(t, smallTree, []example{
		{`tree`, ".\n├── a.md\n└── guide\n    ├── b c.md\n    └── deep\n        └── d.md\n\n3 directories, 3 files\n", 0, ""},
		{`tree -L 1 --dirsfirst -F /`, "/\n├── guide/\n└── a.md\n\n2 directories, 1 file\n", 0, ""},
		{`tree -fi -P '*.md' -I 'deep|a.*' --noreport`, ".\n./guide\n./guide/b c.md\n", 0, ""},
		{`tree -d guide`, "guide\n└── deep\n\n2 directories\n", 0, ""},
		{`ls -lh guide/deep/d.md a.md`, "-r--r--r--        4 a.md\n-r--r--r--     1.4K guide/deep/d.md\n", 0, ""},
		{`find / -type f -print -quit`, "/a.md\n", 0, ""},
		{`find . -name '*.md' -print0 | xargs -0 wc -l | tail -1`, " 301 total\n", 0, ""},
		{`cut -d, -f2 < guide/deep/d.md | sort -n | uniq -c`, "    100 9\n    200 10\n", 0, ""},
		{`head -2 guide/*/?.md | tr a-z A-Z | nl -w1 -s:`, "1:B,10\n2:A,9\n", 0, ""},
		{`! cat x 2>/dev/null && cat x 2>&1 | wc -l || echo no`, "1\n", 0, ""},
	})
}

func TestWhatIsNotSupportedCannotPassForAnAnswer(t *testing.T) {
	check(t, smallTree, []example{
		{`rm a.md`, "", 127, "the commands are: cd "},
		{`awk 1 a.md 2>/dev/null | wc -l`, "", 127, "awk: command not found"},
		{`find . -exec sh -c true \; | wc -l`, "", 127, "sh: command not found"},
		{`ls -t 2>/dev/null | true`, "", 2, "-t is not supported. Supported: -1 "},
		{`find . -delete || true`, "", 2, "Supported: -name"},
		{`sort -o a.md a.md`, "", 2, "-o is not supported"},
		{`uniq a.md b.md`, "", 2, "read-only"},
		{`echo a > a.md`, "", 2, "read-only"},
		{"cat <<E\na\nE", "", 2, "not supported"},
		{`echo a; echo "$HOME"`, "", 2, "variables"},
		{`A=1 ls`, "", 2, "variables"},
		{"echo `ls` $(ls)", "", 2, "substitutions"},
		{`cat <(ls)`, "", 2, "substitutions"},
		{`for f in *; do ls; done`, "", 2, "loops"},
		{`ls &`, "", 2, "background"},
		{`f() { f | f; }; f`, "", 2, "not supported"},
		{`ls ~`, "", 2, "under /"},
		{`ls 'a`, "", 2, "syntax error"},
	})
}

func TestPipesStreamInLittleMemory(t *testing.T) {
	tree := treeOf("/a", strings.Repeat(strings.Repeat("x", 999)+"\n", 1000))
	const all = "cat a{,,,,,,,,,}{,,,,,,,,,,,,,,,}" // 160 MB
	before := runtime.NumGoroutine()
	for line, want := range map[string]string{
		all + " | wc -l": "160000\n", all + " | cut -c1-3 | uniq -c": " 160000 xxx\n", all + " | tail -n2 | wc -c": "2000\n",
		all + "{,,,,,,} | tr x y | cat -n | head -c8": "     1\ty", all + " | sort | wc -l": "",
	} {
		if got := tree.Run(t.Context(), line, Limits{Output: 100, Memory: 1 << 20}); got.Stdout != want || got.Truncated != (want == "") {
			t.Errorf("%s: %+v", line, got)
		}
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d commands were left running", after-before)
	}
}

func TestEndlessWorkEndsWithItsContext(t *testing.T) {
	for _, line := range []string{
		"find " + strings.Repeat("{/,/,/,/,/,/,/,/,/,/}", 4) + ` -exec find /{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,} -false \;`,
		"echo {1..9999} | xargs -n1 ls -R /{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,} >/dev/null",
		"echo {1..9999} | xargs -n1 sort -V guide/deep/d.md{,,,,,,,,,}{,,,,,,,,,} | wc",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		start := time.Now()
		got := smallTree.Run(ctx, line, testLimits)
		if cancel(); got.Status != statusLimit || !got.Truncated || !strings.Contains(got.Stderr, "time") || time.Since(start) > 3*time.Second {
			t.Errorf("%s: %+v after %v", line, got, time.Since(start))
		}
	}
}

func TestDeepNestingIsAnswered(t *testing.T) {
	nested := func(before, inner, after string, n int) string {
		return strings.Repeat(before, n) + inner + strings.Repeat(after, n)
	}
	check(t, smallTree, []example{
		{nested("( ", "echo a", " )", 490), "a\n", 0, ""},
		{nested("", "echo a", "|cat", 490), "a\n", 0, ""},
		{"echo " + nested("{,", "a", "}", 660), "a\n", 0, ""},
		{"echo " + nested("$((", "a", ") )", 330), "", 2, "sh: "},
		{nested("(", "a", "", 1999), "", 2, "syntax error"},
	})
}

func TestOutputLimits(t *testing.T) {
	for limits, want := range map[Limits]Result{
		{Output: 8, Lines: 2}: {Stdout: "one\none\n"},
		{Output: 8, Lines: 1}: {"one\n", "stopped: the output is longer than a reply\n", statusBroken, true},
		{Output: 7}:           {"one\n", "stopped: the output is longer than a reply\n", statusBroken, true},
	} {
		if limits.Memory = 1 << 20; smallTree.Run(t.Context(), "cat a.md a.md", limits) != want {
			t.Errorf("%+v: want %+v", limits, want)
		}
	}
	check(t, smallTree, []example{{`cat {1..99} a.md`, "one\n", 1, "Further messages are left out"}})
}
