package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func compiled(t *testing.T, source string, options Options) *Matcher {
	t.Helper()
	p, err := Compile([]string{source}, options)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return p.Matcher(t.Context())
}

func matchingLines(m *Matcher, text string) (lines []string) {
	for start, end := range m.Lines(text) {
		lines = append(lines, text[start:end])
	}
	return lines
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		options            Options
		source, text, want string
	}{
		{Options{}, `a\|ab\+`, "abb a+", "abb,a"},
		{Options{}, `*(a|b){1}^$x`, "*(a|b){1}^$x", "*(a|b){1}^$x"},
		{Options{}, `[]\a]\{2,\}`, `a ]\a`, `]\a`},
		{Options{}, `\<.\|.\>`, "élan vité", "é,n,v,é"},
		{Options{}, `[[:upper:]][[:alpha:]]*`, "Été2 Ωμέγα", "Été,Ωμέγα"},
		{Options{Syntax: Extended}, `a+?b{,2}c{`, "aabbc{", "aabbc{"},
		{Options{Syntax: Fixed, Word: true}, "-a", "-a b-a -aé (-a)", "-a,-a"},
		{Options{Syntax: Fixed, IgnoreCase: true}, "task.", "TAſ\u212a. tasks", "TAſ\u212a."},
		{Options{Syntax: Perl}, `a|ab|[\w-]+?é`, "ab ü-é", "a,ü-é"},
		{Options{Syntax: Perl}, `\Q(?=\E[(?=]`, "(?==", "(?=="},
		{Options{Syntax: PathGlob, Line: true}, "**/[!a]?.{md,mdx}", "a/b/cd.mdx", "a/b/cd.mdx"},
	} {
		var got []string
		for match := range compiled(t, c.source, c.options).All(c.text, 0) {
			got = append(got, c.text[match[0]:match[1]])
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.source, c.text, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, source := range []string{`(a)\1`, `(?<!a)b`, `a\Kb`, strings.Repeat("a{1000}", 30), strings.Repeat("a", 9000)} {
		if _, err := Compile([]string{source}, Options{Syntax: Perl}); !IsUnsupported(err) {
			t.Errorf("%.40s: %v", source, err)
		}
	}
}

// Package regexp has neither the filter nor the DFA, so this shows that they change no result.
func TestAgreesWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var expression func(depth int) string
	expression = func(depth int) (out string) {
		for range 1 + random.IntN(4) {
			if depth > 0 && random.IntN(4) == 0 {
				out += "(" + expression(depth-1) + pick("", "|"+expression(depth-1)) + ")"
			} else {
				out += pick("a", "ab", "Q", "k", "sk", "é", "я", "日", "-", "[0-9]", "[aé]", "[éя]", "[^a]", ".", `\x{fffd}`, "(?:^)", "(?:$)")
			}
			out += pick("", "", "", "", "", "*", "+", "?", "{2}", "{1,2}")
		}
		return out
	}
	filtered, found := 0, 0
	for range 1500 {
		source, text := pick("", "(?i)")+expression(2), ""
		for range random.IntN(200) {
			text += pick("a", "a", "ab", "B", "q", "Q", "k", "\u212a", "sk", "ſK", "é", "É", "я", "Я", "日", "-", "1", "42", " ", "\xff", "\n", "\n")
		}
		m, oracle := compiled(t, source, Options{Syntax: Perl}), regexp.MustCompile("(?m)"+source)
		var want []string
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); oracle.MatchString(line) {
				want = append(want, line)
			}
		}
		if got := matchingLines(m, text); !slices.Equal(got, want) {
			t.Fatalf("%s in %q:\n got %q\nwant %q", source, text, got, want)
		}
		if m.longest = random.IntN(2) == 0; m.longest {
			oracle.Longest()
		}
		var places [][]int
		for match := range m.All(text, m.Groups()) {
			places = append(places, slices.Clone(match))
		}
		samePlaces := func(got, want []int) bool { return slices.Equal(got, want[:len(got)]) }
		if want := oracle.FindAllStringSubmatchIndex(text, -1); !slices.EqualFunc(places, want, samePlaces) {
			t.Fatalf("%s in %q, longest %v:\n got %v\nwant %v", source, text, m.longest, places, want)
		}
		if len(m.filter.needles) > 0 {
			filtered, found = filtered+1, found+min(len(want), 1)
		}
	}
	if filtered < 500 || found < 200 {
		t.Errorf("only %d patterns had a filter, and %d of them a match", filtered, found)
	}
}

func TestDFAStaysBounded(t *testing.T) {
	const source = "a[ab]{14}$"
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for range 20_000 {
		text.WriteByte((strings.Repeat("ab", 30) + "\n")[random.IntN(61)])
	}
	m := compiled(t, source, Options{Syntax: Extended})
	want := regexp.MustCompile("(?m)^.*"+source).FindAllString(text.String(), -1)
	if got := matchingLines(m, text.String()); !slices.Equal(got, want) || 4*len(m.dfa.table) > MatcherBytes {
		t.Errorf("%d lines, want %d; %d entries in the table", len(got), len(want), len(m.dfa.table))
	}
}

func FuzzCompile(f *testing.F) {
	for i, source := range []string{`\(a\|b\)\{2,\}\>`, `^[[:alpha:]-]+(x|y){,3}$`, "a.b", `(?i)\bk[\W\d]*?\Qs`, "**/{a,[!b]}*"} {
		f.Add(source, "ab kS\n\né-x", uint8(i))
	}
	f.Fuzz(func(t *testing.T, source, text string, bits uint8) {
		options := Options{Syntax: Syntax(bits % 8 % 5), IgnoreCase: bits&8 != 0, Word: bits&16 != 0, Line: bits&32 != 0, Escapes: bits&64 != 0}
		p, err := Compile([]string{source}, options)
		if err != nil {
			return
		}
		m := p.Matcher(t.Context())
		var want []string
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); m.nfa.find(line, 0, 2) != nil {
				want = append(want, line)
			}
		}
		if got := matchingLines(m, text); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
