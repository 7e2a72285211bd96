package site

import "path"

// sections builds a navigation by folder, in the order in which pages are added.
type sections map[string]*Node

func newSections() sections { return sections{".": {}} }

func (s sections) add(dir string, node *Node) {
	if s[dir] == nil {
		s[dir] = &Node{Label: titleFromName(path.Base(dir)), order: unordered}
		s.add(path.Dir(dir), s[dir])
	}
	s[dir].Children = append(s[dir].Children, node)
}
