package markdown

import "strings"

// HasBuiltContent reports whether a build adds text to the page, which may have ids of its own.
func (d *Document) HasBuiltContent() bool {
	opening, _, _ := strings.Cut(builtMarker(""), ":")
	return strings.Contains(d.Text, opening)
}

// IDs returns every id that a link's fragment may name.
func (d *Document) IDs() []string {
	ids := make([]string, 0, len(d.Sections)+len(d.Anchors))
	for _, section := range d.Sections {
		if section.Anchor != IntroAnchor {
			ids = append(ids, section.Anchor)
		}
	}
	for _, anchor := range d.Anchors {
		ids = append(ids, anchor.Name)
	}
	return ids
}

// SameLetters reports whether two ids differ at most in letter case and punctuation.
func SameLetters(a, b string) bool { return letters(a) != "" && letters(a) == letters(b) }
