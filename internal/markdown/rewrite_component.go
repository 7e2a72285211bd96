package markdown

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docent-mcp/docent/internal/text"
)

// components has the rule for each known component or shortcode, by its name in lower case.
var components = map[string]func(*rewriter, element){}

// A literal would be an initialization cycle, since rules come back to the table.
func init() {
	for names, rule := range map[string]func(*rewriter, element){
		"note tip info warning danger caution important check error callout aside admonition alert hint notice": (*rewriter).callout,
		"tabs codegroup tabpane requestexample responseexample codetabs":                                        (*rewriter).tabs,
		"tab tabitem codegroupitem view":      (*rewriter).tab,
		"fragment":                            (*rewriter).fragment,
		"step":                                (*rewriter).step,
		"accordion expandable details update": (*rewriter).disclosure,
		"paramfield responsefield":            (*rewriter).field,
		"tree.file tree.folder file folder color.item": (*rewriter).entry,
		"typetable": (*rewriter).typeTable,
		"badge":     (*rewriter).badge,
		"since":     (*rewriter).since,
		"tooltip":   (*rewriter).tooltip,
		"image img picture themedimage imagezoom":               (*rewriter).image,
		"code codeblock dynamiccodeblock":                       (*rewriter).codeComponent,
		"visibility audience agent human":                       (*rewriter).audience,
		"include snippet":                                       (*rewriter).includeElement,
		"tocinline inlinetoc head icon comment":                 (*rewriter).hide,
		"steps cardgroup cardgrid cards columns accordiongroup": (*rewriter).unknown,
	} {
		for name := range strings.FieldsSeq(names) {
			components[name] = rule
		}
	}
}

func (r *rewriter) component(e element) {
	if e.kind == "<" && e.paired {
		r.addID(placedID{name: r.attribute(e.tag, "id"), primary: r.wrapsHeading()})
	}
	name := strings.ToLower(e.name)
	i, _ := r.in.lookup(e.name)
	if e.alone && i.isMarkdown() {
		r.endLine()
	}
	switch rule := components[name]; {
	case r.partial(e.tag):
		r.open(e, frame{inline: !e.alone})
	case !e.paired && (strings.HasSuffix(name, "icon") || strings.Contains(i.target, "icons") || strings.Contains(i.target, "lucide")):
		r.hide(e)
	case rule != nil:
		rule(r, e)
	case strings.HasSuffix(name, "tabs"):
		r.tabs(e)
	default:
		r.unknown(e)
	}
}

// labelled writes a label for an element's content, and opens its frame.
func (r *rewriter) labelled(e element, label string, f frame) {
	switch f.inline = !e.opensLine; {
	case e.alone && e.paired && headingLevel(r.in.text[skip(r.in.text, r.in.at, isSpace):]) > 0:
		f.headingLabel = label // above the heading it would end the section before
	case e.opensLine:
		r.paragraph(label)
	default:
		if r.addWords(label); label != "" && e.paired {
			r.separate(spaceGap)
		}
	}
	r.open(e, f)
}

func (r *rewriter) hide(e element) {
	r.open(e, frame{inline: true, mutes: true})
}

// textAttributes say something that a component's content does not.
var textAttributes = []string{"description", "caption", "subtitle", "summary", "text", "hint", "message", "content", "prompt", "alt"}

// unknown keeps a component's title, link, text and content. One that has
// none of them shows something that only its program knows.
func (r *rewriter) unknown(e element) {
	title := r.attribute(e.tag, "title", "label", "heading", "name", "file-name", "filename", "question")
	href := r.attribute(e.tag, "href", "to", "url", "link", "src")
	if href != "" && (title == "" || !e.opensLine) && r.holdsOneLine(e) {
		r.link(e, href)
		return
	}
	if href != "" {
		title = "[" + cmp.Or(title, href) + linkTail(href)
	}
	if number := r.attribute(e.tag, "number"); number != "" {
		title = joinWords(", ", e.name+" "+number, title)
	}
	label := bold(title)
	for _, a := range e.attributes {
		if a.value == "" && len(a.name) > 2 && strings.HasPrefix(a.name, "is") && a.name[2] < 'a' {
			label = joinWords(" ", label, "("+a.name+")") // as on the right answer of a quiz
			break
		}
	}
	for _, name := range textAttributes {
		label = joinWords(": ", label, r.attribute(e.tag, name))
	}
	switch {
	case label != "":
		r.labelled(e, label, frame{})
	case e.paired || !e.selfClosing && e.kind == "<":
		r.open(e, frame{inline: !e.alone, spansBlocks: e.opensLine})
	case e.alone:
		r.paragraph(builtMarker(joinWords(" ", e.name, r.arguments(e.tag))))
	default:
		r.addWords("(" + joinWords(" ", e.name, r.arguments(e.tag)) + ")")
	}
}

var styleAttributes = text.WordSet("class classname style width height size color icon slot")

// arguments returns the values of a tag's attributes, less those of style.
func (r *rewriter) arguments(t tag) string {
	var values []string
	for _, a := range t.attributes {
		if !styleAttributes[strings.ToLower(a.name)] {
			values = append(values, strings.Fields(r.valueOf(a))...)
		}
	}
	return strings.Join(values, " ")
}

func capitalized(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// calloutLabel names the kind of an admonition, and its title if that says more.
func calloutLabel(kind, title string) string {
	if strings.EqualFold(kind, title) || strings.EqualFold(kind, "details") && title != "" {
		kind = ""
	}
	return bold(joinWords(": ", capitalized(kind), title))
}

func (r *rewriter) callout(e element) {
	kind := strings.ToLower(e.name)
	if slices.Contains([]string{"callout", "aside", "admonition", "alert", "hint", "notice"}, kind) {
		kind = cmp.Or(r.attribute(e.tag, "type", "variant", ""), "note")
	}
	r.labelled(e, calloutLabel(kind, r.attribute(e.tag, "title")), frame{})
}

func (r *rewriter) newGroup() string {
	r.groups++
	return "tabs-" + strconv.Itoa(r.groups)
}

func (r *rewriter) tabs(e element) {
	f := frame{group: r.newGroup(), isTabs: true}
	if items, ok := e.find("items"); ok {
		f.labels = stringsIn(items.value)
	}
	r.labelled(e, "", f)
}

func (r *rewriter) tab(e element) {
	set := r.top()
	label := r.attribute(e.tag, "label", "title", "header", "name", "value", "slot", "")
	if _, ok := e.find("value"); !ok && label == "" && set.children < len(set.labels) {
		label = text.OneLine(set.labels[set.children])
	}
	set.children++
	r.labelID(label)
	r.labelled(e, bold(label), frame{tab: label})
}

// fragment is a tab if it fills a slot of a set of tabs.
func (r *rewriter) fragment(e element) {
	if r.top().isTabs {
		r.tab(e)
		return
	}
	r.open(e, frame{inline: !e.alone, spansBlocks: e.opensLine})
}

func (r *rewriter) labelID(label string) {
	if r.in.has(LabelIDs) {
		r.addID(placedID{name: label, isLabel: true})
	}
}

func (r *rewriter) step(e element) {
	r.top().children++
	title := r.attribute(e.tag, "title")
	r.labelID(title)
	r.labelled(e, bold(joinWords(": ", "Step "+strconv.Itoa(r.top().children), title)), frame{})
}

func (r *rewriter) disclosure(e element) {
	title := r.attribute(e.tag, "title", "label", "summary", "")
	r.labelID(title)
	r.labelled(e, joinWords(": ", bold(title), joinWords("; ", r.attribute(e.tag, "description"), r.attribute(e.tag, "tags"))), frame{})
}

// isSet reports whether a tag has an attribute that is not false.
func (r *rewriter) isSet(t tag, name string) bool {
	a, ok := t.find(name)
	return ok && r.valueOf(a) != "false"
}

// item writes an element as a list item, so that those within it nest.
func (r *rewriter) item(e element, label string) {
	if !e.opensLine || !e.paired && len(r.frames) >= maxNesting {
		r.labelled(e, label, frame{})
		return
	}
	r.openItem("- ", frame{name: e.kind + e.name, element: true, flat: true})
	r.addWords(label)
	if r.endLine(); !e.paired {
		r.popTo(len(r.frames) - 1)
	}
}

func (r *rewriter) field(e element) {
	name, facts := r.attribute(e.tag, "name"), CodeSpan(r.attribute(e.tag, "type"))
	for _, location := range []string{"path", "query", "body", "header"} {
		if value := r.attribute(e.tag, location); value != "" {
			name, facts = value, joinWords(", ", facts, "in "+location)
		}
	}
	for _, flag := range []string{"required", "deprecated"} {
		if r.isSet(e.tag, flag) {
			facts = joinWords(", ", facts, flag)
		}
	}
	if a, ok := e.find("default"); ok {
		facts = joinWords(", ", facts, "default "+CodeSpan(cmp.Or(r.attribute(e.tag, "default"), text.OneLine(a.value), `""`)))
	}
	if facts = joinWords(", ", facts, r.attribute(e.tag, "pre"), r.attribute(e.tag, "post")); facts != "" {
		facts = "(" + facts + ")"
	}
	r.labelID("param-" + strings.ReplaceAll(name, ".", "-"))
	r.endLine()
	r.item(e, joinWords(" ", bold(CodeSpan(name)), facts))
}

func (r *rewriter) entry(e element) {
	name := r.attribute(e.tag, "name")
	if strings.HasSuffix(e.name, "Folder") {
		name += "/"
	}
	r.item(e, joinWords(": ", name, r.attribute(e.tag, "value")))
}

// typeTable keeps the object that describes each property as it is written.
func (r *rewriter) typeTable(e element) {
	if a, ok := e.find("type"); ok && a.isScript && e.opensLine {
		r.fenced("js", a.value, r.from)
	}
	r.open(e, frame{inline: !e.alone})
}

func (r *rewriter) badge(e element) {
	if label := r.attribute(e.tag, "text"); label != "" {
		r.addWords("(" + label + ")")
	}
	r.span(e, frame{opener: "(", closer: ")", inline: true})
}

func (r *rewriter) since(e element) {
	r.addWords("**Added in:** " + CodeSpan(joinWords("@", r.attribute(e.tag, "pkg", "package"), r.attribute(e.tag, "v", "version", ""))))
	r.open(e, frame{inline: true})
}

func (r *rewriter) tooltip(e element) {
	r.explained(e, r.attribute(e.tag, "tip", "content", "text"))
}

func (r *rewriter) audience(e element) {
	reader := strings.ToLower(cmp.Or(r.attribute(e.tag, "for", "only"), e.name))
	r.open(e, frame{inline: !e.alone, spansBlocks: true, mutes: strings.HasPrefix(reader, "human")})
}

// codeComponent makes a fence of code given as a string or as an imported file.
func (r *rewriter) codeComponent(e element) {
	in := r.in
	info, title := r.attribute(e.tag, "lang", "language"), r.attribute(e.tag, "title", "filename")
	a, ok := e.find("code")
	if start := skip(in.text, in.at, isSpace); !ok && e.paired && strings.HasPrefix(in.text[start:], "{") {
		end, closed := skipScript(in.text, start, maxScriptDepth, false)
		if r.budget -= end - start; closed {
			a, ok, in.at = attribute{value: in.text[start+1 : end-1], isScript: true}, true, end
		}
	}
	if !ok || r.inHeading {
		r.unknown(e)
		return
	}
	code, from := r.valueOf(a), r.from
	if i, ok := in.lookup(strings.TrimSpace(a.value)); ok && a.isScript && i.export == "" {
		target, _, _ := strings.Cut(i.target[strings.LastIndexByte(i.target, '!')+1:], "?")
		file, marker := r.load(request{from: i.from, syntax: MDX, target: target, isCode: true})
		if code = marker; file != nil {
			code, from = file.text, place{file.path, file.line}
		}
		info = cmp.Or(info, strings.TrimPrefix(path.Ext(target), "."))
	}
	if title != "" {
		info = joinWords(" ", cmp.Or(info, "text"), `title="`+title+`"`)
	}
	for _, name := range []string{"ins", "del"} {
		if marks, ok := e.find(name); ok {
			info += " " + name + "={" + text.OneLine(marks.value) + "}"
		}
	}
	if code == "" {
		r.paragraph(builtMarker(a.value))
	} else {
		r.fenced(joinWords(" ", info, r.attribute(e.tag, "meta")), code, from)
	}
	r.open(e, frame{})
}
