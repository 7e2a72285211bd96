package markdown

import (
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A place is a line of a source file.
type place struct {
	path string
	line int
}

// A rewritten page is CommonMark, with what CommonMark cannot say beside it.
// Each list is in the order of its offsets.
type rewritten struct {
	source     string
	origins    []origin
	ids        []placedID
	fences     []fenceNote
	added      []text.Span // words that the site's own parser never sees as text
	problems   []text.Problem
	openFences []text.Problem
}

// A placedID leads to the words at offset.
type placedID struct {
	offset  int
	name    string
	isLabel bool // name is text to make a slug of
	primary bool // it is the id of the heading there
}

// A fenceNote is what its surroundings say of the fence on the line at offset.
type fenceNote struct {
	offset       int
	group, title string
}

// A gap is what separates the next words from the last.
type gap int

const (
	noGap gap = iota
	spaceGap
	lineGap
	blockGap
)

// A writer builds a rewritten page. It holds back gaps, bullets and opening
// marks until words follow, so that what is dropped leaves no trace.
type writer struct {
	rewritten
	out  []byte
	from place // of what is written next
	last place // where the origins so far put the end of out

	prefix    string // the indentation and quote marks of the open blocks
	bullets   string // replaces prefix on the next line
	gap       gap
	gapPrefix string // of the blank line in a blockGap
	opener    string // inline marks that wait for words
	lineStart int
	placedIDs int // how many ids have their offset
	muted     int // open blocks that agents do not get
	joined    int // open spans that must stay on one line
}

func (w *writer) separate(g gap) {
	if w.muted > 0 {
		return
	}
	if w.joined > 0 {
		g = spaceGap
	}
	if g == blockGap && (w.gap < blockGap || len(w.prefix) < len(w.gapPrefix)) {
		w.gapPrefix = w.prefix
	}
	w.gap = max(w.gap, g)
}

func (w *writer) atLineStart() bool { return w.gap >= lineGap || len(w.out) == 0 }

// words writes text of one line, less the spaces that would indent it.
func (w *writer) words(s string) {
	if w.gap != noGap || w.opener != "" || len(w.out) == 0 {
		trimmed := strings.TrimLeft(s, " \t")
		if len(trimmed) < len(s) {
			w.separate(spaceGap)
		}
		s = trimmed
	}
	if s != "" {
		w.write(s)
	}
}

// addWords writes text that is no part of a heading's slug.
func (w *writer) addWords(s string) {
	if s != "" && w.muted == 0 {
		w.write(s)
		w.added = append(w.added, text.NewSpan(len(w.out)-len(s), len(w.out)))
	}
}

// write writes text of one line as it is, after all that was held back.
func (w *writer) write(s string) {
	if w.muted > 0 {
		return
	}
	if w.atLineStart() {
		w.startLine(s == "")
	} else if w.gap == spaceGap && w.out[len(w.out)-1] != ' ' {
		w.out = append(w.out, ' ')
	}
	w.markOrigin()
	w.placeIDs()
	w.out = append(append(w.out, w.opener...), s...)
	w.gap, w.opener = noGap, ""
}

func (w *writer) startLine(empty bool) {
	if len(w.out) > 0 {
		if w.gap == blockGap {
			w.trimSpaces()
			w.out = append(append(w.out, '\n'), strings.TrimRight(w.gapPrefix, " ")...)
			w.last.line++
		}
		w.out = append(w.out, '\n')
		w.last.line++
	}
	w.lineStart = len(w.out)
	w.markOrigin()
	prefix := w.prefix
	if w.bullets != "" {
		prefix, w.bullets = w.bullets, ""
	}
	if empty {
		prefix = strings.TrimRight(prefix, " ")
	}
	// Deep indentation of very many lines must not multiply the page.
	if len(w.out) < 2*maxExpansion {
		w.out = append(w.out, prefix...)
	}
}

func (w *writer) markOrigin() {
	if w.from != w.last {
		w.origins = append(w.origins, origin{int32(len(w.out)), int32(w.from.line), w.from.path})
		w.last = w.from
	}
}

func (w *writer) trimSpaces() {
	floor := 0
	if n := len(w.origins); n > 0 {
		floor = int(w.origins[n-1].offset)
	}
	for len(w.out) > floor && w.out[len(w.out)-1] == ' ' {
		w.out = w.out[:len(w.out)-1]
	}
}

func (w *writer) addID(id placedID) {
	if id.name != "" && w.muted == 0 {
		id.name = strings.Clone(id.name)
		w.ids = append(w.ids, id)
	}
}

func (w *writer) placeIDs() {
	for ; w.placedIDs < len(w.ids); w.placedIDs++ {
		w.ids[w.placedIDs].offset = len(w.out)
	}
}

// closeSpan ends the inline marks that opener began, or drops both if no words came.
func (w *writer) closeSpan(opener, closer string) {
	if w.muted > 0 {
		return
	}
	if rest, unused := strings.CutSuffix(w.opener, opener); unused {
		w.opener = rest
		return
	}
	w.trimSpaces()
	w.out = append(w.out, closer...)
}

// paragraph writes a line that stands alone, such as a label.
func (w *writer) paragraph(s string) {
	w.separate(blockGap)
	w.addWords(s)
	w.separate(blockGap)
}

func bold(s string) string {
	if s = strings.TrimSpace(strings.ReplaceAll(s, "**", "")); s == "" {
		return ""
	}
	return "**" + s + "**"
}

// linkTail is what follows the label of a link.
func linkTail(target string) string {
	if strings.ContainsAny(target, " ()") {
		target = "<" + target + ">"
	}
	return "](" + target + ")"
}

// joinWords joins the parts that are not empty.
func joinWords(separator string, parts ...string) string {
	joined := ""
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += separator
		}
		joined += part
	}
	return joined
}

// builtMarker stands for content that the sources do not have.
func builtMarker(what string) string {
	return "[Generated by the site's build: " + CodeSpan(text.Shorten(text.OneLine(what), 100)) + "]"
}
