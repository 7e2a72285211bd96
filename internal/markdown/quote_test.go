package markdown

import "testing"

func TestNothingClosesACodeSpan(t *testing.T) {
	for code, want := range map[string]string{
		"a":                  "`a`",
		"a`b":                "`` a`b ``",
		"a```b":              "`` a```b ``",
		"a`` [b](c) ``d":     "``` a`` [b](c) ``d ```",
		"`` [b](c) ``` `` `": "```` `` [b](c) ``` `` ` ````",
	} {
		got := CodeSpan(code)
		if links := ParseAlone("a.md", "See "+got, Dialect{}).Links; got != want || len(links) > 0 {
			t.Errorf("got %q with %d links, want %q", got, len(links), want)
		}
	}
}
