package markdown

import (
	"cmp"
	"strings"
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
	layoutElements = wordSet(`div section article aside center figure figcaption footer header main nav p details picture form`)
	plainElements  = wordSet(`span font small big label button abbr u wbr source link meta col colgroup thead tbody tfoot input track`)
	unseenElements = wordSet(`script style svg head noscript`)
	voidElements   = wordSet(`br hr img input source link meta col wbr track`)
	spanMarks      = map[string]string{"b": "**", "strong": "**", "em": "*", "i": "*"}
)

// element rewrites the tag at the reading position, if it is markup.
func (r *rewriter) element() bool {
	in, room := r.in, 0
	if in.has(MDX) {
		room = maxScriptDepth
	}
	t, ok := scanTag(in.text, in.at, room)
	isComponent := in.has(MDX|Components) && (t.name == "" || t.name[0] < 'a' || strings.Contains(t.name, "."))
	if !ok {
		if r.budget -= t.end - t.start; isComponent && len(t.attributes) > 0 && r.atLineStart() {
			r.problem("the tag <" + t.name + "> is served as text, because it does not parse; close its quotes, braces and >")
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
	if _, isImported := in.lookup(t.name); !isKnown && !isImported && (!in.has(MDX|Components) || !e.paired && !t.selfClosing && !t.isHTML()) {
		r.budget -= t.end - t.start
		return false // a word, as in List<String>
	}
	if isComponent && !e.paired && !t.selfClosing && len(r.frames) < maxNesting {
		r.problem("<" + t.name + "> is never closed; end it with </" + t.name + "> or />")
	}
	in.at = t.end
	if htmlElements[t.name] || unseenElements[t.name] {
		r.html(e)
	} else {
		r.component(e)
	}
	return true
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

func isKept(name string) bool {
	return !layoutElements[name] && !plainElements[name] && !unseenElements[name] && spanMarks[name] == "" && name != "a"
}

// html rewrites an HTML element: as Markdown where that can say the same, as
// its content if it is layout, and else as a bare tag.
func (r *rewriter) html(e element) {
	id := r.attribute(e.tag, "id")
	if e.name == "a" {
		id = cmp.Or(id, r.attribute(e.tag, "name"))
	}
	isHeading := len(e.name) == 2 && e.name[0] == 'h' && isDigit(e.name[1])
	if isHeading && id != "" && e.opensLine && e.paired {
		r.open(e, frame{opener: strings.Repeat("#", int(e.name[1]-'0')) + " ", closer: " {#" + id + "}"})
		return
	}
	if !unseenElements[e.name] {
		r.addID(placedID{name: id, primary: id != "" && r.wrapsHeading()})
	}
	switch href := r.attribute(e.tag, "href"); {
	case unseenElements[e.name]:
		if e.paired {
			r.drop(max(r.in.at, r.find(r.in.at, "</"+e.name+">")))
		}
	case e.name == "pre" && e.paired && e.opensLine && r.preformatted():
	case e.name == "a" && href != "":
		r.link(e, href)
	case e.name == "img":
		r.image(e)
	case e.name == "iframe" || e.name == "video" || e.name == "audio" || e.name == "source":
		if src := r.attribute(e.tag, "src"); src != "" {
			r.addWords("[" + cmp.Or(r.attribute(e.tag, "title", "alt", "aria-label"), "Media") + linkTail(src))
		}
		r.open(e, frame{inline: !e.alone, mutes: e.name == "iframe"})
	case isHeading || e.name == "summary":
		r.span(e, frame{opener: "**", closer: "**", inline: !e.opensLine})
	case spanMarks[e.name] != "":
		r.span(e, frame{opener: spanMarks[e.name], closer: spanMarks[e.name], inline: true})
	case layoutElements[e.name]:
		if !e.opensLine {
			r.separate(spaceGap)
		}
		r.open(e, frame{inline: !e.opensLine})
	case e.name == "br" && e.alone:
		r.endLine()
	case isKept(e.name):
		r.keep(e)
	default:
		r.open(e, frame{inline: true})
	}
}

func (r *rewriter) keep(e element) {
	bare := "<" + e.name
	for _, name := range []string{"colspan", "rowspan"} {
		if value := r.attribute(e.tag, name); value != "" {
			bare += " " + name + `="` + value + `"`
		}
	}
	r.words(bare + ">")
	if e.paired {
		r.open(e, frame{inline: true, after: "</" + e.name + ">", spansBlocks: e.opensLine})
	}
}

// wrapsHeading reports whether the element just opened holds a heading and no more.
func (r *rewriter) wrapsHeading() bool {
	s := r.in.text
	start := skip(s, r.in.at, isSpace)
	return r.in.has(MDX) && strings.Contains(s[r.in.at:start], "\n") && headingLevel(s[start:]) > 0 &&
		strings.HasPrefix(s[skip(s, endOfLine(s, start), isSpace):], "</")
}

// holdsOneLine reports whether an element's content can be joined into one line.
func (r *rewriter) holdsOneLine(e element) bool {
	if !e.paired || e.kind != "<" {
		return false
	}
	end := r.find(r.in.at, "</"+e.name)
	if end < 0 {
		return false
	}
	_, later, _ := strings.Cut(r.in.text[r.in.at:end], "\n")
	for line := range strings.Lines(later) {
		if line = strings.TrimSpace(line); line == "" || fenceMarks(line) != "" || headingLevel(line) > 0 || bulletWidth(line) > 0 {
			return false
		}
	}
	return true
}

// span puts inline marks around an element's content, if they can hold it.
func (r *rewriter) span(e element, f frame) {
	isNested := f.opener == "**" && r.top().opener == f.opener
	if isNested || !r.holdsOneLine(e) {
		f = frame{inline: !e.alone}
	}
	r.open(e, f)
}

func (r *rewriter) link(e element, href string) {
	if r.holdsOneLine(e) {
		r.open(e, frame{opener: "[", closer: linkTail(href), inline: true})
		return
	}
	r.addWords("[" + cmp.Or(r.attribute(e.tag, "title", "label", "text"), href) + linkTail(href))
	r.open(e, frame{inline: !e.alone})
}

func (r *rewriter) image(e element) {
	src, alt := r.attribute(e.tag, "src", "img"), r.attribute(e.tag, "alt", "title")
	if a, ok := e.find("src"); ok && a.isScript && src == "" {
		i, _ := r.in.lookup(strings.TrimSuffix(strings.TrimSpace(a.value), ".src"))
		src = i.target
	}
	if src != "" && !strings.HasPrefix(src, "data:") {
		r.addWords("![" + alt + linkTail(src))
	} else if alt != "" {
		r.addWords("(Image: " + alt + ")")
	}
	r.open(e, frame{inline: true})
}

// preformatted turns the content of <pre> into a fence.
func (r *rewriter) preformatted() bool {
	in := r.in
	end := r.find(in.at, "</pre>")
	if end < 0 {
		return false
	}
	code := strings.TrimSuffix(in.text[in.at:end], "</pre>")
	if value, ok := stringLiteral(strings.Trim(strings.TrimSpace(strings.NewReplacer("<code>", "", "</code>", "").Replace(code)), "{}")); ok && in.has(MDX) {
		code = value
	} else {
		code = attribute{value: jsxTag.ReplaceAllString(code, "")}.text()
	}
	r.fenced("", code, r.from)
	in.at = end
	return true
}
