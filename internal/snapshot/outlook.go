package snapshot

// An Outlook says what the docs are likely to have, before any page is read.
type Outlook struct {
	// There is more than one of these:
	Projects, Locales bool
	Examples          bool
}

// Outlook is what the first plans let one expect.
func (l *Live) Outlook() Outlook { return l.outlook }

// outlookOf must be called before the feeds start.
func outlookOf(feeds []feed) Outlook {
	f, planned := feeds[0].(*sourceFeed)
	if !planned || len(feeds) > 1 {
		return Outlook{Projects: true, Locales: true, Examples: true}
	}
	projects := f.first.plans[0].projects
	o := Outlook{Projects: len(projects) > 1}
	for _, p := range projects {
		o.Locales = o.Locales || len(p.site.Locales) > 1 || len(p.site.Config.Locales) > 1
		o.Examples = o.Examples || len(p.site.Config.Examples) > 0
	}
	return o
}
