package shell

import (
	"context"
	"strings"
	"testing"
	"time"
)

// FuzzRun holds any command line to its limits, and to leaving unlisted files out.
func FuzzRun(f *testing.F) {
	for _, line := range []string{
		`cd guide && ls -laRSh . .. 2>&1 || pwd; ! (tree -L 2 -I 'a*|b' --dirsfirst /) >/dev/null`,
		`find . -maxdepth 3 \( -name '*.md' -o -type d \) ! -size +1k -printf '%P %s\n' -exec head -c-3 {} + -exec echo a{} \;`,
		`cat -nsA **/*.md | sort -t, -k2.1b,3nr -k1V -u | uniq -c -f1 -s1 -w9 | tail -n +2 | nl -ba -w3`,
		`echo -e {a,b{1..9..2}}/[!x]?* $'\x41\101\u00e9' "a\"b" | tr -cs '[:alpha:]0-9\n' _ | cut -d_ -f1,3- --complement`,
		`find / -print0 | xargs -0 -n2 wc -lwm; ls */ | xargs -I{} basename {} .md; { dirname a/b; } |& sort -h`,
		`grep -rniE -A1 --include='*.md' '(on|tw)[eo]\b' . | sed -n -e '1,/2/{s/\(o\)\+/[&\1]/gp}' -e '$q'; rg -o -g '*.md' '\d+' < a.md`,
	} {
		f.Add(line)
	}
	tree := NewTree([]File{
		{Path: "/a.md", Text: "# One\n\n\none, 2,three\n10K\tcafé 日本語\n-1.5 'x\nlast"},
		{Path: "/empty.md"},
		{Path: "/guide/b c.md", Text: strings.Repeat("two words, v1.2.10\n", 300)},
		{Path: "/guide/.deep/d.md", Text: strings.Repeat("x", 5000) + "\r\n\xff\n"},
		{Path: "/guide/7f3e9a1c.md", Text: "5b8d2e6f\n", Unlisted: true},
	})
	limits := Limits{Output: 4000, Lines: 100, Memory: 4 << 20}
	f.Fuzz(func(t *testing.T, line string) {
		if len(line) > 2000 {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		start := time.Now()
		got := tree.Run(ctx, line, limits)
		switch {
		case time.Since(start) > 5*time.Second:
			t.Errorf("took %v", time.Since(start))
		case len(got.Stdout) > limits.Output || strings.Count(got.Stdout, "\n") > limits.Lines || len(got.Stderr) > 3*maxStderr:
			t.Errorf("wrote %d and %d bytes", len(got.Stdout), len(got.Stderr))
		case got.Truncated && got.Stderr == "":
			t.Error("cut short without a word")
		case strings.Contains(got.Stdout, "7f3e9a1c") && !strings.Contains(line, "9a1c"), strings.Contains(got.Stdout, "5b8d2e6f") && !strings.Contains(line, "9a1c"):
			t.Errorf("found the unlisted file: %q", got.Stdout)
		}
	})
}
