package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/text"
)

// An outline is a navigation that is written as lists in YAML or JSON.
type outline struct {
	groups  []*outlineGroup
	entries []outlineEntry
}

// An outlineGroup is a list that takes pages.
type outlineGroup struct {
	labels []string
	scope  Scope
	list   *amend.Node
	// outer is the group whose list has this one, as item.
	outer *outlineGroup
	item  *amend.Node
	// emptied, if set, tidies up after its last item has gone.
	emptied func()
}

// An outlineEntry is one mention of a page.
type outlineEntry struct {
	// name is the page as the generator knows it, and value the string that says so.
	name  string
	value *amend.Node
	// item is its place in the list of group. A page that heads that group has none.
	item  *amend.Node
	group *outlineGroup
	// remove takes the entry out, and a group that it leaves empty.
	remove func()
}

func (o *outline) addGroup(group *outlineGroup) *outlineGroup {
	o.groups = append(o.groups, group)
	return group
}

func (o *outline) addItem(name string, value, item *amend.Node, group *outlineGroup) {
	o.entries = append(o.entries, outlineEntry{name, value, item, group, func() { group.remove(item) }})
}

func (g *outlineGroup) remove(item *amend.Node) {
	if item.Remove(); len(g.list.Items()) == 0 && g.emptied != nil {
		g.emptied()
	}
}

func (o *outline) find(name string) []outlineEntry {
	return slices.DeleteFunc(slices.Clone(o.entries), func(e outlineEntry) bool { return e.name != name })
}

// follow gives a page's entries the name that rename returns, or removes them.
func (o *outline) follow(name string, m Move, rename func(written string) string) {
	// From the end, so that a YAML alias goes before its anchor.
	for _, entry := range slices.Backward(o.find(name)) {
		if m.removed {
			entry.remove()
		} else if value := entry.value.Resolved(); value.Text() != rename(value.Text()) {
			value.Set(amend.Text(rename(value.Text())))
		}
	}
}

// An outlinePlace is a Place in an outline's terms.
type outlinePlace struct {
	Place
	name, after string
	scope       Scope
	// item makes the page's item, given the one it has. It returns nil to keep that.
	item func(old *outlineEntry) *amend.Node
}

func (o *outline) place(p outlinePlace) error {
	groups := slices.DeleteFunc(slices.Clone(o.groups), func(g *outlineGroup) bool { return !g.scope.overlaps(p.scope) })
	if p.Group != "" {
		var err error
		if groups, err = findGroups(p.Place, groups, func(g *outlineGroup) []string { return g.labels }); err != nil {
			return err
		}
	}
	within := func(entries []outlineEntry) []outlineEntry {
		return slices.DeleteFunc(entries, func(e outlineEntry) bool { return !slices.Contains(groups, e.group) })
	}
	own := o.find(p.name)
	var group *outlineGroup
	var index int
	switch stays := within(slices.Clone(own)); {
	case p.After != "":
		after := within(o.find(p.after))
		for _, head := range o.find(p.after) {
			// A page that opens a group stands for it in the one above.
			if (head.item == nil || head.item.Index() == 0) && slices.Contains(groups, head.group.outer) {
				after = append(after, outlineEntry{group: head.group.outer, item: head.group.item})
			}
		}
		if len(after) == 0 {
			return notInGroup(p.Place)
		}
		if group = after[0].group; after[0].item != nil {
			index = after[0].item.Index() + 1
		}
	case len(stays) > 0:
		if group, own = stays[0].group, stays; stays[0].item == nil {
			return nil
		}
		index = stays[0].item.Index()
	default:
		if group = o.nearest(groups, p); group == nil {
			return text.Problem{Path: p.File, Message: "its place is not clear; give the page that it comes after, or one of these groups: " + listGroups(groups, func(g *outlineGroup) []string { return g.labels })}
		}
		index = len(group.list.Items())
	}
	// Entries in other versions and languages stay.
	own = slices.DeleteFunc(own, func(e outlineEntry) bool { return !e.group.scope.overlaps(group.scope) })
	if len(own) == 0 {
		group.list.Insert(index, p.item(nil))
		return nil
	}
	old := own[max(slices.IndexFunc(own, func(e outlineEntry) bool { return e.group == group }), 0)]
	item := p.item(&old)
	if item == nil && old.group == group && old.item != nil && (index == old.item.Index() || index == old.item.Index()+1) {
		return nil
	} else if item == nil {
		item = old.item.Resolved()
	}
	group.list.Insert(index, item)
	old.remove()
	return nil
}

// nearest chooses the group that has most pages of the same folder. It returns nil if none stands out.
func (o *outline) nearest(groups []*outlineGroup, p outlinePlace) (best *outlineGroup) {
	if len(groups) == 1 {
		return groups[0]
	}
	neighbours := map[*outlineGroup]int{}
	for _, entry := range o.entries {
		if path.Dir(entry.name) == path.Dir(p.name) {
			neighbours[entry.group]++
		}
	}
	for _, group := range groups {
		if neighbours[group] > neighbours[best] {
			best = group
		}
	}
	if i := slices.IndexFunc(groups, func(g *outlineGroup) bool { return len(g.labels) == 0 }); best == nil && i >= 0 {
		return groups[i]
	}
	return best
}

func (s Scope) overlaps(other Scope) bool {
	return (s.Version == "" || other.Version == "" || s.Version == other.Version) && (s.Locale == "" || other.Locale == "" || s.Locale == other.Locale)
}

// withLabel returns the labels of a group within another. One without a label adds none.
func withLabel(labels []string, label string) []string {
	if label = text.OneLine(label); label == "" {
		return labels
	}
	return append(slices.Clone(labels), label)
}

// groupKey makes one of the ways to write a path of labels.
func groupKey(group string) string {
	return ">" + strings.ToLower(strings.Join(strings.Fields(group), ""))
}

// findGroups returns the groups that a place names: by all their labels or else by the last ones.
func findGroups[G any](p Place, groups []G, labels func(G) []string) ([]G, error) {
	for _, matches := range []func(key, wanted string) bool{func(key, wanted string) bool { return key == wanted }, strings.HasSuffix} {
		found := slices.DeleteFunc(slices.Clone(groups), func(g G) bool { return !matches(groupKey(strings.Join(labels(g), ">")), groupKey(p.Group)) })
		if len(found) == 0 {
			continue
		}
		if p.After == "" && slices.ContainsFunc(found, func(g G) bool { return !slices.Equal(labels(g), labels(found[0])) }) {
			return nil, text.Problem{Path: p.File, Message: fmt.Sprintf("several groups are named %q; give one of these: %s", p.Group, listGroups(found, labels))}
		}
		return found, nil
	}
	known := listGroups(groups, labels)
	if known == "" {
		return nil, text.Problem{Path: p.File, Message: "the navigation has no groups; leave the group out"}
	}
	return nil, text.Problem{Path: p.File, Message: fmt.Sprintf("the navigation has no group %q; give one of these: %s", text.Shorten(p.Group, 100), known)}
}

const maxListedGroups = 80

func listGroups[G any](groups []G, labels func(G) []string) string {
	var names []string
	seen := map[string]bool{"": true}
	for _, group := range groups {
		if name := strings.Join(labels(group), " > "); !seen[name] {
			seen[name], names = true, append(names, fmt.Sprintf("%q", name))
		}
	}
	if more := len(names) - maxListedGroups; more > 0 {
		names = append(names[:maxListedGroups], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

func notInGroup(p Place) error {
	where := "this page's navigation"
	if p.Group != "" {
		where = fmt.Sprintf("the group %q", p.Group)
	}
	return text.Problem{Path: p.File, Message: fmt.Sprintf("%s is not in %s; name a page that is, or give only a group", p.After, where)}
}
