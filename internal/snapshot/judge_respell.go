package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// Respellings returns unescaped paths that may lead from a page to a place,
// those most like name first. That name had the bearing was, when it stood in
// the file wasFrom. The caller judges which of them do lead there.
func (j *Judge) Respellings(page *Page, from, wasFrom, name string, was Bearing, to Place) (names []string) {
	file, address := styledFile(name, was.Place.File, to.File), styledAddress(name, was.Address, to.Address)
	rooted := []string{j.table.belowBase(address), address}
	if !j.table.site.LinksOmitBase {
		slices.Reverse(rooted)
	}
	if strings.HasPrefix(name, "/") {
		byAddress, byFile := []string{Mirrored(name, was.Address, address)}, []string{Mirrored(name, was.Place.File, file), Mirrored(name, was.Place.File, to.File)}
		if !was.ByAddress && !was.Redirected || markdown.IsFileName(name) {
			byAddress, byFile = byFile, byAddress
		}
		names = slices.Concat(byAddress, byFile, rooted)
	} else {
		dir := path.Dir(from)
		browsed := wayLike(name, addressFolder(page), address)
		if was.ByAddress {
			names = append(names, browsed)
		}
		if !was.ByFile { // from the root, or to a file that stands in for a translation
			names = append(names, wayLike(name, dir, Mirrored(path.Join(path.Dir(wasFrom), name), was.Place.File, file)))
			if !strings.HasPrefix(name, ".") {
				names = append(names, Mirrored(name, was.Place.File, file))
			}
			names = append(names, wayLike(name, path.Dir(page.Path), file))
		}
		names = append(append(names, wayLike(name, dir, file), browsed, wayLike(name, dir, to.File)), rooted...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Renamings returns ways to name a place that are like a name which Find took for another.
func Renamings(name string, was, to Place) []string {
	address := styledAddress(name, was.Address, to.Address)
	names := []string{Mirrored(name, was.Address, address), Mirrored(name, was.File, styledFile(name, was.File, to.File)), to.Address, to.File}
	if markdown.IsFileName(name) {
		names[0], names[1] = names[1], names[0]
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// FileRespellings is Respellings for the path of an include, which has no address.
func FileRespellings(from, name, was, to string) []string {
	file := styledFile(name, was, to)
	names := []string{Mirrored(name, was, file), wayLike(name, path.Dir(from), file), wayLike("./", path.Dir(from), to), to}
	if strings.HasPrefix(name, ".") {
		names[0], names[1] = names[1], names[0]
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// splitEnding parts a path from the ending that spellings of it differ in: "/", ".md", "/index.html".
func splitEnding(name string) (core, ending string) {
	core = site.TrimPageExtension(trimFinalSlash(name))
	if dir, base := path.Split(core); site.IsIndex(base) || base == "_index" {
		core = trimFinalSlash(dir)
	}
	return core, name[len(core):]
}

// styledFile returns the file to, ending as name did for the file was.
func styledFile(name, was, to string) string {
	_, ending := splitEnding(name)
	core, own := splitEnding(to)
	switch {
	case to == "" || markdown.IsFileName(name) && path.Ext(name) == path.Ext(was):
		return to
	case !markdown.IsFileName(to) && ending != "/":
		return to
	case ending == "" || ending == "/":
		if _, old := splitEnding(was); old != own && own == path.Ext(to) && old != path.Ext(was) {
			ending = "" // it named a folder, and now names a file
		}
		return cmp.Or(core, ".") + ending
	}
	return site.TrimPageExtension(to) + path.Ext(ending)
}

// styledAddress returns the address to, ending as name did for the address was.
func styledAddress(name, was, to string) string {
	_, ending := splitEnding(name)
	_, old := splitEnding(was)
	core, own := splitEnding(to)
	if ending != "" && !strings.ContainsAny(ending[:1], "./") {
		ending = "/" + ending // "index.html"
	}
	switch {
	case to == "":
		return ""
	case old == own, markdown.IsFileName(name):
		return cmp.Or(core+ending, "/")
	case ending == old || ending != "":
		return to
	case strings.HasPrefix(own, "/"):
		return core + "/"
	}
	return core
}

// Mirrored returns the name that stands to the path to as name does to the
// path was: where they start differently, with a base or an alias, so does it.
func Mirrored(name, was, to string) string {
	segments := func(s string) []string {
		core, _ := splitEnding(s)
		return strings.Split(core, "/")
	}
	if was == "" || to == "" {
		return ""
	}
	own, old := segments(name), segments(strings.TrimPrefix(was, "/"))
	for len(own) > 0 && len(old) > 0 && old[len(old)-1] != "" && strings.EqualFold(own[len(own)-1], old[len(old)-1]) {
		own, old = own[:len(own)-1], old[:len(old)-1]
	}
	rest := strings.TrimPrefix(to, "/")
	if start := strings.Join(old, "/"); start != "" {
		var within bool
		if rest, within = strings.CutPrefix(rest, start); !within || rest != "" && rest[0] != '/' {
			return ""
		}
		rest = strings.TrimPrefix(rest, "/")
	}
	return strings.Join(append(own, rest), "/")
}

// wayLike returns the way from a folder to a file or address, with "./" if like has it.
func wayLike(like, dir, to string) string {
	if to == "" {
		return ""
	}
	parent, base := path.Split(strings.TrimPrefix(to, "/"))
	way := source.RelativeTo(dir, path.Join(".", parent))
	if way = strings.TrimSuffix(strings.TrimSuffix(way, "/."), "/") + "/" + base; way == "./" {
		return way
	}
	if way = strings.TrimPrefix(way, "./"); !strings.HasPrefix(way, "../") && (strings.HasPrefix(like, "./") || !markdown.IsInternal(way)) {
		return "./" + way
	}
	return way
}
