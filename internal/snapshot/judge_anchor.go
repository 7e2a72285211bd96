package snapshot

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/text"
)

// notAnID matches the fragments that browsers and git hosts give a meaning: the
// top, a text to find, a route, a parameter, a placeholder, a range of lines.
var notAnID = regexp.MustCompile(`^(?i:top)$|:~:|^[/!]|[={$]|^L\d+(-L\d+)?$`)

// Anchor says whether a page has an id, in exactly this spelling.
func (j *Judge) Anchor(page *Page, id string) Outcome {
	if id == "" || page.Document == nil {
		return Reached
	}
	ids := j.ids.get(page.Path, func() map[string]bool {
		ids := map[string]bool{}
		for _, id := range page.IDs() {
			ids[norm.NFC.String(text.UnescapePath(id))] = true
		}
		return ids
	})
	switch {
	case ids[norm.NFC.String(id)], notAnID.MatchString(id), slices.ContainsFunc(j.rules.Anchors, func(start string) bool { return strings.HasPrefix(id, start) }):
		return Reached
	case j.tree == nil: // only the source shows the ids of what is not served
		if nearest, _ := NearestAnchor(page, id); !strings.EqualFold(nearest, id) || page.HasBuiltContent() {
			return Reached
		}
	case j.declares(page, id), j.rules.OlderID != nil && slices.ContainsFunc(page.Sections, func(s markdown.Section) bool { return j.rules.OlderID(s, id) }):
		return Reached
	case page.HasBuiltContent(), j.rules.Foreign, j.rules.MakesFiles && strings.Contains(page.Text, "\n{{"):
		return Doubtful
	}
	return Missing
}

// judgeAnchorsAlike reports whether Anchor has the same rules in two states' projects.
func judgeAnchorsAlike(p, q *Project) bool {
	a, b := p.table().rules, q.table().rules
	return p.Site.Generator == q.Site.Generator && // which settles OlderID
		slices.Equal(a.Anchors, b.Anchors) && a.Foreign == b.Foreign && a.MakesFiles == b.MakesFiles
}

// declares reports whether a page's source sets an id on something that is not served.
func (j *Judge) declares(page *Page, id string) bool {
	files := []string{page.Path}
	for _, in := range page.content.includes {
		files = append(files, in.Path)
	}
	return slices.ContainsFunc(files, func(file string) bool {
		content := j.source(file)
		return strings.Contains(content, id) && slices.ContainsFunc([]string{
			`id="` + id + `"`, `id='` + id + `'`, `<a name="` + id + `"`, "{#" + id + "}", "{#" + id + " ", " #" + id + "}", " #" + id + " }", "{ #" + id + " ",
		}, func(spelling string) bool { return strings.Contains(content, spelling) })
	})
}

// NearestAnchor returns the id of a page that is most like one that it lacks.
// It is sure if no other differs only in letter case and punctuation.
func NearestAnchor(page *Page, id string) (nearest string, sure bool) {
	ids := page.IDs()
	slices.Sort(ids)
	ids = slices.Compact(ids)
	for _, same := range []func(a, b string) bool{strings.EqualFold, markdown.SameLetters} {
		if alike := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return !same(other, id) }); len(alike) > 0 {
			return alike[0], len(alike) == 1
		}
	}
	if near := text.Nearest(id, slices.Values(ids), 1); len(near) > 0 {
		return near[0], false
	}
	return "", false
}
