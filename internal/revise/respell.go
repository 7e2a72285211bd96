package revise

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// respellings returns unescaped paths that may lead from a page to a place,
// those most like name first. That name had the bearing was, when it stood in
// the file wasFrom. The caller judges which of them do lead there.
func respellings(s *site.Site, page *snapshot.Page, from, wasFrom, name string, was snapshot.Bearing, to snapshot.Place) (names []string) {
	file, address := styledFile(name, was.Place.File, to.File), styledAddress(name, was.Address, to.Address)
	rooted := []string{s.BelowBase(address), address}
	if !s.LinksOmitBase {
		slices.Reverse(rooted)
	}
	if strings.HasPrefix(name, "/") {
		byAddress, byFile := []string{mirrored(name, was.Address, address)}, []string{mirrored(name, was.Place.File, file), mirrored(name, was.Place.File, to.File)}
		if !was.ByAddress && !was.Redirected || markdown.IsFileName(name) {
			byAddress, byFile = byFile, byAddress
		}
		names = slices.Concat(byAddress, byFile, rooted)
	} else {
		dir := path.Dir(from)
		browsed := wayLike(name, page.AddressFolder(), address)
		if was.ByAddress {
			names = append(names, browsed)
		}
		if !was.ByFile { // from the root, or to a file that stands in for a translation
			names = append(names, wayLike(name, dir, mirrored(path.Join(path.Dir(wasFrom), name), was.Place.File, file)))
			if !strings.HasPrefix(name, ".") {
				names = append(names, mirrored(name, was.Place.File, file))
			}
			names = append(names, wayLike(name, path.Dir(page.Path), file))
		}
		names = append(append(names, wayLike(name, dir, file), browsed, wayLike(name, dir, to.File)), rooted...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// renamings returns ways to name a place that are like a name which snapshot.Find took for another.
func renamings(name string, was, to snapshot.Place) []string {
	address := styledAddress(name, was.Address, to.Address)
	names := []string{mirrored(name, was.Address, address), mirrored(name, was.File, styledFile(name, was.File, to.File)), to.Address, to.File}
	if markdown.IsFileName(name) {
		names[0], names[1] = names[1], names[0]
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// fileRespellings is respellings for the path of an include, which has no address.
func fileRespellings(from, name, was, to string) []string {
	file := styledFile(name, was, to)
	names := []string{mirrored(name, was, file), wayLike(name, path.Dir(from), file), wayLike("./", path.Dir(from), to), to}
	if strings.HasPrefix(name, ".") {
		names[0], names[1] = names[1], names[0]
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// styledFile returns the file to, ending as name did for the file was.
func styledFile(name, was, to string) string {
	_, ending := site.SplitEnding(name)
	core, own := site.SplitEnding(to)
	switch {
	case to == "" || markdown.IsFileName(name) && path.Ext(name) == path.Ext(was):
		return to
	case !markdown.IsFileName(to) && ending != "/":
		return to
	case ending == "" || ending == "/":
		if _, old := site.SplitEnding(was); old != own && own == path.Ext(to) && old != path.Ext(was) {
			ending = "" // it named a folder, and now names a file
		}
		return cmp.Or(core, ".") + ending
	}
	return site.TrimPageExtension(to) + path.Ext(ending)
}

// styledAddress returns the address to, ending as name did for the address was.
func styledAddress(name, was, to string) string {
	_, ending := site.SplitEnding(name)
	_, old := site.SplitEnding(was)
	core, own := site.SplitEnding(to)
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

// mirrored returns the name that stands to the path to as name does to the
// path was: where they start differently, with a base or an alias, so does it.
func mirrored(name, was, to string) string {
	segments := func(s string) []string {
		core, _ := site.SplitEnding(s)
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
