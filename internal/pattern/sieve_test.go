package pattern

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSieveKeepsEveryMatchingLine(t *testing.T) {
	const text = "Kiln bakes\n\n\u212aILN\nun café\n  quota: 12-34\nébake\nlast kiln"
	for _, source := range []string{`kiln`, `(?i)kiln`, `^$`, `\bbake`, `quota|café`, `\d+-\d+`, `x*`, `kiln$`, `\Qa: 1\E`, `(?s)bakes.`, `nowhere`} {
		expression := regexp.MustCompile(source)
		misses := func(line string) bool { return !expression.MatchString(line) }
		var kept []string
		for start, end := range NewSieve(expression).Lines(text) {
			kept = append(kept, text[start:end])
		}
		if source == "nowhere" && kept != nil {
			t.Errorf("%s keeps %q", source, kept)
		}
		if got, want := slices.DeleteFunc(kept, misses), slices.DeleteFunc(strings.Split(text, "\n"), misses); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
