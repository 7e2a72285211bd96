// Package secret finds credentials in text, and passes over the examples and
// placeholders that documentation is full of.
package secret

import (
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A Secret is a credential. The span of a private key has its opening and its lines.
type Secret struct {
	text.Span
	// Kind is a phrase such as "a GitHub token".
	Kind string
	// Certain is set if it is hardly anything else.
	Certain bool
}

// Find returns the credentials in s. It skips most bytes, and runs patterns only on likely words.
func Find(s string) []Secret {
	return slices.Concat(privateKeys(s), tokens(s), passwords(s))
}

// Redact puts an ellipsis in place of each credential in s.
func Redact(s string) string {
	// A replacer takes the first that fits, and one credential may start with another.
	longestFirst := Find(s)
	slices.SortFunc(longestFirst, func(a, b Secret) int { return len(b.In(s)) - len(a.In(s)) })
	var replacements []string
	for _, found := range longestFirst {
		replacements = append(replacements, found.In(s), "…")
	}
	return strings.NewReplacer(replacements...).Replace(s)
}

var placeholderWords = strings.Fields("example sample your fake dummy redacted placeholder replace changeme secret token test xxxx 0000 1111 12345 abcde a1b2c3")

// isMadeUp reports whether a person wrote what should be random.
func isMadeUp(value string) bool {
	lower := strings.ToLower(value)
	distinct := len(slices.Compact(slices.Sorted(slices.Values([]byte(value)))))
	return distinct < min(len(value)/2, 10) || slices.ContainsFunc(placeholderWords, func(word string) bool { return strings.Contains(lower, word) })
}

// A byteSet says which bytes belong to something.
type byteSet [256]bool

func alphanumericAnd(others string) *byteSet {
	var set byteSet
	for c := range set {
		set[c] = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte(others, byte(c)) >= 0
	}
	return &set
}

// end returns where the run of the set's bytes that starts at offset ends.
func (set *byteSet) end(s string, offset int) int {
	for offset < len(s) && set[s[offset]] {
		offset++
	}
	return offset
}

// start returns where the run of the set's bytes that ends at offset starts.
func (set *byteSet) start(s string, offset int) int {
	for offset > 0 && set[s[offset-1]] {
		offset--
	}
	return offset
}
