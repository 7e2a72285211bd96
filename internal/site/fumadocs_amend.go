package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/source"
)

var metaFile = regexp.MustCompile(`^meta(?:\.[\w-]+)?\.(?:json|ya?ml)$`)

func (g *fumadocs) amends(tree *source.Tree, file string) bool {
	return g.scripted.amends(tree, file) || source.Within(file, g.root()) && metaFile.MatchString(path.Base(file))
}

// pageLists returns the "pages" of a folder, in each locale.
func (g *fumadocs) pageLists(a *amender, dir string) (lists []*amend.Node) {
	for _, name := range a.tree.Names(dir) {
		if !metaFile.MatchString(name) {
			continue
		}
		if list := a.settings(path.Join(dir, name)).Get("pages"); list.Is(amend.List) {
			lists = append(lists, list)
		}
	}
	return lists
}

// entryPath returns the path by which lists name a page: its file less locale and extension.
func (g *fumadocs) entryPath(file string) string {
	name, _ := g.split(file)
	return path.Join(path.Dir(file), path.Base(name))
}

// entryOf splits an item of a list into its sign, "!" or "...", and the path that it names.
func entryOf(item *amend.Node) (sign, name string) {
	for _, prefix := range []string{"!", "..."} {
		if strings.HasPrefix(item.Text(), prefix) {
			sign = prefix
		}
	}
	return sign, path.Join(path.Dir(item.File()), item.Text()[len(sign):])
}

func isRest(item *amend.Node) bool      { return item.Text() == "..." || item.Text() == "z...a" }
func isSeparator(item *amend.Node) bool { return fumadocsSeparator.MatchString(item.Text()) }

func indexOfEntry(list *amend.Node, name string) int {
	return slices.IndexFunc(list.Items(), func(item *amend.Node) bool { _, own := entryOf(item); return own == name && !isRest(item) })
}

// entryText keeps a name from being read as a sign, a separator or a link.
func entryText(dir, name string) *amend.Node {
	rel := source.RelativeTo(dir, name)
	if strings.ContainsAny(rel[:1], "!.-[") && !strings.HasPrefix(rel, "../") || rel == "z...a" {
		rel = "./" + rel
	}
	return amend.Text(rel)
}

// dropEntry removes an item, and a separator that it leaves with nothing below it.
func dropEntry(item *amend.Node) {
	items, i := item.Parent().Items(), item.Index()
	if item.Remove(); i > 0 && isSeparator(items[i-1]) && (i+1 == len(items) || isSeparator(items[i+1])) {
		items[i-1].Remove()
	}
}

func (g *fumadocs) moveEntries(a *amender, m Move) {
	if _, locale := g.split(m.From); locale != g.defaultLocale && !g.localeFolders { // the entry is its original's
		return
	}
	from, to := g.entryPath(m.From), g.entryPath(m.To)
	isEmpty := func(dir string) bool {
		pages, _ := a.tree.Files(dir, markdown.IsFileName) // a folder that has gone has none
		return len(pages) == 0
	}
	wasListed := true
	for dir := range source.Upward(path.Dir(m.From)) {
		if !source.Within(dir, g.root()) {
			break
		}
		for _, list := range g.pageLists(a, dir) {
			if dir == path.Dir(m.From) && indexOfEntry(list, from) < 0 && path.Base(from) != "index" {
				wasListed = slices.ContainsFunc(list.Items(), isRest)
			}
			for _, item := range list.Items() {
				switch sign, name := entryOf(item); {
				case isRest(item), name == from && !m.removed && (from == to || from == path.Dir(to) && path.Base(to) == "index"):
				case name == from && !m.removed && (path.Dir(to) == dir || path.Dir(from) != dir && source.Within(to, dir)):
					item.Set(amend.Text(sign + entryText(dir, to).Text()))
				case name == from, source.Within(from, name) && name != dir && name != to && isEmpty(name):
					wasListed = wasListed && sign != "!"
					dropEntry(item)
				}
			}
		}
	}
	if !m.removed && wasListed && path.Dir(from) != path.Dir(to) {
		g.show(a, to)
	}
	g.followLinks(a, m)
}

// show adds a page, and the folders above it, to each list that would leave them out.
func (g *fumadocs) show(a *amender, page string) {
	for name := page; name != g.root() && source.Within(name, g.root()); name = path.Dir(name) {
		if path.Base(name) == "index" && path.Dir(name) != g.root() {
			continue
		}
		for _, list := range g.pageLists(a, path.Dir(name)) {
			if indexOfEntry(list, page) >= 0 {
				return
			}
			if indexOfEntry(list, name) < 0 && !slices.ContainsFunc(list.Items(), isRest) && (name == page || g.isNewFolder(a, name, page)) {
				list.Insert(len(list.Items()), entryText(path.Dir(name), name))
			}
		}
	}
}

// isNewFolder reports whether a folder has just one page. One that has others was left out on purpose.
func (g *fumadocs) isNewFolder(a *amender, dir, page string) bool {
	others, _ := a.tree.Files(dir, func(file string) bool { return markdown.IsFileName(file) && g.entryPath(file) != page }) // it holds the page
	return len(others) == 0
}

// followLinks keeps the entries of the form "[Text](/address)".
func (g *fumadocs) followLinks(a *amender, m Move) {
	files, _ := a.tree.Files(g.root(), func(file string) bool { return g.amends(a.tree, file) && mentions(a.tree, file, "](") }) // the site was read from it
	for _, file := range files {
		for _, item := range a.settings(file).Get("pages").Items() {
			switch link := fumadocsLink.FindStringSubmatch(item.Text()); {
			case link == nil || !m.changesRoute() || !g.site.leadsTo(link[2], m.FromAddress):
			case m.ToAddress == "":
				dropEntry(item)
			default:
				item.Set(amend.Text(strings.TrimSuffix(item.Text(), link[2]+")") + g.site.target(m, link[2]) + m.anchor + ")"))
			}
		}
	}
}

// placeEntry lists a page in its folder's meta.json, where a separator starts a group.
func (g *fumadocs) placeEntry(a *amender, p Place) error {
	v, err := a.standingOf(a.tree, p.File)
	if err != nil {
		return err
	}
	if err := a.label(v, p, nil); err != nil {
		return err
	}
	// An index page stands for its folder, unless the folder lists it as one of its pages.
	entryFor := func(file string) string {
		name := g.entryPath(file)
		if node := v.nodes[file]; path.Base(name) == "index" && node != nil && node.name != "index" {
			return path.Dir(name)
		}
		return name
	}
	name, after := entryFor(p.File), entryFor(p.After)
	dir := path.Dir(name)
	separator, err := g.section(a, v, p, dir)
	switch {
	case err != nil:
		return err
	case p.After != "" && path.Dir(after) != dir && after != dir:
		return errOtherFolder(p)
	case p.After != "" && v.nodes[p.After] == nil:
		return notInGroup(p)
	case p.After == "" && v.nodes[p.File] != nil && (separator == nil || separator == v.holders[p.File].node):
		return nil
	}
	_, locale := g.split(p.File)
	meta := a.settings(cmp.Or(a.tree.Find(dir, "meta."+locale+".json", "meta.json", "meta.yml", "meta.yaml"), path.Join(dir, "meta.json")))
	if meta.Get("pages") == nil {
		meta.Put(amend.ListOf(amend.Text("...")), "pages")
	}
	list := meta.Get("pages")
	var old *amend.Node
	if i := indexOfEntry(list, name); i >= 0 {
		old = list.Items()[i]
	}
	at := len(list.Items())
	switch {
	case after == dir:
		at = 0
	case p.After != "":
		g.spellOut(v, list, p.After, name)
		at = indexOfEntry(list, after) + 1
	case separator != nil:
		at = 1 + slices.IndexFunc(list.Items(), func(item *amend.Node) bool {
			match := fumadocsSeparator.FindStringSubmatch(item.Text())
			return match != nil && strings.TrimSpace(match[1]) == separator.Label
		})
		for items := list.Items(); at < len(items) && !isSeparator(items[at]); {
			at++
		}
	}
	if old == nil || old.Index() != at || strings.HasPrefix(old.Text(), "!") {
		if list.Insert(at, entryText(dir, name)); old != nil {
			dropEntry(old)
		}
	}
	g.show(a, name)
	return nil
}

// section returns the separator that a place's group is, or nil if that is the folder itself.
func (g *fumadocs) section(a *amender, v *standing, p Place, dir string) (*Node, error) {
	if p.Group == "" {
		return nil, nil
	}
	groups, err := findGroups(p, v.groups, a.labels)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		if g.folderShown(group) != dir {
			continue
		}
		if holder := v.holders[p.After]; p.After != "" && holder != group && group.node.File != p.After {
			return nil, notInGroup(p)
		}
		if group.node.name == "" {
			return group.node, nil
		}
		return nil, nil
	}
	return nil, errOtherFolder(p)
}

// folderShown returns the folder that a group shows, or is a part of.
func (g *fumadocs) folderShown(group *shownGroup) string {
	if group.node != nil {
		return path.Join(g.folderShown(group.outer), group.node.name)
	}
	if g.localeFolders {
		return path.Join(g.root(), group.locale)
	}
	return g.root()
}

// spellOut names the entries that "..." stands for, up to a page, so that another can follow it.
func (g *fumadocs) spellOut(v *standing, list *amend.Node, page, except string) {
	group, dir := v.holders[page], path.Dir(except)
	nodes := group.children[:slices.Index(group.children, v.nodes[page])+1]
	if indexOfEntry(list, path.Join(dir, v.nodes[page].name)) >= 0 {
		return
	}
	for _, node := range nodes {
		name := path.Join(dir, node.name)
		if rest := slices.IndexFunc(list.Items(), isRest); rest >= 0 && node.name != "" && name != except && indexOfEntry(list, name) < 0 {
			list.Insert(rest, entryText(dir, name))
		}
	}
}
