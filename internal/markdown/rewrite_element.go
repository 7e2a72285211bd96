package markdown

import (
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// An element is an opening tag or shortcode, and how it stands in the page.
type element struct {
	tag
	kind      string // "<" or "{"
	paired    bool   // it has content
	opensLine bool
	alone     bool // no words share its line
}

var (
	layoutElements = text.WordSet(`div section article aside center figure figcaption footer header main nav p details picture form blockquote`)
	plainElements  = text.WordSet(`span font small big label button u wbr source link meta col colgroup thead tbody tfoot input track`)
	unseenElements = text.WordSet(`script style svg head noscript`)
	voidElements   = text.WordSet(`br hr img input source link meta col wbr track`)
	spanMarks      = map[string]string{"b": "**", "strong": "**", "em": "*", "i": "*"}
)

// element rewrites the tag at the reading position, if it is markup.
func (r *rewriter) element() bool {
	in, room := r.in, 0
	if in.has(MDX) {
		room = maxScriptDepth
	}
	if in.isLinkTarget(in.at) {
		return false
	}
	t, ok := scanTag(in.text, in.at, room)
	isComponent := in.has(MDX|Components) && (t.name == "" || t.name[0] < 'a' || strings.Contains(t.name, "."))
	if !ok {
		if r.budget -= t.end - t.start; isComponent && r.atLineStart() && (len(t.attributes) > 0 || strings.Contains(in.text[t.start:t.end], "=")) {
			r.syntaxProblem("the tag <" + t.name + "> is served as text, because it does not parse; close its quotes, braces and >")
		}
		return false
	}
	if !isComponent && htmlElements[strings.ToLower(t.name)] {
		t.name = strings.ToLower(t.name)
	}
	isKnown := htmlElements[t.name] || unseenElements[t.name] || isComponent && components[strings.ToLower(t.name)] != nil
	if t.closing {
		in.at = t.end
		if r.closeNamed("<"+t.name) || isComponent || isKnown && !isKept(t.name) {
			return true
		}
		r.words("</" + t.name + ">")
		return true
	}
	e := r.placed(t, "<")
	isBare := !e.paired && !t.selfClosing && len(t.attributes) == 0
	isTypeName := isBare && isComponent && !in.has(MDX)
	if _, isImported := in.lookup(t.name); isTypeName || isBare && plainElements[t.name] && t.name != "wbr" || !isKnown && !isImported && (!in.has(MDX|Components) || !e.paired && !t.selfClosing && !t.isHTML()) {
		r.budget -= t.end - t.start
		return false // a word, as in List<String> or "cp <source>"
	}
	if isComponent && !e.paired && !t.selfClosing && len(r.frames) < maxNesting {
		r.syntaxProblem("<" + t.name + "> is never closed; end it with </" + t.name + "> or />")
	}
	in.at = t.end
	if htmlElements[t.name] || unseenElements[t.name] {
		r.html(e)
	} else {
		r.component(e)
	}
	return true
}

// isLinkTarget reports whether the target of a link or a definition starts at offset.
func (in *input) isLinkTarget(offset int) bool {
	before := strings.TrimSuffix(in.text[:offset], " ")
	if !strings.HasSuffix(before, "]:") {
		return strings.HasSuffix(before, "](")
	}
	before = before[max(0, len(before)-maxDirective):]
	_, line := indentation(before[lineStart(before, len(before)):])
	return strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "[^")
}

// placed works out how a tag stands. Its kind is the byte that opens it.
func (r *rewriter) placed(t tag, kind string) element {
	in := r.in
	after := skip(in.text, t.end, func(c byte) bool { return c == ' ' || c == '\t' })
	e := element{tag: t, opensLine: r.atLineStart() && r.joined == 0}
	e.alone = e.opensLine && (after == len(in.text) || in.text[after] == '\n')
	e.paired = !t.selfClosing && !voidElements[t.name] && len(r.frames) < maxNesting && in.lastClosed(kind+t.name) >= t.end
	e.kind = kind
	return e
}

// lastClosed returns the offset of the last closing tag or shortcode of a name, or 0.
func (in *input) lastClosed(name string) int {
	if in.closers == nil {
		in.closers = map[string]int{}
		for at := 0; ; {
			n := strings.IndexByte(in.text[at:], '/')
			if n < 0 {
				break
			}
			before := strings.TrimRight(in.text[at:at+n], " ")
			at += n + 1
			if strings.HasSuffix(before, "{{<") || strings.HasSuffix(before, "{{%") {
				start := skip(in.text, at, isSpace)
				in.closers["{"+in.text[start:skip(in.text, start, isShortcodeByte)]] = at
			} else if strings.HasSuffix(before, "<") {
				closed := in.text[at:skip(in.text, at, isNameByte)]
				in.closers["<"+closed], in.closers["<"+strings.ToLower(closed)] = at, at
			}
		}
	}
	return in.closers[name]
}

// open opens the frame of an element's content, if it has any.
func (r *rewriter) open(e element, f frame) {
	f.name, f.element, f.flat = e.kind+e.name, true, e.kind == "<"
	if !f.inline {
		r.endLine()
	}
	if r.push(f); !e.paired {
		r.popTo(len(r.frames) - 1)
	}
}

func (r *rewriter) endLine() {
	r.separate(blockGap)
	r.inParagraph = false
}
