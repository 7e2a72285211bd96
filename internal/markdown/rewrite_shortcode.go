package markdown

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

func isShortcodeByte(c byte) bool { return isNameByte(c) || c == '/' }

// shortcodeCloser returns what ends the shortcode that starts s, if one does.
func shortcodeCloser(s string) string {
	switch {
	case strings.HasPrefix(s, "{{<"):
		return ">}}"
	case strings.HasPrefix(s, "{{%"):
		return "%}}"
	}
	return ""
}

// scanShortcode reads the shortcode at s[start] as a tag, whose positional
// arguments have no name. If there is none, the result's end says how far it looked.
func scanShortcode(s string, start int) (t tag, ok bool) {
	closer := shortcodeCloser(s[start:])
	at := skip(s, start+len("{{<"), isSpace)
	if t.closing = strings.HasPrefix(s[at:], "/"); t.closing {
		at = skip(s, at+1, isSpace)
	}
	t.start, t.end = start, skip(s, at, isShortcodeByte)
	t.name = strings.TrimSuffix(s[at:t.end], "/")
	for at += len(t.name); t.name != "" && at < len(s) && !strings.HasPrefix(s[at:], "{{"); t.end = at {
		var a attribute
		switch name := skip(s, at, isNameByte); {
		case isSpace(s[at]):
			at++
			continue
		case strings.HasPrefix(s[at:], closer), strings.HasPrefix(s[at:], "/"+closer):
			t.selfClosing = s[at] == '/'
			t.end = at + strings.Index(s[at:], closer) + len(closer)
			return t, true
		case name > at && strings.HasPrefix(s[name:], "="):
			a.name, at = s[at:name], name+1
		}
		a.value, at = scanArgument(s, at, closer)
		t.attributes = append(t.attributes, a)
	}
	return t, false
}

func scanArgument(s string, start int, closer string) (value string, end int) {
	if strings.HasPrefix(s[start:], "`") {
		value, _, _ = strings.Cut(s[start+1:], "`")
		return value, min(len(s), start+len(value)+2)
	}
	if strings.HasPrefix(s[start:], `"`) {
		if end = skipQuoted(s, start); end > start+1 {
			return strings.ReplaceAll(s[start+1:end-1], `\"`, `"`), end
		}
	}
	for end = start; end < len(s) && !isSpace(s[end]) && !strings.HasPrefix(s[end:], closer); {
		end++
	}
	return s[start:end], end
}

// shortcodeText returns the value of a built-in shortcode that is a word or an address.
func (r *rewriter) shortcodeText(t tag) (string, bool) {
	argument := r.attribute(t, "", "path", "id")
	switch t.name {
	case "ref", "relref":
		return argument, true
	case "param":
		if !r.spend(includeCost) {
			return "", false
		}
		key := strings.Split(argument, ".")
		value, _ := r.site.Variable(argument)
		value = cmp.Or(r.meta.Get(key...).String(), r.meta.Get("params").Get(key...).String(), text.OneLine(value))
		return value, value != "" && r.spend(len(value))
	case "youtube":
		return "<https://www.youtube.com/watch?v=" + argument + ">", true
	case "vimeo":
		return "<https://vimeo.com/" + argument + ">", true
	}
	return "", false
}

// literalShortcode undoes "{{</* … */>}}", and returns the length that it replaces or 0.
// One that spans lines has only its opening undone.
func literalShortcode(s string) (shown string, length int) {
	closer := shortcodeCloser(s)
	if !strings.HasPrefix(s[len("{{<"):], "/*") {
		return "", 0
	}
	if inner, length := enclosed(s, s[:len("{{</*")], "*/"+closer); length > 0 && !strings.Contains(inner, "\n") {
		return s[:len("{{<")] + inner + closer, length
	}
	return s[:len("{{<")], len("{{</*")
}

// literalClosers undoes the end of a literal shortcode that began on an earlier line.
var literalClosers = strings.NewReplacer("*/>}}", ">}}", "*/%}}", "%}}")

func (r *rewriter) shortcodeInCode(s string) (value string, length int) {
	if value, length = literalShortcode(s); length > 0 {
		return value, length
	}
	t, ok := scanShortcode(s[:min(len(s), maxDirective)], 0)
	if !ok || strings.Count(s[:t.end], "{{") > 1 {
		return "", 0
	}
	if value, ok = r.shortcodeText(t); !ok {
		value = strings.ReplaceAll(builtMarker(joinWords(" ", t.name, r.arguments(t))), "`", "")
	}
	return value, t.end
}

// shortcode rewrites the shortcode at the reading position.
func (r *rewriter) shortcode() bool {
	in := r.in
	if !in.has(Shortcodes) || shortcodeCloser(in.rest()) == "" {
		return false
	}
	if shown, length := literalShortcode(in.rest()); length > 0 {
		r.words(shown)
		in.at += length
		return true
	}
	t, ok := scanShortcode(in.text, in.at)
	if !ok {
		r.budget -= t.end - t.start
		return false
	}
	in.at = t.end
	if t.closing {
		r.closeNamed("{" + t.name)
		return true
	}
	if value, ok := r.shortcodeText(t); ok {
		r.words(value)
		return true
	}
	if in.isLinkTarget(len(strings.TrimSuffix(in.text[:t.start], "<"))) {
		// An address that only the build knows must not pass for one of the site's.
		r.words("generated:" + url.PathEscape(joinWords(" ", t.name, r.arguments(t))))
		return true
	}
	e := r.placed(t, "{")
	_, isPositional := t.find("")
	switch {
	case e.paired && r.codeShortcode(e):
	case t.name == "figure":
		r.image(e)
		r.separate(spaceGap)
		r.words(r.attribute(t, "caption"))
	case components[strings.ToLower(t.name)] != nil || !isPositional:
		r.component(e)
	case e.paired || e.alone:
		r.labelled(e, bold(capitalized(strings.ReplaceAll(t.name, "-", " "))+": "+r.arguments(t)), frame{})
	default:
		r.addWords("(" + t.name + ": " + r.arguments(t) + ")")
	}
	return true
}

var (
	tomlLine = regexp.MustCompile(`^\s*(?:#.*\s+)*(?:\[+[\w."'/+ -]+\]+\s|[\w."'-]+\s*=)`)
)

// codeShortcode makes a fence of a shortcode that wraps code which has none.
func (r *rewriter) codeShortcode(e element) bool {
	in, language := r.in, r.attribute(e.tag, "lang", "language")
	switch {
	case e.name == "highlight":
		language = r.attribute(e.tag, "")
	case e.name == "mermaid":
		language = e.name
	case language == "" && !strings.Contains(e.name, "code") || strings.HasSuffix(e.name, "tabs") || e.name == "tabpane":
		return false
	}
	for at := r.find(in.at, "{{"); at >= 0; at = r.find(at, "{{") {
		t, ok := tag{}, shortcodeCloser(in.text[at-len("{{"):]) != ""
		if ok {
			t, ok = scanShortcode(in.text[:min(len(in.text), at+maxDirective)], at-len("{{"))
		}
		if !ok || t.name != e.name {
			continue
		}
		code := in.text[in.at:t.start]
		if !t.closing || strings.Contains(code, "```") && e.name != "highlight" {
			return false
		}
		if language == "" && tomlLine.MatchString(code) {
			language = "toml"
		}
		if title := r.attribute(e.tag, "file", "title", "header"); title != "" {
			language = cmp.Or(language, "text") + ` title="` + title + `"`
		}
		if code = r.fill(code); e.opensLine {
			r.fenced(language, code, r.from)
		} else {
			r.words(CodeSpan(text.OneLine(code)))
		}
		in.at = t.end
		return true
	}
	return false
}
