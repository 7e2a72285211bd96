package markdown

import (
	"slices"
	"testing"
)

var spotSamples = []struct {
	name, source string
	syntax       Syntax
	want         []string
}{
	{"a.md", "[a](x(1).md 't') `[b](code.md)` ![c](<y z.png>)\r\n\r\n    [d](indented.md)\r\n\r\n[e]: <def.md>\r\n", 0, []string{"x(1).md", "y z.png", "def.md"}},
	{"a.md", "!!! note\n\n    [a](inside.md)\n\n--8<-- \"part.md:2\"\n\nOf part.md.\n", IndentedBlocks | ScissorIncludes, []string{"inside.md", "part.md"}},
	{"a.mdx", "import A from './a.mdx'\n\n<Card href=\"/b\" path=\"/c\" />\n\n{/* [d](/d) */}\nCopy from './e'.\n", 0, []string{"./a.mdx", "/b"}},
	{"a.md", "---\nurl: /own\nimage: ./i.png\n---\n[a]({{< ref \"b\" >}}) {{</* ref \"c\" */>}}\n", Shortcodes, []string{"./i.png", "b"}},
	{"a.md", "spotmarker0x [a](b) https://example.com/c. `https://example.com/d` `see https://example.com/e now`\n", 0, []string{"b", "https://example.com/c"}},
}

func TestSpots(t *testing.T) {
	for _, sample := range spotSamples {
		var got []string
		for _, spot := range Spots(sample.name, sample.source, Dialect{Syntax: sample.syntax}) {
			got = append(got, sample.source[spot.Start:spot.End])
		}
		if !slices.Equal(got, sample.want) {
			t.Errorf("%q: got %q, want %q", sample.source, got, sample.want)
		}
	}
}

func FuzzSpots(f *testing.F) {
	for _, sample := range spotSamples {
		f.Add(sample.source, uint32(sample.syntax))
	}
	f.Fuzz(func(t *testing.T, source string, syntax uint32) {
		dialect, end := Dialect{Syntax: Syntax(syntax)}, 0
		for _, spot := range Spots("a.md", source, dialect) {
			if spot.Start < end || spot.End <= spot.Start || max(spot.End, spot.TailEnd) > len(source) {
				t.Fatalf("%+v overlaps another, or is out of bounds", spot)
			}
			end = max(spot.End, spot.TailEnd)
		}
		doc := ParseAlone("a.md", source, dialect)
		for section := range doc.Sections {
			doc.Reword(source, section, "New", dialect)
		}
	})
}
