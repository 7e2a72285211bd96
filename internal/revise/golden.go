package revise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/markdown"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/source"
)

// mendGoldenQueries keeps what each query of a docent.yaml expects.
func (r *revision) mendGoldenQueries() (edits []source.Change) {
	edits = r.mendQueriesOf(r.after.ConfigPath, r.after.Config, "")
	for _, project := range r.after.Projects {
		if s := project.Site; s.ConfigPath != r.after.ConfigPath {
			edits = append(edits, r.mendQueriesOf(s.ConfigPath, s.Config, project.Name)...)
		}
	}
	return edits
}

func (r *revision) mendQueriesOf(file string, c config.Config, project string) []source.Change {
	if len(c.GoldenQueries) == 0 {
		return nil
	}
	data, _, _ := r.after.Tree.Read(file) // if it cannot be, no query is found in it
	lines := strings.SplitAfter(string(data), "\n")
	for i, q := range c.GoldenQueries {
		q.Project = cmp.Or(q.Project, project)
		expect, ok := r.mendExpectation(q)
		if ok && expect == q.Expect {
			continue
		}
		line := c.Line(fmt.Sprintf("golden_queries[%d].expect", i))
		if ok = ok && line >= 1 && line <= len(lines); ok {
			lines[line-1], ok = replaceExpectation(lines[line-1], q.Expect, expect)
		}
		if !ok {
			r.fail(file, line, q.Expect)
		}
	}
	if content := strings.Join(lines, ""); content != string(data) {
		return []source.Change{{Path: file, Data: []byte(content)}}
	}
	return nil
}

// replaceExpectation leaves the same words alone in a query on the same line.
func replaceExpectation(line, old, expect string) (string, bool) {
	for _, at := range markdown.Occurrences(line, old) {
		if key := strings.TrimRight(line[:at], `"' 	:`); strings.HasSuffix(key, "expect") {
			return line[:at] + expect + line[at+len(old):], true
		}
	}
	return line, false
}

// mendExpectation returns what a query must expect now, or false if there is no such name.
func (r *revision) mendExpectation(q config.GoldenQuery) (string, bool) {
	was := r.before.expected(q, q.Expect)
	if was.Page == nil {
		return q.Expect, true
	}
	project := slices.Index(r.before.Projects, was.Edition.Project)
	c := r.aim(course{project: project, was: snapshot.Bearing{Destination: snapshot.Destination{Page: was.Page, Anchor: was.Anchor}, Place: was.Page.Place()}})
	w := writtenAt(q.Expect, markdown.Spot{End: len(q.Expect), Kind: markdown.InSetting})
	// Unlike a link, it may name a section by its heading's words.
	if i, ok := was.Page.FindSection(was.Anchor); ok && was.Anchor != "" && len(r.renamed[was.Page.Path]) > 0 {
		if id := r.newAnchor(project, was.Page.Path, was.Page.Sections[i].Anchor); id != was.Page.Sections[i].Anchor {
			c.anchor = id
		}
	}
	if c.anchor != was.Anchor {
		w = w.withAnchor(c.anchor)
	}
	spellings := []written{w}
	for _, name := range renamings(w.path(), was.Page.Place(), c.goal) {
		spellings = append(spellings, w.withPath(name))
	}
	for _, spelt := range spellings {
		if now := r.after.expected(q, spelt.String()); now.Page != nil && now.Page.Path == c.goal.File && (!now.Redirected || was.Redirected) {
			return spelt.String(), true
		}
	}
	return "", false
}

// expected returns what a name means in the editions that a query asks.
func (v view) expected(q config.GoldenQuery, name string) snapshot.Match {
	differs := func(asked, own string) bool { return asked != "" && !strings.EqualFold(asked, own) }
	editions := slices.DeleteFunc(slices.Clone(v.Editions), func(e *snapshot.Edition) bool {
		return differs(q.Project, e.Project.Name) || differs(q.Version, e.Version.Name) || differs(q.Locale, e.Locale.Name)
	})
	if matches := snapshot.Find(editions, name); len(matches) > 0 {
		return matches[0]
	}
	return snapshot.Match{}
}
