package site

import (
	"cmp"
	"path"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// IsIndex reports whether a file with this name, less its extension, stands
// for its folder.
func IsIndex(stem string) bool {
	return strings.EqualFold(stem, "index") || strings.EqualFold(stem, "readme") || stem == "_index"
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// titleFromPath makes a title from a file's name or, for an index, its folder's.
func titleFromPath(rel string) string {
	stem := stemOf(path.Base(rel))
	if dir := path.Dir(rel); dir != "." && IsIndex(stem) {
		stem = path.Base(dir)
	}
	return titleFromName(stem)
}

var wordSeparators = strings.NewReplacer("-", " ", "_", " ")

func titleFromName(name string) string {
	title := cmp.Or(text.OneLine(wordSeparators.Replace(name)), name)
	first := text.Head(title, 1)
	return strings.ToUpper(first) + title[len(first):]
}
