package revise

import (
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// A written is a target in the bytes that its source has, in parts.
type written struct {
	markdown.Spot
	origin, name string
	// gap is the end of a shortcode, where the fragment follows that.
	gap string
	// suffix is the query and the fragment, or an include's region.
	suffix string
	// enclosed is set within quotes or angle brackets.
	enclosed bool
}

var (
	originPattern = regexp.MustCompile(`^https?://[^/?#]*`)
	// namePattern ends at the query or fragment, and passes over an entity's "#".
	namePattern   = regexp.MustCompile(`^(?:&#\w+;|\\[^?#]|[^?#\\])*`)
	regionPattern = regexp.MustCompile(`^#[^\s{<>]*[^\s{<>-]`)
	encodedLetter = regexp.MustCompile(`%[89A-Fa-f][0-9A-Fa-f]`)
)

func writtenAt(source string, spot markdown.Spot) written {
	whole := source[spot.Start:spot.End]
	w := written{Spot: spot, name: whole, enclosed: spot.Start > 0 && strings.IndexByte("<\"'`", source[spot.Start-1]) >= 0 && spot.Kind != markdown.InProse}
	if w.isInclude() {
		w.suffix = regionPattern.FindString(source[spot.End:])
		return w
	}
	w.origin = originPattern.FindString(whole)
	w.name = namePattern.FindString(whole[len(w.origin):])
	if w.suffix = whole[len(w.origin)+len(w.name):]; spot.TailEnd > 0 && w.suffix == "" {
		w.gap, w.suffix = source[spot.End:spot.TailStart], source[spot.TailStart:spot.TailEnd]
	}
	return w
}

func (w written) String() string { return w.origin + w.name + w.gap + w.suffix }

func (w written) isInclude() bool { return w.Kind == markdown.InInclude || w.Kind == markdown.InImport }

func (w written) isRelative() bool { return w.origin == "" && w.name != "" && w.name[0] != '/' }

// target returns the whole as the parser reads it.
func (w written) target() string { return w.Prefix + w.Read(w.origin+w.name+w.suffix) }

// path returns the name, unescaped.
func (w written) path() string {
	if w.origin != "" && w.name == "" {
		return "/"
	}
	return w.Prefix + w.decode(w.name)
}

func (w written) decode(s string) string {
	if w.isInclude() {
		return s
	}
	return text.UnescapePath(w.Read(s))
}

// withPath names another path. The segments that stay keep their escapes.
func (w written) withPath(name string) written {
	known := map[string]string{}
	for segment := range strings.SplitSeq(w.name, "/") {
		known[w.decode(segment)] = segment
	}
	segments := strings.Split(strings.TrimPrefix(name, w.Prefix), "/")
	for i, segment := range segments {
		if segments[i] = known[segment]; segments[i] == "" {
			segments[i] = w.encode(segment, w.name)
		}
	}
	w.name = strings.Join(segments, "/")
	return w
}

// withAnchor names another fragment, or none.
func (w written) withAnchor(anchor string) written {
	query, old, _ := strings.Cut(w.suffix, "#")
	if anchor == "" {
		w.suffix = strings.TrimSuffix(query, `\`)
	} else if anchor != w.decode(old) {
		w.suffix = query + "#" + w.encode(anchor, old)
	}
	return w
}

// encode escapes what would end the target, and other scripts if like does.
func (w written) encode(s, like string) string {
	if w.isInclude() || w.Kind == markdown.InRef {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == ' ' && w.enclosed && !strings.Contains(like, "%20") && (w.Kind == markdown.InLink || strings.Contains(like, " ")):
			out.WriteRune(r)
		case strings.ContainsRune(" %#?()<>\"'\\`{}|[]", r), r >= utf8.RuneSelf && encodedLetter.MatchString(like):
			out.WriteString(strings.ReplaceAll(url.QueryEscape(string(r)), "+", "%20"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
