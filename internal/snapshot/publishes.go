package snapshot

import "slices"

// Publishes reports whether some page includes a file, or a part of it.
func (s *Snapshot) Publishes(name string) bool {
	for _, project := range s.Projects {
		for _, page := range project.table().pages {
			if slices.ContainsFunc(page.content.includes, func(in include) bool {
				return !in.withheld && in.Target() != "" && (in.Path == name || in.Target() == name)
			}) {
				return true
			}
		}
	}
	return false
}
