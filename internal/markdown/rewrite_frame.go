package markdown

import (
	"cmp"
	"strings"
)

// A frame is an open list item, admonition or element.
type frame struct {
	name   string // of what closes it; empty if indentation does
	indent int    // of its content in the source
	prefix string // of its content as written
	flat   bool   // indentation within it means nothing
	group  string // of the nearest set of tabs
	tab    string // the label of the nearest tab

	element        bool // only its closing tag ends it
	inline         bool
	mutes          bool
	isTabs         bool
	isLoneTab      bool     // a tab that no set encloses
	spansBlocks    bool     // though inline, it outlasts a blank line
	children       int      // tabs or steps so far
	labels         []string // of its tabs
	opener, closer string   // inline marks around its content
	headingLabel   string   // follows each heading within it
	after          string   // words that follow its content
}

func (r *rewriter) top() *frame { return &r.frames[len(r.frames)-1] }

// push opens a frame, which inherits what it does not set.
func (r *rewriter) push(f frame) {
	top := r.top()
	f.indent, f.prefix, f.flat = max(f.indent, top.indent), top.prefix+f.prefix, f.flat || top.flat
	f.group, f.tab = cmp.Or(f.group, top.group), cmp.Or(f.tab, top.tab)
	if f.opener != "" {
		r.joined++
		if r.muted == 0 {
			r.opener += f.opener
		}
	}
	if f.mutes {
		r.muted++
	}
	r.frames, r.prefix = append(r.frames, f), f.prefix
}

// openItem opens a frame whose content is a list item.
func (r *rewriter) openItem(bullet string, f frame) {
	if r.muted == 0 && r.joined == 0 {
		r.bullets = cmp.Or(r.bullets, r.prefix) + bullet
		f.prefix = strings.Repeat(" ", len(bullet))
	}
	r.push(f)
}

// popTo closes frames until n are left.
func (r *rewriter) popTo(n int) {
	for len(r.frames) > n {
		f := *r.top()
		r.frames = r.frames[:len(r.frames)-1]
		if r.prefix = r.top().prefix; len(r.prefix) < len(f.prefix) {
			r.bullets = ""
			r.gapPrefix = r.gapPrefix[:min(len(r.gapPrefix), len(r.prefix))]
		}
		if f.mutes {
			r.muted--
		}
		if f.opener != "" {
			r.joined--
			r.closeSpan(f.opener, f.closer)
		}
		r.addWords(f.after)
		if f.isLoneTab {
			r.adjacentTabs = adjacentTabs{f.group, len(r.out)}
		}
		if !f.inline && (f.name != "" || f.prefix == r.prefix) {
			r.separate(blockGap)
			r.inParagraph = false
		}
	}
}

// closeIndented closes the frames that a line is not indented enough for.
func (r *rewriter) closeIndented(indent int) {
	for top := r.top(); len(r.frames) > r.in.floor && !top.element && indent < top.indent; top = r.top() {
		r.popTo(len(r.frames) - 1)
	}
}

// closeNamed closes the innermost frame of a name, and reports whether there is one.
func (r *rewriter) closeNamed(name string) bool {
	for i := len(r.frames) - 1; i >= r.in.floor; i-- {
		if r.frames[i].name == name {
			r.popTo(i)
			return true
		}
	}
	return false
}
