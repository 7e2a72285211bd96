package markdown

import (
	"html"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A tag is one tag of HTML or JSX.
type tag struct {
	name        string
	attributes  []attribute
	start, end  int
	closing     bool
	selfClosing bool
}

type attribute struct {
	name  string
	value string // as written, without its quotes
	start int    // of the value
	// isScript says that the value stood in braces.
	isScript bool
}

func (a attribute) text() string { return html.UnescapeString(a.value) }

func (t tag) find(name string) (attribute, bool) {
	for _, a := range t.attributes {
		if strings.EqualFold(a.name, name) {
			return a, true
		}
	}
	return attribute{}, false
}

func (t tag) get(name string) string {
	a, _ := t.find(name)
	return a.text()
}

// scanTag reads the tag that starts at s[start]. If there is none, the
// result's end says how far it looked. Room is how deep JSX may nest within
// it; with none the tag is HTML.
func scanTag(s string, start, room int) (t tag, ok bool) {
	t.start = start
	at := start + 1
	if t.closing = strings.HasPrefix(s[at:], "/"); t.closing {
		at++
	}
	t.end = at
	if at == len(s) || !isASCIILetter(s[at]) && (room == 0 || s[at] != '>') {
		return t, false
	}
	at = skip(s, at, isNameByte)
	t.name = s[t.end:at]
	for {
		next := skip(s, at, isSpace)
		switch t.end = next; {
		case strings.HasPrefix(s[next:], ">"):
			t.end++
			return t, true
		case strings.HasPrefix(s[next:], "/>"):
			t.end, t.selfClosing = t.end+2, true
			return t, true
		case next == at && (room == 0 || len(t.attributes) == 0) || next == len(s) || t.closing:
			return t, false
		}
		var a attribute
		if a, at, ok = scanAttribute(s, next, room); !ok {
			t.end = at
			return t, false
		}
		t.attributes = append(t.attributes, a)
	}
}

func scanScript(s string, start, room int, name string) (a attribute, end int, ok bool) {
	if end, ok = skipScript(s, start, room, false); ok {
		a = attribute{name: name, value: s[start+1 : end-1], start: start + 1, isScript: true}
	}
	return a, end, ok
}

func scanAttribute(s string, start, room int) (a attribute, end int, ok bool) {
	if room > 0 && s[start] == '{' {
		return scanScript(s, start, room, "...")
	}
	end = skip(s, start, func(c byte) bool { return isNameByte(c) || c == ':' || c == '@' || c == '#' })
	a.name = s[start:end]
	equals := skip(s, end, isSpace)
	if a.name == "" || !strings.HasPrefix(s[equals:], "=") {
		return a, end, a.name != ""
	}
	a.start = skip(s, equals+1, isSpace)
	if room > 0 && strings.HasPrefix(s[a.start:], "{") {
		return scanScript(s, a.start, room, a.name)
	}
	if a.start < len(s) && (s[a.start] == '"' || s[a.start] == '\'') {
		quote := s[a.start : a.start+1]
		a.start++
		a.value, _, ok = strings.Cut(s[a.start:], quote)
		return a, min(a.start+len(a.value)+1, len(s)), ok
	}
	end = skip(s, a.start, func(c byte) bool { return !isSpace(c) && !strings.ContainsRune("\"'<>`", rune(c)) })
	a.value = s[a.start:end]
	return a, end, a.value != ""
}

func skip(s string, at int, accept func(byte) bool) int {
	for at < len(s) && accept(s[at]) {
		at++
	}
	return at
}

func isASCIILetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool       { return c >= '0' && c <= '9' }
func isSpace(c byte) bool       { return c == ' ' || c == '\n' || c == '\t' }
func isWordByte(c byte) bool    { return isASCIILetter(c) || isDigit(c) }
func isNameByte(c byte) bool    { return isWordByte(c) || c == '-' || c == '_' || c == '.' }

// htmlElements are the names that mean markup. Any other, as in List<String>
// or <your-key>, is a word of the text.
var htmlElements = text.WordSet(`a abbr address article aside audio b big blockquote br button caption center cite code col
	colgroup dd del details dfn div dl dt em figcaption figure font footer form h1 h2 h3 h4 h5 h6 header hr i iframe img
	input ins kbd label li link main mark meta nav ol p picture pre q s samp script section small source span strike strong
	style sub summary sup svg table tbody td tfoot th thead tr tt u ul var video wbr`)

func (t tag) isHTML() bool {
	return htmlElements[strings.ToLower(t.name)] || len(t.attributes) > 0 && t.attributes[0].value != ""
}
