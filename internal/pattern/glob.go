package pattern

import (
	"errors"
	"strings"
)

// translateGlob reads a path glob: * and ? stop at a slash, ** is any folders, and {a,b} is either.
func translateGlob(source string) (string, error) {
	t := posix{rest: source}
	for depth := 0; t.rest != "" || depth > 0; {
		read := source[:len(source)-len(t.rest)]
		wholeName := read == "" || strings.HasSuffix(read, "/")
		switch {
		case t.rest == "":
			return "", errors.New("unmatched { in a glob")
		case wholeName && t.skip("**/"):
			t.atom(`(?:.*/)?`)
		case wholeName && t.rest == "**" && t.skip("**"):
			t.atom(`.*`)
		case t.skip("*"):
			t.atom(`[^/]*`)
		case t.skip("?"):
			t.atom(`[^/]`)
		case t.skip("{"):
			t.atom(`(?:`)
			depth++
		case depth > 0 && t.skip(","):
			t.atom(`|`)
		case depth > 0 && t.skip("}"):
			t.atom(`)`)
			depth--
		case t.skip("["):
			if t.skip("!") {
				t.rest = "^" + t.rest
			}
			if err := t.bracket(); err != nil {
				return "", err
			}
		default:
			t.skip(`\`)
			t.literal(t.next())
		}
	}
	return string(t.out), nil
}
