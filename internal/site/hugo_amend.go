package site

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/text"
)

func (h *hugo) placeEntry(a *amender, p Place) error {
	return a.placeByOrder(p, ordering{order: []string{"weight"}, label: []string{"linkTitle"}, whole: true})
}

// moveEntries leaves the sections alone, since a page takes its weight with it. Menus name pages by path.
func (h *hugo) moveEntries(a *amender, m Move) {
	if m.FromAddress == "" || !m.changesRoute() {
		return
	}
	split := path.Join(h.home, "config", "_default")
	for _, file := range []string{h.site.GeneratorPath, hugoFile(a.tree, split, "menus"), hugoFile(a.tree, split, "menu")} {
		for _, found := range a.mentionsIn(file, listedWord, func(word string) bool {
			return len(word) > 1 && path.IsAbs(word) && h.site.leadsTo(word, m.FromAddress)
		}) {
			a.tellOf(found, m, text.EscapePath(m.ToAddress))
		}
	}
}

// aliasItems returns the values of a page's own "aliases".
func aliasItems(meta *amend.Node) []*amend.Node {
	if aliases := meta.Get("aliases"); aliases.Is(amend.String) {
		return []*amend.Node{aliases}
	}
	return meta.Get("aliases").Items()
}

// dropAlias removes one, and the key with the last.
func dropAlias(item *amend.Node) {
	if list := item.Parent(); list.Is(amend.List) && len(list.Items()) == 1 {
		item = list
	}
	item.Remove()
}

func (h *hugo) keepAddresses(a *amender, m Move) {
	from, to := h.byFile[m.From], h.locate(a.page(m.To))
	if from == nil || m.To == "" || to == nil || m.ToAddress == "" {
		a.redirectByHand(m, h.site.atHost(m))
		return
	}
	a.redirectInConfig(m, false)
	if !m.removed {
		h.freeAddress(a, m)
	}
	// Each is written from the root of the language, so that it means the same wherever its page is.
	root := path.Join("/", h.prefix(to))
	written := func(address string) (alias string, ok bool) {
		if alias, ok = strings.CutPrefix(address, strings.TrimSuffix(root, "/")+"/"); h.isUgly(to) && path.Ext(alias) == "" {
			alias = path.Join(alias, "index.html")
		}
		return "/" + alias, ok
	}
	meta, wanted, kept := a.frontMatter(m.To), []string{m.FromAddress}, []string{m.ToAddress}
	if m.removed {
		for _, alias := range from.Meta.Get("aliases").Strings() {
			wanted = append(wanted, h.aliasAddress(from, m.FromAddress, alias))
		}
	}
	for _, item := range aliasItems(meta) {
		address := h.aliasAddress(to, m.ToAddress, item.Text())
		if old := h.aliasAddress(from, m.FromAddress, item.Text()); !m.removed && old != address {
			if alias, ok := written(old); ok {
				item.Set(amend.Text(alias))
				address = old
			} else {
				wanted = append(wanted, old)
			}
		}
		kept = append(kept, address)
	}
	for _, address := range wanted {
		switch alias, ok := written(address); {
		case slices.Contains(kept, address):
		case ok:
			meta.Append(amend.Text(alias), "aliases")
		default: // an alias cannot leave its language
			other := m
			other.FromAddress = address
			a.redirectByHand(other, h.site.atHost(other))
		}
		kept = append(kept, address)
	}
	for _, item := range aliasItems(meta) {
		if !m.removed && h.aliasAddress(to, m.ToAddress, item.Text()) == m.ToAddress {
			dropAlias(item)
		}
	}
	if m.anchor != "" {
		a.tell("a Hugo alias leads to the top of its page; for the anchor, %s", h.site.atHost(m))
	}
}

// freeAddress takes the new address from the aliases of other pages.
func (h *hugo) freeAddress(a *amender, m Move) {
	for _, file := range slices.Sorted(maps.Keys(h.byFile)) {
		page := h.byFile[file]
		if file == m.From || !page.Meta.Get("aliases").Exists() || !a.tree.Has(file) {
			continue
		}
		address := h.address(page)
		if !slices.Contains(h.aliases(page, address), m.ToAddress) {
			continue
		}
		for _, item := range aliasItems(a.frontMatter(file)) {
			if h.aliasAddress(page, address, item.Text()) == m.ToAddress {
				dropAlias(item)
			}
		}
	}
}
