package site

import (
	"cmp"
	"slices"
)

type mintlifyAPI struct {
	APIEntry
	at mintlifyEntry
}

// noteAPI reads an "openapi" setting: a file, an object with its "source", or a list of those.
func (m *mintlifyMenu) noteAPI(value setting, whole bool, entry *mintlifyEntry) {
	items := value.Items()
	if value.Get("source").Exists() {
		items = []setting{value}
	}
	for _, item := range items {
		if entry.api = cmp.Or(item.Get("source").String(), item.String()); entry.api != "" && whole {
			m.apis = append(m.apis, mintlifyAPI{APIEntry{File: entry.api}, *entry})
		}
	}
	if len(items) > 1 {
		entry.api = ""
	}
}

// selectsOperations reports whether an item lists operations, so that the rest of its document gets no pages.
func selectsOperations(item setting) bool {
	if _, ok := ParseAPIEntry(item.String()); ok {
		return true
	}
	return slices.ContainsFunc(mintlifyLists, func(key string) bool { return slices.ContainsFunc(item.Get(key).Items(), selectsOperations) })
}

func (m *mintlify) apiEntries() (entries []APIEntry, needsLogin bool) {
	for _, api := range m.menu.apis {
		entry := api.APIEntry
		if entry.Scope = api.at.Scope; m.needsLogin && !api.at.public {
			entry.State = Excluded
		} else if !api.at.indexed && !m.indexAll {
			entry.State = Unlisted
		}
		entries = append(entries, entry)
	}
	return entries, m.needsLogin
}

func (m *mintlify) apiRoot() string { return m.site.addressedFrom(m.dir) }
