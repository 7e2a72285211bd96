package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A SpotKind says what reads a path in a source file.
type SpotKind uint8

// The kinds.
const (
	// InLink is the target of a Markdown link, image or definition.
	InLink SpotKind = iota
	// InAttribute is the target of a tag or a component.
	InAttribute
	// InSetting is a value of front matter or code, or of an attribute that may be no link.
	InSetting
	// InProse is a bare URL.
	InProse
	// InRef is the argument of Hugo's ref or relref, which names a file.
	InRef
	InInclude
	InImport
)

// A Spot is where a source file spells out a target, in bytes of the file as stored.
type Spot struct {
	Start, End int
	Kind       SpotKind
	// Tail is the fragment that follows a ref shortcode. It is empty if TailEnd is 0.
	TailStart, TailEnd int
	// Syntax and Prefix are set for an include: what asks, and what that puts before the path.
	Syntax Syntax
	Prefix string
}

// Read returns what some bytes at the spot stand for, as Link.Written or Include.Target has it.
func (s Spot) Read(written string) string {
	if s.Kind >= InRef {
		return written
	}
	return unescape(written)
}

const (
	linkKey = `(?i:to|[\w:-]*(?:href|src|srcset|url|link|img|image|icon|poster|file))`
	quoted  = `(?:"([^"\n]+)"|'([^'\n]+)')`
)

var (
	linkOpener  = regexp.MustCompile(`\]\(\s*|\[[^^\]\n][^\]\n]*\]:[ \t]*(?:\r?\n[ \t>]*)?`)
	refArgument = regexp.MustCompile(`\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?(?:"([^"\n]+)"|` + "`([^`\n]+)`" + `|([^\s"=>%]+))[^{}]*?[>%]\}\}(#[^\s)"'>]+)?`)
	importPath  = regexp.MustCompile(`(?:\bfrom\s*|\bimport\s+|\b(?:require|import)\(\s*)["'](?:[^"'\n]*!)?([^"'\n?]+)`)
	attributeOf = regexp.MustCompile(`(?:^|\s)` + linkKey + `\s*=\s*(?:\{\s*)?(?:` + quoted + "|`([^`\n]+)`" + `|([\w./#][^\s"'<>{}()]*)[\s>])`)
	settingOf   = regexp.MustCompile(`(?m)(?:^|[\s{,])["']?` + linkKey + `["']?:[ \t]+(?:` + quoted + `|([\w./][^\s,{}]*)[ \t]*(?:[,}]|\r?$))`)
	bareURL     = regexp.MustCompile(`(?:^|[\s(<])(https?://[^\s<>()\[\]"'` + "`" + `]*[^\s<>()\[\]"'.,:;!?*_~|` + "`" + `])`)
	sourceSet   = regexp.MustCompile(`(?:^|,)\s*([^\s,]+)`)
)

// Candidates finds what looks like a target in some text, in order. Whether it
// is one, or only an example in code, takes the whole file to say: see Spots.
func Candidates(source string) []Spot { return disjoint(candidates(source)) }

func candidates(source string) (spots []Spot) {
	add := func(kind SpotKind, start, end int) {
		if start < end && !strings.ContainsAny(source[start:end], "`{}") {
			spots = append(spots, Spot{Start: start, End: end, Kind: kind})
		}
	}
	for _, m := range refArgument.FindAllStringSubmatchIndex(source, -1) {
		start, end := firstGroup(m)
		spots = append(spots, Spot{Start: start, End: end, Kind: InRef, TailStart: max(0, m[8]), TailEnd: max(0, m[9])})
	}
	for _, m := range linkOpener.FindAllStringIndex(source, -1) {
		start, end := destinationAt(source, m[1])
		add(InLink, start, end)
	}
	for _, m := range attributeOf.FindAllStringSubmatchIndex(source, -1) {
		start, end := firstGroup(m)
		if !strings.Contains(strings.ToLower(source[m[0]:start]), "srcset") {
			add(InAttribute, start, end)
			continue
		}
		for _, item := range sourceSet.FindAllStringSubmatchIndex(source[start:end], -1) {
			add(InAttribute, start+item[2], start+item[3])
		}
	}
	for kind, pattern := range []*regexp.Regexp{InSetting: settingOf, InProse: bareURL, InImport: importPath} {
		if pattern != nil {
			for _, m := range pattern.FindAllStringSubmatchIndex(source, -1) {
				start, end := firstGroup(m)
				add(SpotKind(kind), start, end)
			}
		}
	}
	return spots
}

func firstGroup(match []int) (start, end int) {
	i := 2
	for match[i] < 0 {
		i += 2
	}
	return match[i], match[i+1]
}

// maxDestination bounds the search for the end of a link's target.
const maxDestination = 2000

// destinationAt returns the span of a link's target, less its angle brackets.
func destinationAt(source string, start int) (int, int) {
	source = source[:min(len(source), start+maxDestination)]
	if strings.HasPrefix(source[start:], "<") {
		return start + 1, skip(source, start+1, func(c byte) bool { return c != '>' && c != '\n' })
	}
	end := start
	for depth := 0; end < len(source) && source[end] > ' ' && (depth > 0 || source[end] != ')'); end++ {
		switch source[end] {
		case '\\':
			end = min(end+1, len(source)-1)
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	if strings.Contains(source[start:end], "](") {
		return start, start // words that hold a link of their own
	}
	return start, end
}

// disjoint sorts spots and, of those that overlap, keeps the first.
func disjoint(spots []Spot) (kept []Spot) {
	slices.SortStableFunc(spots, func(a, b Spot) int { return cmp.Compare(a.Start, b.Start) })
	for _, s := range spots {
		if n := len(kept); n == 0 || s.Start >= max(kept[n-1].End, kept[n-1].TailEnd) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Occurrences returns where a text has a name as a whole, and not within a longer one.
func Occurrences(source, name string) []int {
	return occurrences(source, name, "(<\"'` \t\n=:,{", ")>\"'` \t\r\n:,}")
}

// includeOccurrences is Occurrences with what the syntaxes of includes put around a path.
func includeOccurrences(source, name string) []int {
	return occurrences(source, name, "\"'` \t\n=:>!*<", "\"'` \t\r\n:}{[<>!*#-%")
}

func occurrences(source, name, before, after string) (starts []int) {
	for at := 0; name != ""; at++ {
		n := strings.Index(source[at:], name)
		if n < 0 {
			break
		}
		at += n
		end := at + len(name)
		if (at == 0 || strings.IndexByte(before, source[at-1]) >= 0) && (end == len(source) || strings.IndexByte(after, source[end]) >= 0) {
			starts = append(starts, at)
		}
	}
	return starts
}
