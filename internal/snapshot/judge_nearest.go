package snapshot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
	"github.com/docent-mcp/docent/internal/text"
)

// A pageIndex is what only a link without a page needs to know of the others.
type pageIndex struct {
	// byName has pages by the last part of their file and of their address, in lower case.
	byName map[string][]*Page
	// byFolder has them by the rest of those, and then by that last part.
	byFolder map[string]map[string]*Page
	// topFolders are the first segments of addresses that have more.
	topFolders map[string]bool
	// rootAddress starts the address of every page in the content root.
	rootAddress string
	// twins are the files whose text or address another page has.
	twins map[string]bool
}

func (t *addresses) indexPages() pageIndex {
	index := pageIndex{byName: map[string][]*Page{}, byFolder: map[string]map[string]*Page{}, topFolders: map[string]bool{}, twins: map[string]bool{}}
	for _, page := range t.pages {
		address := text.UnescapePath(page.Address)
		for _, key := range []string{looseRoute(page.Path), looseRoute(address)} {
			dir, name := path.Split(key)
			if same := index.byName[name]; len(same) == 0 || same[len(same)-1] != page {
				index.byName[name] = append(same, page)
			}
			if index.byFolder[dir] == nil {
				index.byFolder[dir] = map[string]*Page{}
			}
			index.byFolder[dir][name] = page
		}
		if first, _, nested := strings.Cut(site.Route(t.site.BelowBase(address)), "/"); nested {
			index.topFolders[first] = true
		}
		if source.Within(page.Path, t.site.Root) {
			shared := address[:commonPrefix(address, cmp.Or(index.rootAddress, address))]
			index.rootAddress = shared[:strings.LastIndexByte(shared, '/')+1]
		}
		if page.placement.AgentFile != "" {
			index.twins[page.placement.AgentFile] = true
		}
	}
	for key, file := range t.unserved {
		index.twins[file] = index.twins[file] || t.byRoute(key) != nil
	}
	return index
}

// Nearest returns the target that a link which leads nowhere may mean, in the
// link's own style. It is sure if there is no other remedy.
func (j *Judge) Nearest(page *Page, from, target string) (nearest string, sure bool) {
	written, suffix := splitTarget(target)
	name := text.UnescapePath(written)
	from = cmp.Or(from, page.Path)
	if name == "" {
		return "", false
	}
	if respelled := j.respelled(page, from, name); respelled != "" && !j.isKeptRooted(name) {
		return text.EscapePath(respelled) + suffix, true
	}
	if site.IsMedia(name) {
		return j.nearestFile(page, from, name), false
	}
	s := surroundings{j.tree, j.table, page}
	key, _ := j.addressFor(s, name)
	if name[0] != '/' && (markdown.IsFileName(name) || j.rules.Repository) {
		key = path.Join(path.Dir(from), name)
	}
	meant, sure := j.nearestPage(page, looseRoute(key))
	if meant == nil {
		return "", false
	}
	// Outside the docs a file is also read on the git host, where a slash starts at the repository.
	if name[0] == '/' && !j.table.site.Holds(from) && j.tree != nil && j.tree.Has(path.Join(".", name)) {
		sure = false
	}
	for _, styled := range j.spellings(s, from, name, meant) {
		nearest = text.EscapePath(styled) + suffix
		if d := j.Follow(page, from, nearest); d.Page == meant {
			return nearest, sure && j.Anchor(meant, d.Anchor) == Reached
		}
	}
	return meant.Address, false
}

// nearestPage prefers another letter case, then the same name in another folder, then a like name in the same.
func (j *Judge) nearestPage(from *Page, key string) (page *Page, sure bool) {
	index := j.table.index()
	dir, name := path.Split(key)
	if page := index.byFolder[dir][name]; page != nil {
		return j.table.current(page), true
	}
	shared := func(p *Page) int {
		return max(commonPrefix(strings.ToLower(p.Path), key), commonPrefix(p.Address[1:], key))
	}
	namesakes := 0
	for _, other := range index.byName[name] {
		if other.placement.Locale == from.placement.Locale && (other.placement.Version == from.placement.Version || !other.IsVersioned() || !from.IsVersioned()) {
			if namesakes++; page == nil || shared(other) > shared(page) {
				page = other
			}
		}
	}
	if page != nil {
		return j.table.current(page), namesakes == 1
	}
	return j.nearest.get(key, func() *Page {
		if near := text.Nearest(name, maps.Keys(index.byFolder[dir]), 1); len(near) > 0 {
			return j.table.current(index.byFolder[dir][near[0]])
		}
		return nil
	}), false
}

// spellings returns ways to name a page that are in the style of another link.
func (j *Judge) spellings(s surroundings, from, like string, page *Page) []string {
	t, address, file := j.table, text.UnescapePath(page.Address), page.Path
	if !markdown.IsFileName(like) {
		ending := like[len(site.TrimHTMLExtension(trimFinalSlash(like))):]
		if file = site.TrimPageExtension(file) + ending; ending == "/" {
			folder, _ := site.SplitEnding(page.Path) // an index is named by its folder
			file = cmp.Or(folder, ".") + ending
		}
		if ending == "/" || !strings.HasSuffix(address, "/") || ending == "" && address != "/" {
			address = site.TrimHTMLExtension(trimFinalSlash(address)) + ending
		}
	}
	if j.isKeptRooted(like) {
		if from != s.page.Path {
			return []string{address} // an included file has no folder of its own on the site
		}
	} else if like[0] == '/' {
		if t.site.BelowBase(like) == like {
			address = t.site.BelowBase(address)
		}
		if markdown.IsFileName(like) {
			return []string{"/" + source.Rel(file, t.site.Root), "/" + file}
		}
		return []string{address}
	}
	forms := []string{source.RelativeTo(path.Dir(from), file)}
	if !markdown.IsFileName(like) && !j.rules.Repository {
		forms = slices.Insert(forms, 0, source.RelativeTo(s.browse("."), address))
	}
	for i, form := range forms {
		if strings.HasPrefix(like, "./") && !strings.HasPrefix(form, "../") {
			forms[i] = "./" + form
		}
	}
	return forms
}

// filesNamed returns every file that a link may name, static ones too.
func (j *Judge) filesNamed(page *Page, from, name string) []string {
	files := j.filesFor(page, from, name)
	if address, inSite := j.addressFor(surroundings{j.tree, j.table, page}, name); inSite && !j.rules.Repository {
		files = append(files, j.staticFiles(address)...)
	}
	return files
}

// respelled returns a link's path in the letter case of the file that it names, or "".
func (j *Judge) respelled(page *Page, from, name string) string {
	if j.tree == nil {
		return ""
	}
	for _, file := range j.filesNamed(page, from, name) {
		actual := j.actualCase(file)
		if actual == "" || actual == file || markdown.IsFileName(actual) && j.unserved(actual).Outcome == Withheld || !j.rules.ShowsFolders && j.tree.IsDir(actual) {
			continue
		}
		parts, actualParts := strings.Split(trimFinalSlash(name), "/"), strings.Split(actual, "/")
		for i := 1; i <= min(len(parts), len(actualParts)); i++ {
			if part := &parts[len(parts)-i]; strings.EqualFold(*part, actualParts[len(actualParts)-i]) {
				*part = actualParts[len(actualParts)-i]
			}
		}
		if respelled := strings.Join(parts, "/") + name[len(trimFinalSlash(name)):]; respelled != name {
			return respelled
		}
	}
	return ""
}

// actualCase returns a file's path as the tree spells it, or "".
func (j *Judge) actualCase(file string) string {
	if dir := path.Dir(file); dir == file || j.tree.Has(file) {
		return file
	} else if dir = j.actualCase(dir); dir != "" {
		return j.tree.Find(dir, path.Base(file))
	}
	return ""
}

// nearestFile names the file that is most like a missing one in its folder.
func (j *Judge) nearestFile(page *Page, from, name string) string {
	for _, file := range j.filesNamed(page, from, name) {
		if near := text.Nearest(path.Base(file), slices.Values(j.tree.Names(path.Dir(file))), 1); len(near) > 0 && site.IsMedia(near[0]) {
			dir, _ := path.Split(name)
			return text.EscapePath(dir + near[0])
		}
	}
	return ""
}
