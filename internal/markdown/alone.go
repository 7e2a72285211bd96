package markdown

import (
	"io/fs"
	"slices"
)

// ParseAlone parses a file without its site: links stay as written, and includes add nothing.
func ParseAlone(name, source string, dialect Dialect) *Document {
	doc, _ := parseAlone(name, source, dialect)
	return doc
}

func parseAlone(name, source string, dialect Dialect) (*Document, []Include) {
	site := &emptyIncludes{}
	return Parse(Open(name, []byte(source)), dialect, site), site.asked
}

// Title returns the title that a file gives itself, or "".
func Title(f File, dialect Dialect) string { return Parse(f, dialect, noSite{}).Title }

// noSite is the surroundings of a file that has none.
type noSite struct{}

func (noSite) Resolve(target, _ string) string { return target }

func (noSite) DefaultTitle() string { return "" }

func (noSite) Variable(string) (string, bool) { return "", false }

func (noSite) Include(Include) (string, []byte, error) { return "", nil, fs.ErrNotExist }

// emptyIncludes gives an empty file for each include, and notes what was asked for.
type emptyIncludes struct {
	noSite
	asked []Include
}

func (s *emptyIncludes) Include(include Include) (string, []byte, error) {
	if !slices.Contains(s.asked, include) {
		s.asked = append(s.asked, include)
	}
	return "empty", nil, nil
}
