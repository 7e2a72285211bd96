package markdown

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	colonOpener    = regexp.MustCompile(`^\s*([A-Za-z][\w-]*)(?:\[(.*)\])?(.*?)(?:\{([^{}]*)\})?$`)
	titleOption    = regexp.MustCompile(`\btitle=["']([^"']*)["']`)
	indentedOpener = regexp.MustCompile(`^(?:!!!|\?\?\?\+?|===[!+]*) ?\s*(?:([\w-]+)([^"]*))?(?:"(.*)")?$`)
	slashOpener    = regexp.MustCompile(`^\s*([\w-]+)\s*(?:\|\s*(.*))?$`)
	blockOption    = regexp.MustCompile(`^ {4}(?:type|open|attrs|new|select|markdown):`)
)

// admonition rewrites a line that opens or closes an admonition or a tab.
func (r *rewriter) admonition(indent int, line string) bool {
	if len(line) < 3 || strings.IndexByte(":/!?=", line[0]) < 0 || line[1] != line[0] || line[2] != line[0] || len(r.frames) >= maxNesting {
		return false
	}
	in := r.in
	line = strings.TrimRight(line, " \t")
	rest := strings.TrimLeft(line, line[:1])
	marks := line[:len(line)-len(rest)]
	switch {
	case line[0] == ':' && in.has(ColonBlocks):
		return r.colonBlock(rest)
	case !in.has(IndentedBlocks):
		return false
	case line[0] == ':':
		return r.generatedReference(indent, strings.TrimSpace(rest))
	case line[0] == '/':
		return r.slashBlock(marks, rest)
	}
	match := indentedOpener.FindStringSubmatch(line)
	if match == nil || match[1] == "" && match[3] == "" {
		return false
	}
	if f := (frame{indent: indent + 4}); line[0] == '=' {
		r.openTab(match[3], strings.HasPrefix(rest, "!"), f)
	} else {
		r.openBlock(calloutLabel(match[1], match[3]), f)
	}
	return true
}

// openBlock writes a label, which may hold any inline syntax, and opens a frame.
func (r *rewriter) openBlock(label string, f frame) {
	r.endLine()
	r.label(label)
	r.endLine()
	r.push(f)
}

// openTab opens a tab of a set that nothing encloses.
func (r *rewriter) openTab(label string, startsSet bool, f frame) {
	if startsSet {
		r.adjacentTabs.group = ""
	}
	f.group, f.tab, f.isLoneTab = r.adjacentGroup(), label, true
	r.openBlock(bold(label), f)
}

func (r *rewriter) colonBlock(rest string) bool {
	if rest == "" {
		r.closeNamed(":::")
		r.endLine()
		return true
	}
	match := colonOpener.FindStringSubmatch(rest)
	if match == nil {
		return false
	}
	kind, title, f := match[1], cmp.Or(match[2], strings.TrimSpace(match[3])), frame{name: ":::"}
	if option := titleOption.FindStringSubmatch(match[4]); option != nil {
		title = option[1]
	}
	switch kind {
	case "code-group", "tabs":
		f.group = r.newGroup()
		r.openBlock("", f)
	case "raw", "v-pre":
		r.openBlock("", f)
	default:
		title, isClosed := strings.CutSuffix(title, ":::")
		if r.openBlock(calloutLabel(kind, title), f); isClosed {
			r.closeNamed(f.name)
		}
	}
	return true
}

func (r *rewriter) slashBlock(marks, rest string) bool {
	if rest == "" {
		return r.closeNamed(marks)
	}
	match := slashOpener.FindStringSubmatch(rest)
	if match == nil {
		return false
	}
	kind, title, in := match[1], match[2], r.in
	for next := lineEnd(in.text, in.at); blockOption.MatchString(in.text[next:endOfLine(in.text, next)]); next = lineEnd(in.text, next) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(in.text[next:endOfLine(in.text, next)]), "type:"); ok {
			kind = strings.TrimSpace(value)
		}
		in.at = next
	}
	switch f := (frame{name: marks}); kind {
	case "tab":
		r.openTab(title, false, f)
	case "html", "define", "caption":
		r.openBlock("", f)
	case "admonition":
		r.openBlock(bold(title), f)
	default:
		r.openBlock(calloutLabel(kind, title), f)
	}
	return true
}

// generatedReference marks "::: module.name", and drops its indented options.
func (r *rewriter) generatedReference(indent int, name string) bool {
	if name == "" {
		return false
	}
	in := r.in
	r.addID(placedID{name: name})
	r.paragraph(builtMarker("the reference of " + name))
	for next := lineEnd(in.text, in.at); next < len(in.text); next = lineEnd(in.text, next) {
		if width, rest := indentation(in.text[next:endOfLine(in.text, next)]); rest != "" && width <= indent {
			break
		}
		in.at = next
	}
	return true
}
