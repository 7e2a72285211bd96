//go:build services

package shell

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

var (
	seed  = flag.Uint64("seed", 1, "of the generated pages and command lines")
	cases = flag.Int("cases", 400, "command lines for each set of generators")
)

// A dice makes the parts of command lines. They go to the real bash: keep them read-only, with relative paths.
type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// some takes each of the choices now and then.
func (d dice) some(choices ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(choices), func(string) bool { return d.IntN(len(choices)+1) > 1 }), " ")
}

func (d dice) file() string {
	return d.pick("index.md", "api/config.md", "guide/install.md", "'guide/café menu.md'", "guide/deep/Notes.md", "table.md", "table.md", "unended.md", "empty.md")
}

// files may hold one that cannot be read.
func (d dice) files() string {
	return d.pick(d.file(), d.file(), d.file()+" "+d.file(), "*.md", "guide/*.md", "**/*.md", d.file()+" missing.md", "{index,table}.md")
}

func generatedPages(d dice) fixture.Files {
	pages := fixture.Files{"empty.md": "", "unended.md": "one\n\n\n\ntwo words\none\nlast", ".hidden/a.md": "hidden\n", "guide-old.md": "\n"}
	words := strings.Fields("kiln Kiln KILN build build.target --frozen config the a of café naïve 日本語 foo_bar foo-bar (x) [y] a|b 1 2 10 -3 2.5 007 v1.2.10 v1.2.9 2K 1M key=value a:b:c `code` *")
	for _, name := range []string{"index.md", "api/config.md", "api/cli.md", "guide/install.md", "guide/café menu.md", "guide/deep/Notes.md", "table.md"} {
		for range 12 + d.IntN(60) {
			line := d.pick("", "", "", "# ", "## ", "- ", "  ", "\t")
			for range d.IntN(6) {
				line += d.pick(words...) + d.pick(" ", " ", " ", ",", "\t", "  ", "")
			}
			pages[name] += strings.Repeat(line+"\n", 1+d.IntN(5)/4)
		}
	}
	return pages
}

// compareWithGNU runs generated command lines here and in bash, on the same pages.
func compareWithGNU(t *testing.T, generators ...func(dice) string) {
	t.Helper()
	for _, tool := range []string{"bash", "sort", "find", "xargs", "grep", "sed"} {
		if version, err := exec.CommandContext(t.Context(), tool, "--version").Output(); err != nil || !strings.Contains(string(version), "GNU") {
			t.Fatalf("this test needs GNU %s: %v", tool, err)
		}
	}
	d := dice{rand.New(rand.NewPCG(*seed, 0))}
	pages := generatedPages(d)
	var files []File
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		files = append(files, File{Path: "/" + name, Text: pages[name]})
	}
	tree, dir, seen, answered := NewTree(files), fixture.Dir(t, pages), map[string]bool{}, 0
	for tries := 0; len(seen) < *cases && tries < 20**cases; tries++ {
		line := generators[tries%len(generators)](d)
		if seen[line] {
			continue
		}
		seen[line] = true
		want, status := runBash(t, dir, line)
		if got := tree.Run(t.Context(), line, testLimits); got.Stdout != want || got.Status != status {
			t.Errorf("%s\nstatus %d, want %d; stderr %q\n%s", line, got.Status, status, got.Stderr, firstDifference(got.Stdout, want))
		}
		if want != "" {
			answered++
		}
	}
	if t.Logf("%d distinct command lines, %d with output", len(seen), answered); len(seen) < *cases || answered < len(seen)/2 {
		t.Error("the generators show too little")
	}
}

func runBash(t *testing.T, dir, line string) (stdout string, status int) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	bash := exec.CommandContext(ctx, "bash", "--norc", "-O", "globstar", "-c", line)
	bash.Dir, bash.Env = dir, []string{"LC_ALL=C.UTF-8", "PATH=" + os.Getenv("PATH")}
	out, err := bash.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		fixture.Must(t, err)
	}
	return string(out), bash.ProcessState.ExitCode()
}

func firstDifference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	start := strings.LastIndexByte(got[:same], '\n') + 1
	return fmt.Sprintf("from byte %d\n got %.160q\nwant %.160q", start, got[start:], want[start:])
}

func TestSyntaxAgreesWithBash(t *testing.T) {
	word := func(d dice) string {
		return d.pick("*", "*.md", "*/", "**", "**/", "**/*.md", "guide/**", "*/**", "*/*/*", "guide/**/*.md", "./*/c*", "?????.md", "[a-g]*", "[!a-g]*", "[[:lower:]]*.md", "'*'", `\*`, `"gu"*`, ".h*/*",
			"*/install.md", "no*", "a[", "guide/../*.md", "{a,b}{1..3}", "{a,{b,c}d,}", "{08..11}", "{5..-2..3}", "{a..e}", "{api,guide}/*", "{}", "{a}", `\{a,b}`, `"{a,b}"`, `{"a b",'c'}`, `''`, `a""b`,
			`"a\"b\\c\d\$"`, `'a\b'`, `a\ b`, `$'a\tb\x41\101\''`, `"end$"`, "a#b", "guide/caf?\\ *")
	}
	step := func(d dice) string {
		return d.pick("true", "false", "! true", "! cat missing.md", "cd guide", "cd missing", "cd index.md", "(cd api; echo *)", "cd api | true", "echo *", "echo a >/dev/null", "echo b >&2", "echo c 2>&1 >&2",
			"cat missing.md 2>&1", "cat missing.md 2>/dev/null", "cat missing.md |& cat", "cat < unended.md", "cat < missing.md", "{ echo a; echo b; } | cat", "false | true", "true | false", "echo d &>/dev/null")
	}
	compareWithGNU(t,
		func(d dice) string { return "echo " + word(d) + " " + word(d) },
		func(d dice) string {
			return step(d) + d.pick(" && ", " || ", "; ", "\n") + step(d) + d.pick(" && ", " || ", "; ") + step(d)
		})
}
