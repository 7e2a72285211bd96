package site

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/script"
)

// A mention is a string in a file that is not edited.
type mention struct {
	// at is the file and the line, as "file:12".
	at, text string
}

var (
	scriptString = regexp.MustCompile("\"([^\"\\\\]*)\"|'([^'\\\\]*)'|`([^`\\\\]*)`")
	listedWord   = regexp.MustCompile(`([^\s"'():\[\],]+)`)
)

func (a *amender) mentionsIn(file string, pattern *regexp.Regexp, accept func(string) bool) (found []mention) {
	content, _ := a.tree.Setting(file) // one that is missing has none
	for i, line := range strings.Split(content, "\n") {
		for _, match := range pattern.FindAllStringSubmatch(line, -1) {
			if written := strings.Join(match[1:], ""); written != "" && accept(written) {
				found = append(found, mention{fmt.Sprintf("%s:%d", file, i+1), written})
			}
		}
	}
	return found
}

// scriptMentions finds strings in the scripts that the site's configuration is made of.
func (a *amender) scriptMentions(accept func(string) bool) (found []mention) {
	for _, file := range a.site.settingFiles {
		if slices.Contains(script.Extensions, path.Ext(file)) || path.Ext(file) == ".json" && !a.site.generator.amends(a.tree, file) {
			found = append(found, a.mentionsIn(file, scriptString, accept)...)
		}
	}
	return found
}

// tellOf says how a mention of a page follows it.
func (a *amender) tellOf(found mention, m Move, replacement string) {
	if m.removed {
		a.tell("%s: remove the entry %s, and its group if that leaves it empty", found.at, amend.Quote(found.text))
	} else if replacement != found.text {
		a.tell("%s: change %s to %s", found.at, amend.Quote(found.text), amend.Quote(replacement))
	}
}

// tellOfWord does so for a file's name in a list of pages.
func (a *amender) tellOfWord(file, word string, m Move, replacement string) {
	for _, found := range a.mentionsIn(file, listedWord, func(written string) bool { return written == word }) {
		a.tellOf(found, m, replacement)
	}
}

// describe words a place, to follow "add X".
func (p Place) describe() (words string) {
	if p.Group != "" {
		words += " in the group " + amend.Quote(p.Group)
	}
	if p.After != "" {
		words += " after the entry for " + p.After
	}
	return words
}
