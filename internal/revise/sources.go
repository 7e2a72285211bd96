package revise

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/parallel"
	"github.com/docent-mcp/docent/internal/site"
	"github.com/docent-mcp/docent/internal/source"
)

// mendSources rewrites the files whose links are astray, and those that may
// name the page where the parser sees no link: in a draft, an import, a URL.
func (r *revision) mendSources(astray map[pageKey][]string) (edits []source.Change) {
	wanted := map[string]bool{r.file: true}
	for _, files := range astray {
		for _, file := range files {
			wanted[file] = true
		}
	}
	standpoints, names := r.standpoints(), r.names()
	files := slices.Sorted(maps.Keys(standpoints))
	mended := make([]mending, len(files))
	parallel.Each(len(files), func(i int) {
		file := files[i]
		// Within its folder, an index is reached by dots alone.
		below := site.IsIndex(stemOf(r.file)) && r.to != r.file && source.Within(file, path.Dir(r.file))
		concerns := func(content string) bool {
			return wanted[file] || below && strings.Contains(content, "./") || slices.ContainsFunc(names, func(name string) bool { return mentions(content, name) })
		}
		if page := r.before.PageOf(file); page != nil && page.IsVerbatim() && !concerns(page.Text) {
			return // that spares most of the reading
		}
		data, input, err := r.after.Tree.Read(r.moved(file))
		if content := string(data); err == nil && input.Target() == r.moved(file) && concerns(content) {
			mended[i] = r.mendFile(standpoints[file], content)
		}
	})
	for i, m := range mended {
		file := r.moved(files[i])
		if m.edited != nil {
			edits = append(edits, source.Change{Path: file, Data: m.edited})
		}
		for _, link := range m.failed {
			r.fail(file, link.line, link.target)
			r.included = r.included || link.includes && r.deletes
		}
	}
	return edits
}

// standpoints returns, for each file that may be edited, the pages that show it.
func (r *revision) standpoints() map[string][]standpoint {
	all := map[string][]standpoint{}
	for project, j := range r.before.judges {
		for _, page := range j.Pages() {
			for _, file := range append(page.Included(), page.Path) {
				if markdown.IsFileName(file) && j.Site().Holds(file) && (!r.deletes || page.Path != r.file) {
					all[file] = append(all[file], standpoint{project, page.Path, file})
				}
			}
		}
	}
	for project, j := range r.before.judges {
		for _, file := range j.Sources() {
			if all[file] == nil {
				all[file] = []standpoint{{project, file, file}}
			}
		}
	}
	if all[r.file] == nil {
		all[r.file] = []standpoint{{r.project, r.file, r.file}}
	}
	return all
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// names returns words of which each link that needs mending has one.
func (r *revision) names() (names []string) {
	for _, ids := range r.renamed {
		names = slices.AppendSeq(names, maps.Keys(ids))
	}
	if r.to != r.file {
		for _, name := range []string{r.file, r.before.judges[r.project].Standpoint(r.file).Place().Address} {
			if names = append(names, stemOf(strings.TrimSuffix(name, "/"))); site.IsIndex(stemOf(name)) {
				names = append(names, path.Base(path.Dir(name)))
			}
		}
	}
	for _, name := range names {
		names = append(names, url.PathEscape(name), strings.ReplaceAll(name, " ", "%20"), strings.ReplaceAll(name, "_", `\_`))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" || name == "." })
}

// mentions reports whether a text has a name where it may be part of a target, and not just a word.
func mentions(content, name string) bool {
	for at := 0; ; at++ {
		n := strings.Index(content[at:], name)
		if n < 0 {
			return false
		}
		at += n
		before, after := content[:at], content[at+len(name):]
		opens := at > 0 && strings.IndexByte(`/("'<>#=`, content[at-1]) >= 0 || strings.HasSuffix(before, ": ") || strings.HasSuffix(before, "ref ")
		if strings.HasPrefix(after, ".md") || opens && (len(after) == 0 || strings.IndexByte("/.)\"'<>#?{ \t\r\n,;:", after[0]) >= 0) {
			return true
		}
	}
}
