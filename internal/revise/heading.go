package revise

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// RenameHeading gives a heading other words. Links follow, to it and to each
// heading whose anchor is numbered after it. The anchor is the one that the
// heading has in the file alone, without what that includes.
func RenameHeading(state *snapshot.State, file, anchor, heading string) (Result, error) {
	r, data, err := begin(state, file)
	if err != nil {
		return Result{}, err
	}
	doc := markdown.ParseAlone(file, string(data), r.site().Dialect)
	section := slices.IndexFunc(doc.Sections, func(s markdown.Section) bool { return s.Anchor == anchor })
	if section < 0 || doc.Sections[section].Level == 0 {
		return Result{}, refuse(`Name a heading's anchor. A "title" in the front matter has none: edit it as text.`, "%s has no heading %q.", file, text.Shorten(anchor, 200))
	}
	old := doc.Sections[section]
	words := strings.TrimPrefix(strings.TrimSpace(heading), strings.Repeat("#", int(old.Level))+" ")
	if words = strings.TrimSpace(words); words == "" || strings.ContainsAny(words, "\r\n\x00") || strings.HasPrefix(strings.TrimLeft(words, "#"), " ") {
		return Result{}, refuse("Give the heading's words on one line, without its # marks.", "%q is no text for this heading.", text.Shorten(heading, 200))
	}
	reworded, ok := doc.Reword(string(data), section, words, r.site().Dialect)
	if !ok {
		return Result{}, refuse("Edit it as text, and then mend the links that doctor reports.", "The heading %q is made by a component or a variable.", old.Heading)
	}
	if err := r.apply(source.Change{Path: file, Data: []byte(reworded)}); err != nil {
		return Result{}, err
	}
	renamed := markdown.ParseAlone(file, reworded, r.site().Dialect)
	if !sameOutline(doc, renamed) {
		return Result{}, refuse("Give other words, or escape their markup.", "With %q as its text, the line would not be the same heading.", text.Shorten(words, 200))
	}
	r.renamed = map[string]map[string]string{}
	r.noteIDs(file, doc, renamed)
	for i, j := range r.before.judges {
		for _, page := range j.Pages() {
			if now := r.after.judges[i].Page(page.Path); now != nil && (page.Path == file || slices.Contains(page.Included(), file)) {
				r.noteIDs(page.Path, ownText(page), ownText(now))
			}
		}
	}
	r.noteRedirects()
	return r.finish()
}

// ownText returns the page that people read, even where agents get another.
func ownText(page *snapshot.Page) *markdown.Document {
	documents := page.Documents()
	return documents[len(documents)-1]
}

func sameOutline(a, b *markdown.Document) bool {
	return slices.EqualFunc(a.Sections, b.Sections, func(a, b markdown.Section) bool { return a.Level == b.Level })
}

// noteIDs pairs the ids of a page before and after by their order.
func (r *revision) noteIDs(file string, was, now *markdown.Document) {
	if !sameOutline(was, now) {
		return
	}
	ids, kept := map[string]string{}, now.IDs()
	for i, anchor := range was.Anchors {
		switch {
		case len(was.Anchors) == len(now.Anchors):
			ids[norm.NFC.String(anchor.Name)] = now.Anchors[i].Name
		case !slices.Contains(kept, anchor.Name):
			ids[norm.NFC.String(anchor.Name)] = now.Sections[anchor.Section].Anchor
		}
	}
	for i, section := range was.Sections {
		ids[norm.NFC.String(section.Anchor)] = now.Sections[i].Anchor
	}
	maps.DeleteFunc(ids, func(old, id string) bool { return old == norm.NFC.String(id) })
	r.renamed[file] = ids
}

// newAnchor returns the id that takes the place of one that a link named in a file.
func (r *revision) newAnchor(project int, file, anchor string) string {
	ids := r.renamed[file]
	if id, ok := ids[norm.NFC.String(text.UnescapePath(anchor))]; ok {
		return text.UnescapePath(id)
	}
	was, now := r.before.judges[project], r.after.judges[project]
	if page := was.Page(file); len(ids) > 0 && page != nil && was.Anchor(page, anchor) == snapshot.Reached && now.Anchor(now.Standpoint(file), anchor) != snapshot.Reached {
		// It is spelt as an earlier release of the generator had it.
		if i, ok := page.FindSection(anchor); ok {
			return cmp.Or(text.UnescapePath(ids[norm.NFC.String(page.Sections[i].Anchor)]), anchor)
		}
	}
	return anchor
}

// noteRedirects tells of the site's redirects that end at an anchor which is gone.
func (r *revision) noteRedirects() {
	j := r.before.judges[r.project]
	for _, rule := range j.Redirects() {
		_, anchor, ok := strings.Cut(rule.To, "#")
		if !ok {
			continue
		}
		file := rule.ToFile
		if d, _ := j.Redirect(rule); d.Page != nil {
			file = d.Page.Path
		}
		if id := r.newAnchor(r.project, file, anchor); id != anchor {
			r.byHand = append(r.byHand, fmt.Sprintf("In the site's redirect from %s, change #%s to #%s.", rule.From, anchor, id))
		}
	}
}
