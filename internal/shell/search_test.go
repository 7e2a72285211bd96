package shell

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

var kilnPages = treeOf(
	"/index.md", "# Kiln\n\nFire the kiln.\nCool it.\n",
	"/api/cli.md", "kiln fire --hot\nkiln cool\n",
	"/api/old/v1.mdx", "kilns, 日本語, café",
	"/notes.txt", "no kiln yet\n")

func TestGrep(t *testing.T) {
	check(t, kilnPages, []example{
		{line: "grep -rnw kiln /api", stdout: "/api/cli.md:1:kiln fire --hot\n/api/cli.md:2:kiln cool\n"},
		{line: "grep -rl kiln --include='*.md*' --exclude-dir=old", stdout: "api/cli.md\nindex.md\n"},
		{line: "grep -ic KILN index.md notes.txt", stdout: "index.md:2\nnotes.txt:1\n"},
		{line: "grep -n -A1 ire index.md api/cli.md", stdout: "index.md:3:Fire the kiln.\nindex.md-4-Cool it.\n--\napi/cli.md:1:kiln fire --hot\napi/cli.md-2-kiln cool\n"},
		{line: "cat index.md | grep -B1 -m1 Fire", stdout: "\nFire the kiln.\n"},
		{line: `grep -o '\<\w*é\>' api/old/v1.mdx`, stdout: "café\n"},
		{line: "egrep -o 'k|kiln' notes.txt", stdout: "kiln\n"},
		{line: "grep -v . index.md", stdout: "\n"},
		{line: "grep -r oven", status: 1},
		{line: "grep kiln api", status: 2, stderr: "Is a directory"},
		{line: "grep '[a' index.md", status: 2, stderr: "unmatched ["},
		{line: `grep '\(o\)\1' index.md`, status: 2, stderr: "back-references"},
		{line: "grep -P 'a(?=b)' index.md", status: 2, stderr: "look-ahead"},
		{line: "grep -E '(a{999}b{999}){999}' index.md", status: 2, stderr: "repeat count"},
	})
}

func TestRg(t *testing.T) {
	check(t, kilnPages, []example{
		{line: "rg cool", stdout: "api/cli.md:kiln cool\n"},
		{line: "rg -nS cool", stdout: "api/cli.md:2:kiln cool\nindex.md:4:Cool it.\n"},
		{line: `rg -S 'Cool\b' .`, stdout: "./index.md:Cool it.\n"},
		{line: `rg -SI 'cool\Wit'`, stdout: "Cool it.\n"},
		{line: "rg -c fire", stdout: "api/cli.md:1\n"},
		{line: "rg -co o api/cli.md", stdout: "3\n"},
		{line: "rg -l kiln -t md -g '!old/'", stdout: "api/cli.md\nindex.md\n"},
		{line: "rg -l kiln -g '*.{mdx,txt}'", stdout: "api/old/v1.mdx\nnotes.txt\n"},
		{line: "rg --files -g 'api/*.md*'", stdout: "api/cli.md\n"},
		{line: "rg --files -g '**/old/**' /", stdout: "/api/old/v1.mdx\n"},
		{line: "rg --files -d 1 -T md", stdout: "notes.txt\n"},
		{line: "rg --files-without-match ire", stdout: "api/old/v1.mdx\nnotes.txt\n"},
		{line: `rg -o '\p{Han}+|caf\w' api/old/v1.mdx`, stdout: "日本語\ncafé\n"},
		{line: `rg -Un 'kiln\.\nCool'`, stdout: "index.md:3:Fire the kiln.\nindex.md:4:Cool it.\n"},
		{line: `cat index.md | rg -U 'Kiln\n'`, stdout: "# Kiln\n"},
		{line: "cat index.md | rg -F .", stdout: "Fire the kiln.\nCool it.\n"},
		{line: "true | rg kiln", status: 1},
		{line: `rg 'a\nb'`, status: 2, stderr: "add -U"},
		{line: "rg 'a)(b'", status: 2, stderr: "unexpected )"},
		{line: "rg -t go a", status: 2, stderr: "file types are"},
	})
}

func TestRgHoldsItsGlobsOnceForAllOperands(t *testing.T) {
	var files []File
	for i := range 100 {
		files = append(files, File{Path: fmt.Sprintf("/%d/a.md", i), Text: "kiln\n"}, File{Path: fmt.Sprintf("/%d/b.txt", i), Text: "kiln\n"})
	}
	check(t, NewTree(files), []example{
		{line: "rg -l kiln -g '*.md' */ | wc -l", stdout: "100\n"},
		{line: "rg --files -g '*.md' */ | wc -l", stdout: "100\n"},
		{line: "rg -t go kiln 0/a.md", stdout: "kiln\n"},
	})
}

func TestSed(t *testing.T) {
	check(t, kilnPages, []example{
		{line: "sed -n '3,$p' index.md", stdout: "Fire the kiln.\nCool it.\n"},
		{line: "sed -n '/Kiln/,+1{=;p}' index.md", stdout: "1\n# Kiln\n2\n\n"},
		{line: `sed -E 's/(\w+) (\w+)/\2 [&]/;q' api/cli.md`, stdout: "fire [kiln fire] --hot\n"},
		{line: "sed 's/x*/-/2g' notes.txt", stdout: "n-o- -k-i-l-n- -y-e-t-\n"},
		{line: "sed -i s/a/b/ index.md", status: 2, stderr: "-i is not supported"},
		{line: "sed 'w out' index.md", status: 2, stderr: "read-only"},
		{line: "sed 'r notes.txt' index.md", status: 2, stderr: "read-only"},
		{line: "sed s/a/b/e index.md", status: 2, stderr: "read-only"},
		{line: "sed -n '" + strings.Repeat("s/.*/&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&/;", 8) + "' index.md", status: statusLimit, stderr: "memory"},
	})
}

func TestSearchKeepsOrderAcrossBatches(t *testing.T) {
	var files []File
	var want strings.Builder
	for i := range 200 {
		name := fmt.Sprintf("/%03d.md", i)
		// More matching lines than a worker notes.
		files = append(files, File{Path: name, Text: strings.Repeat("a\n", i) + strings.Repeat("filler", 300)})
		for line := range i {
			fmt.Fprintf(&want, "%s:%d:a\n", name, line+1)
		}
	}
	check(t, NewTree(files), []example{{line: "grep -rn a /", stdout: want.String()}})
}

func TestCostlyPatternsStopInTime(t *testing.T) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "%b", i*i)
	}
	tree := treeOf("/bits.md", text.String())
	for _, line := range []string{"grep -cE '1.{900}0.{900}[^01]' bits.md", "grep -oE '1|1.*2' bits.md", "sed -E 's/1|1.*2//g' bits.md", "rg -U '1.{900}[^01]'"} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		start := time.Now()
		if got := tree.Run(ctx, line, testLimits); got.Status != statusLimit || !got.Truncated || time.Since(start) > 5*time.Second {
			t.Errorf("%s: status %d after %v, stderr %q", line, got.Status, time.Since(start), got.Stderr)
		}
		cancel()
	}
}
