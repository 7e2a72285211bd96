package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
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

// Route reduces the spellings of one address, such as "/a/", "/a.html" and
// "/a/index.md", to one.
func Route(address string) string {
	core, _ := SplitEnding(strings.Trim(address, "/"))
	return core
}

// TrimPageExtension takes the ending of a Markdown or HTML file off an address.
func TrimPageExtension(address string) string {
	if markdown.IsFileName(address) {
		return strings.TrimSuffix(address, path.Ext(address))
	}
	return TrimHTMLExtension(address)
}

// TrimHTMLExtension takes ".html" or ".htm" off an address.
func TrimHTMLExtension(address string) string {
	if extension := path.Ext(address); strings.EqualFold(extension, ".html") || strings.EqualFold(extension, ".htm") {
		return strings.TrimSuffix(address, extension)
	}
	return address
}

// SplitEnding parts a path from the ending that spellings of it differ in: "/", ".md", "/index.html".
func SplitEnding(name string) (core, ending string) {
	core = TrimPageExtension(strings.TrimSuffix(name, "/"))
	if dir, base := path.Split(core); IsIndex(base) {
		core = strings.TrimSuffix(dir, "/")
	}
	return core, name[len(core):]
}

// withSlash ends an address with a slash, or without one. The root keeps its own.
func withSlash(address string, slash bool) string {
	if address = strings.TrimRight(address, "/"); slash {
		return address + "/"
	}
	return cmp.Or(address, "/")
}

// isWholeURL reports whether a link leads to another host.
func isWholeURL(link string) bool { return strings.Contains(link, "://") }

// IsMedia reports whether a name is that of a picture, a film or a document to download.
func IsMedia(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".mp4", ".webm", ".pdf"}, strings.ToLower(path.Ext(name)))
}
