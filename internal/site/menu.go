package site

// A Menu is the navigation as the site's configuration spells it out.
type Menu struct {
	Entries []MenuEntry
	// Whole is set if it is written by hand and all of it could be read.
	Whole bool
}

// A MenuEntry names a page by its File or its Address. It has neither if the
// generator knows that there is none.
type MenuEntry struct {
	Written string
	// In is the file that has it, if that is known.
	In string
	// File is from the project's root, and Address below Base.
	File, Address string
}

// Menu returns the entries that the site's authors wrote. It is called after Place.
func (s *Site) Menu() Menu { return s.generator.writtenMenu() }

func (defaults) writtenMenu() Menu { return Menu{} }
