package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// tags returns those that match any of the patterns, in name order.
func (all refs) tags(patterns []string) []string {
	// As in "git tag --list", a star matches slashes too.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", ":") }
	return slices.DeleteFunc(all.below(tagPrefix), func(tag string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(flat(pattern), flat(tag)) })
	})
}

var (
	dottedNumber = regexp.MustCompile(`\d+(\.\d+)+`)
	plainNumber  = regexp.MustCompile(`\d+`)
	versionPart  = regexp.MustCompile(`\d+|[a-z]+`)
)

// A version is what orders a tag, such as "pkg@1.10.0-rc.2".
type version struct {
	numbers []string // 1, 10; trailing zeros say nothing
	stage   int      // below 0 for a pre-release
	rest    []string // rc, 2
}

func parseVersion(tag string) (v version) {
	tag, _, _ = strings.Cut(strings.ToLower(tag), "+")
	at := dottedNumber.FindStringIndex(tag)
	if at == nil {
		if at = plainNumber.FindStringIndex(tag); at == nil {
			return v
		}
	}
	v.numbers, v.rest = strings.Split(tag[at[0]:at[1]], "."), versionPart.FindAllString(tag[at[1]:], -1)
	for len(v.numbers) > 1 && strings.Trim(v.numbers[len(v.numbers)-1], "0") == "" {
		v.numbers = v.numbers[:len(v.numbers)-1]
	}
	if len(v.rest) > 0 && v.rest[0] != "post" {
		v.stage = -1
	}
	return v
}

func sortNewestFirst(tags []string) {
	versions := make(map[string]version, len(tags))
	for _, tag := range tags {
		versions[tag] = parseVersion(tag)
	}
	slices.SortStableFunc(tags, func(x, y string) int {
		a, b := versions[y], versions[x]
		return cmp.Or(slices.CompareFunc(a.numbers, b.numbers, compareParts), a.stage-b.stage, slices.CompareFunc(a.rest, b.rest, compareParts))
	})
}

// compareParts orders numbers of any length by value, and before words.
func compareParts(a, b string) int {
	if a[0] > '9' || b[0] > '9' {
		return strings.Compare(a, b)
	}
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}
