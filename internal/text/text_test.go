package text

import (
	"math/rand/v2"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestYAMLErrorNamesTheFaultyLine(t *testing.T) {
	for content, want := range map[string]int{
		"a: [x\n": 1, "a: [x\nb: 1\nc: 1\n": 1, "a: 1\nb: [x\nc: 1\n": 2, "a: 1\nb: 1\nc: {x\n": 3,
		"a: 1\nb: 1\n- x\nc: 1\n": 3, "a: 1\nb: \"x\" y\nc: 1\n": 2, "a: 1\nb: x: y\nc: 1\n": 2, "a: [\n": 1,
	} {
		if got, message := YAMLError(yaml.Unmarshal([]byte(content), &yaml.Node{}), content); got != want {
			t.Errorf("%q: got line %d (%s), want %d", content, got, message, want)
		}
	}
}

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"clean":     "é\nb\n",
		"CRLF":      "é\r\nb\r\n",
		"CR":        "é\rb\r",
		"UTF-8 BOM": "\xef\xbb\xbfé\r\nb\n",
		"UTF-16 LE": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00",
		"UTF-16 BE": "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		if got := Decode([]byte(data)); got != "é\nb\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := Decode([]byte("\xef\xbb\xbfcaf\xe9")); got != "caf\uFFFD" {
		t.Errorf("invalid bytes after a BOM: got %q", got)
	}
}

func TestShorten(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"short", "short"}, {"exactly 10", "exactly 10"}, {"one two three", "one two…"}, {"日本語の文章はとても長いです", "日本語の文章はとて…"},
	} {
		if got := Shorten(c.in, 10); got != c.want {
			t.Errorf("Shorten(%q) = %q, want %q", c.in, got, c.want)
		}
	}
}

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"same", "same", 0}, {"form", "from", 1}, {"cat", "cart", 1}, {"", "ab", 2}, {"kitten", "sitting", 3}, {"abcdef", "uvwxyz", 4}} {
		if got := Distance(c.a, c.b, 3); got != c.want {
			t.Errorf("Distance(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	got := Nearest("Instal", slices.Values([]string{"upgrade", "installation", "install"}), 5)
	if !slices.Equal(got, []string{"install", "installation"}) {
		t.Errorf("got %q", got)
	}
}

func TestDistanceWithinALimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		word := make([]byte, random.IntN(7))
		for i := range word {
			word[i] = "abcde!\xe1"[random.IntN(7)]
		}
		return string(word)
	}
	for range 20_000 {
		a, b, limit := word(), word(), random.IntN(4)
		if got, want := Distance(a, b, limit), min(Distance(a, b, 100), limit+1); got != want {
			t.Fatalf("Distance(%q, %q, %d) = %d, want %d", a, b, limit, got, want)
		}
	}
}
