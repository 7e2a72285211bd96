package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/script"
	"github.com/docent-mcp/docent/internal/source"
)

// hostFile returns the _redirects file that the site was read with, or "".
func (g scripted) hostFile() string {
	if i := slices.IndexFunc(g.site.settingFiles, func(file string) bool { return strings.EqualFold(path.Base(file), "_redirects") }); i >= 0 {
		return g.site.settingFiles[i]
	}
	return ""
}

func (g scripted) amends(_ *source.Tree, file string) bool { return file != "" && file == g.hostFile() }

// redirectOrTell writes to the host's file if there is one, and otherwise gives the instruction.
func (g scripted) redirectOrTell(a *amender, m Move, instruction string) {
	if file := g.hostFile(); file != "" {
		a.redirectInConfig(m, false)
		a.redirectInFile(file, m)
	} else {
		a.redirectByHand(m, instruction)
	}
	if !m.changesRoute() {
		return
	}
	// Besides the ends of redirects, these are the links of menus and footers.
	for _, found := range a.scriptMentions(func(written string) bool { return g.isAddress(written, m.FromAddress) }) {
		if _, fragment, cut := strings.Cut(found.text, "#"); m.removed && m.ToAddress != "" && g.isRedirectEnd(found.text, func(r Redirect) string { return r.To }) {
			a.tellOf(found, Move{}, g.site.target(m, found.text)+m.anchor)
		} else if cut {
			a.tellOf(found, m, g.respell(found.text, m)+"#"+fragment)
		} else {
			a.tellOf(found, m, g.respell(found.text, m))
		}
	}
	for _, found := range a.scriptMentions(func(written string) bool {
		return !m.removed && g.isAddress(written, m.ToAddress) && g.isRedirectEnd(written, func(r Redirect) string { return r.From })
	}) {
		a.tell("%s: remove the redirect from %s, where the page now is", found.at, amend.Quote(found.text))
	}
}

// isAddress reports whether a string in a script plainly is an address. A lone slash may be anything.
func (g scripted) isAddress(written, address string) bool {
	return len(written) > 1 && path.IsAbs(written) && written != g.site.Base+"/" && g.site.leadsTo(written, address)
}

func (g scripted) isRedirectEnd(written string, end func(Redirect) string) bool {
	return slices.ContainsFunc(g.site.Redirects, func(r Redirect) bool { return end(r) == written })
}

// respell returns the new address without an ending that the old link left out.
func (g scripted) respell(written string, m Move) string {
	address := g.site.target(m, written)
	if name, _, _ := strings.Cut(written, "#"); path.Ext(name) == "" {
		return TrimHTMLExtension(address)
	}
	return address
}

// placeByHand says which entry goes where in a script's sidebar. names gives the strings that may stand for a page there.
func (a *amender) placeByHand(p Place, file, entry string, names func(file, address string) []string) {
	find := func(names ...string) string {
		found := a.scriptMentions(func(written string) bool { return slices.Contains(names, written) })
		if i := slices.IndexFunc(found, func(m mention) bool { return strings.HasPrefix(m.at, file+":") }); i >= 0 {
			return found[i].at
		} else if len(found) > 0 {
			return found[len(found)-1].at
		}
		return ""
	}
	at, where := "", " at the end of the sidebar"
	if p.After != "" {
		at, where = find(names(p.After, p.AfterAddress)...), " after the entry for "+p.After
	} else if p.Group != "" {
		labels := strings.Split(p.Group, ">")
		at, where = find(strings.TrimSpace(labels[len(labels)-1])), " at the end of the group "+amend.Quote(p.Group)
	}
	switch old := find(names(p.File, p.Address)...); {
	case old == "":
		a.tell("%s: add %s%s", cmp.Or(at, file), entry, where)
	case p.After != "" || p.Group != "":
		a.tell("%s: add %s%s, and remove the page's entry at %s", cmp.Or(at, file), entry, where, old)
	case p.Label != "":
		a.tell("%s: change the entry to %s", old, entry)
	}
}

// placeInScript orders a page that stays within a generated part of a sidebar, and otherwise calls byHand.
func (a *amender) placeInScript(p Place, sidebar script.Value, o ordering, isWritten func(file, address string) bool, byHand func()) error {
	v, err := a.standingOf(a.tree, p.File)
	if err != nil {
		return err
	}
	if sidebar.Kind == script.Missing {
		return a.reorder(v, p, o)
	}
	leaves, err := a.leaves(v, p)
	if err != nil && isWhole(sidebar) {
		return err
	}
	// Code may add the group or the page that was not found.
	if leaves = leaves || err != nil; leaves || sidebar.Kind == script.Unknown || isWritten(p.File, p.Address) || p.After != "" && isWritten(p.After, p.AfterAddress) {
		byHand()
		return nil
	}
	return a.reorder(v, p, o)
}

// namesInMenu returns the strings by which the written navigation names an address.
func (s *Site) namesInMenu(_, address string) (names []string) {
	for _, entry := range s.Menu().Entries {
		if s.leadsTo(entry.Address, address) {
			names = append(names, entry.Written)
		}
	}
	return names
}
