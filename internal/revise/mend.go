package revise

import (
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// A mending is a file's new content, or nil, and the links in it that stay astray.
type mending struct {
	edited []byte
	failed []failure
}

type failure struct {
	line     int
	target   string
	includes bool
}

// mendFile spells anew each target of a file that needs it, to suit all the pages that show the file.
func (r *revision) mendFile(standpoints []standpoint, content string) (m mending) {
	first := standpoints[0]
	original := content
	if _, amended := r.changes[first.file]; amended && first.file != r.file {
		data, _, _ := r.before.Tree.Read(first.file) // it was read for its state
		original = string(data)
	}
	var out []byte
	at := 0
	for _, spot := range markdown.Spots(r.moved(first.file), content, r.before.judges[first.project].Site().Dialect) {
		if original != content && len(markdown.Occurrences(original, content[spot.Start:spot.End])) == 0 {
			continue // the navigation has followed already
		}
		w := writtenAt(content, spot)
		mend := r.mendLink
		if w.isInclude() {
			mend = r.mendInclude
		}
		if mended, ok := mend(standpoints, w); !ok {
			m.failed = append(m.failed, failure{text.LineAt(content, spot.Start), w.target(), w.isInclude()})
		} else if mended != w {
			out, at = append(append(out, content[at:spot.Start]...), mended.String()...), spot.Start+len(w.String())
		}
	}
	if out != nil {
		m.edited = slices.Concat(out, []byte(content[at:]))
	}
	return m
}

// mendLink returns a link as it must be written now, or false if no spelling leads to its goal.
func (r *revision) mendLink(standpoints []standpoint, w written) (written, bool) {
	var courses []course
	broken := false
	for _, from := range standpoints {
		c, ok := r.courseOf(from, w.target())
		// A value that may be no link counts only if it names something.
		if w.Kind == markdown.InSetting && c.was.Page == nil && (c.was.Destination.File == "" || !r.before.Tree.Has(c.was.Destination.File)) {
			continue
		}
		if w.Kind == markdown.InRef || w.Kind != markdown.InAttribute && c.was.Page == nil && c.was.ByFile {
			c.was.ByAddress = false // the generator reads it, and not the browser
		}
		if ok {
			courses = append(courses, c)
		}
		broken = broken || c.was.Outcome == snapshot.Missing && from.file == r.file && r.to != r.file && w.isRelative()
	}
	if len(courses) == 0 {
		return w, !broken
	}
	suits := func(spelt written, way func(course, snapshot.Bearing) bool) bool {
		return !slices.ContainsFunc(courses, func(c course) bool {
			now, arrives := r.follow(c, spelt.target())
			return !arrives || !way(c, now)
		})
	}
	c := courses[0]
	if _, own, _ := strings.Cut(w.target(), "#"); c.anchor != c.was.Anchor && text.UnescapePath(own) == c.was.Anchor {
		w = w.withAnchor(c.anchor)
	}
	if !c.isReaddressed() && suits(w, course.keepsWay) {
		return w, true
	}
	names := respellings(r.after.judges[c.project].Site(), r.after.judges[c.from.project].Standpoint(r.moved(c.from.page)), r.moved(c.from.file), c.from.file, w.path(), c.was, c.goal)
	for _, way := range []func(course, snapshot.Bearing) bool{course.keepsWay, func(_ course, now snapshot.Bearing) bool {
		return now.ByAddress && w.Kind != markdown.InRef || now.ByFile && !c.was.ByAddress
	}} {
		for _, name := range names {
			if spelt := w.withPath(name); suits(spelt, way) {
				return spelt, true
			}
		}
	}
	return w, false
}

// mendInclude is mendLink for an include or an import.
func (r *revision) mendInclude(standpoints []standpoint, w written) (written, bool) {
	from := standpoints[0]
	was := r.before.included(from.project, from.file, w)
	if was == "" {
		return w, true
	}
	if r.deletes && was == r.file {
		return w, false
	}
	if region := strings.TrimPrefix(w.suffix, "#"); region != "" && w.Kind == markdown.InInclude {
		w = w.withAnchor(r.newAnchor(from.project, was, region))
	}
	file, goal := r.moved(from.file), r.moved(was)
	if r.after.included(from.project, file, w) == goal {
		return w, true
	}
	for _, name := range fileRespellings(file, w.path(), was, goal) {
		if spelt := w.withPath(name); spelt.path() == name && r.after.included(from.project, file, spelt) == goal {
			return spelt, true
		}
	}
	return w, false
}

// included returns the file that an include in a file means, or "". One
// that starts with a dot means a file even if a build has yet to make it.
func (v view) included(project int, from string, w written) string {
	name := w.path()
	dotted := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	if w.Kind == markdown.InImport && dotted {
		return path.Join(path.Dir(from), name)
	}
	syntax := w.Syntax
	if w.Kind == markdown.InImport {
		syntax = markdown.MDX
	}
	files := v.judges[project].Site().IncludePaths(markdown.Include{Syntax: syntax, From: from, Target: name})
	if i := slices.IndexFunc(files, func(file string) bool { return v.Tree.Has(file) && !v.Tree.IsDir(file) }); i >= 0 && (w.Kind == markdown.InInclude || markdown.IsFileName(name) && strings.Contains(name, "/")) {
		return files[i]
	}
	if dotted && len(files) > 0 && snapshot.IsBuilt(v.Tree, files[0]) {
		return files[0]
	}
	return ""
}
