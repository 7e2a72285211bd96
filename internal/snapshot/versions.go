package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/text"
)

// assignKeys takes each version's segment out of its pages' addresses. That
// is its name or else, where a site spells it otherwise, the first folder that
// all its pages are in and no other version's.
func assignKeys(pages []*Page) {
	type use struct{ version, segment string }
	byVersion, inVersion, inAny := map[string][]*Page{}, map[use]int{}, map[string]int{}
	for _, page := range pages {
		if version := page.placement.Version; version != "" {
			byVersion[version] = append(byVersion[version], page)
			for _, segment := range slices.Compact(slices.Sorted(strings.SplitSeq(page.Address, "/"))) {
				inVersion[use{version, segment}]++
				inAny[segment]++
			}
		}
	}
	for version, own := range byVersion {
		name := text.EscapePath(version)
		if folders := strings.Split(path.Dir(own[len(own)-1].Address), "/"); inVersion[use{version, name}] == 0 && len(byVersion) > 1 {
			if i := slices.IndexFunc(folders, func(s string) bool { return inVersion[use{version, s}] == len(own) && inAny[s] == len(own) }); i >= 0 {
				name = folders[i]
			}
		}
		for _, page := range own {
			page.Key = trimFinalSlash(strings.Replace(page.Address+"/", "/"+name+"/", "/", 1))
		}
	}
}

// Neutral returns a stretch of a page with its links as they would be in any
// version. It has the same lines as the page.
func (e *Edition) Neutral(page *Page, start, end int32) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(page.Links, start, func(link markdown.Link, at int32) int { return cmp.Compare(link.Target.Start, at) })
	for _, link := range page.Links[first:] {
		if link.Target.End > end {
			break
		}
		if target := link.Target.In(page.Text); link.Target.Start >= start && !strings.Contains(target+link.Written, "\n") {
			out.WriteString(page.Text[start:link.Target.Start])
			out.WriteString(e.neutralTarget(page, target, link.Written))
			start = link.Target.End
		}
	}
	return out.String() + page.Text[start:end]
}

func (e *Edition) neutralTarget(page *Page, target, written string) string {
	address, suffix := splitTarget(strings.TrimPrefix(target, e.Site().Origin))
	switch linked := e.addresses.byAddress(address); {
	case linked == page:
		return suffix
	case linked != nil:
		return site.Route(linked.Key) + suffix
	case page.IsVersioned() && !strings.HasPrefix(written, "/"):
		return written // it starts from the folder of the page's version
	}
	return site.Route(page.withoutVersion(address)) + suffix
}

// withoutVersion takes out of an address what the page's own has for its version.
func (p *Page) withoutVersion(address string) string {
	own, key := trimFinalSlash(p.Address)+"/", trimFinalSlash(p.Key)+"/"
	folder := own[:strings.LastIndexByte(own[:commonPrefix(own, key)], '/')+1]
	if len(own) <= len(key) {
		return address
	}
	if rest, ok := strings.CutPrefix(trimFinalSlash(address)+"/", own[:len(folder)+len(own)-len(key)]); ok {
		return folder + rest
	}
	return address
}

// RedirectedKey returns the Key of the page to which the edition's redirects send a page of another version, else that page's own.
func (e *Edition) RedirectedKey(page *Page) string {
	if target, _, _ := e.addresses.follow(text.UnescapePath(page.Key)); target != nil {
		return target.Key
	}
	return page.Key
}

// UnderInAny is Under for several versions, with a prefix that may be spelled as in any of them. The test is false for nil.
func UnderInAny(editions []*Edition, prefix string, wholeNames bool) func(*Page) bool {
	folder := "/" + strings.Trim(text.EscapePath(text.UnescapePath(pathOf(prefix))), "/*")
	under := map[*Page]bool{}
	for _, e := range editions {
		for i, allowed := range e.Under(prefix, wholeNames) {
			if page := e.Pages[i]; allowed {
				under[page], folder = true, page.withoutVersion(folder)
			}
		}
	}
	return func(p *Page) bool {
		return p != nil && (under[p] || strings.HasPrefix(p.Key+"/", trimFinalSlash(folder)+"/"))
	}
}
