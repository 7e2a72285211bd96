package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/mcpclient"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/reader"
)

// deepestRank is the most results that a search gives at once.
const deepestRank = 50

var goldenQueriesCheck = &check{
	name: "golden-queries", severity: Error,
	summary: "A golden query of `docent.yaml` does not find its page or section within its rank.",
	hint:    "use the query's words in the page's title, headings or text",
	applies: func(s *subject) bool { return len(goldenQueries(s.snap)) > 0 },
	run: func(p *pass) error {
		var current, tagged []goldenQuery
		for _, q := range goldenQueries(p.snap) {
			if q.Version == "" || slices.ContainsFunc(p.snap.Editions, func(e *snapshot.Edition) bool { return e.Version.Name == q.Version }) {
				current = append(current, q)
			} else {
				tagged = append(tagged, q)
			}
		}
		if p.state != nil {
			// No change alters a tag, so only the other queries can newly fail.
			if len(p.snap.Config.Tags) == 0 {
				current = append(current, tagged...)
			}
			return askAll(p, p.state.Searchable(), current)
		}
		if err := askAll(p, p.snap, current); err != nil || len(tagged) == 0 {
			return err
		}
		all, err := p.withTags()
		if err != nil {
			return err
		}
		return askAll(p, all, tagged)
	},
}

// connectForQueries ignores which tools are on, as the ranking is the same in all.
// It leaves out the look-ups, since it takes a reading of every page to offer them.
func connectForQueries(ctx context.Context, snap *snapshot.Snapshot) (*mcp.ClientSession, error) {
	searchable := *snap
	searchable.Tools = config.Tools{"get_symbol": false, "get_diagnostic": false}
	return inProcess(reader.Over(&searchable)).Connect(ctx, identity, "")
}

func askAll(p *pass, snap *snapshot.Snapshot, queries []goldenQuery) error {
	session, err := connectForQueries(p.ctx, snap)
	if err != nil {
		return err
	}
	defer session.Close()
	for _, q := range queries {
		err := q.ask(p, session, q.pins(snap))
		if failure, ok := errors.AsType[*mcpserver.Failure](err); ok {
			q.reportRefusal(p, failure)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// A goldenQuery is one of the configuration's, with where it stands.
type goldenQuery struct {
	config.GoldenQuery
	path string
	line int
}

func goldenQueries(snap *snapshot.Snapshot) (all []goldenQuery) {
	add := func(c config.Config, path, project string) {
		for i, q := range c.GoldenQueries {
			q.Project, q.Within = cmp.Or(q.Project, project), cmp.Or(q.Within, config.DefaultRank)
			all = append(all, goldenQuery{q, path, c.Line(fmt.Sprintf("golden_queries[%d]", i))})
		}
	}
	add(snap.Config, snap.ConfigPath, "")
	for _, project := range snap.Projects {
		if project.Site.ConfigPath != snap.ConfigPath {
			add(project.Site.Config, project.Site.ConfigPath, project.Name)
		}
	}
	return all
}

// pins leaves out a project or locale that is the only one, as the tools then take none.
func (q goldenQuery) pins(snap *snapshot.Snapshot) pins {
	chosen := pins{q.Project, q.Version, q.Locale}
	if len(snap.Projects) == 1 && strings.EqualFold(q.Project, snap.Projects[0].Name) {
		chosen.Project = ""
	}
	if !slices.ContainsFunc(snap.Editions, func(e *snapshot.Edition) bool { return !strings.EqualFold(e.Locale.Name, q.Locale) }) {
		chosen.Locale = ""
	}
	// Otherwise the search is where the expected page is, if that is not the default.
	editions := slices.DeleteFunc(slices.Clone(snap.Editions), func(e *snapshot.Edition) bool {
		return q.Project != "" && !strings.EqualFold(e.Project.Name, q.Project) || q.Version != "" && e.Version.Name != q.Version
	})
	if matches := snapshot.Find(editions, q.Expect); len(matches) > 0 {
		e := matches[0].Edition
		if snap.RequireVersion || e.Version != e.Project.Editions[0].Version {
			chosen.Version = cmp.Or(q.Version, e.Version.Name)
		}
		if e.Locale.Name != e.Project.Editions[0].Locale.Name {
			chosen.Locale = cmp.Or(q.Locale, e.Locale.Name)
		}
	} else if snap.RequireVersion && len(editions) > 0 {
		chosen.Version = editions[0].Version.Name
	}
	return chosen
}

func (q goldenQuery) ask(p *pass, session *mcp.ClientSession, chosen pins) error {
	var expected readReply
	if err := mcpclient.Call(p.ctx, session, "read_page", toolArguments{pins: chosen, URL: q.Expect, MaxCharacters: 1}, &expected); err != nil {
		return err
	} else if expected.Path == "" {
		return mcpserver.Invalid("Expect a page of these docs.", "%q redirects out of the docs.", q.Expect)
	}
	tool, wanted := "search_docs", searchHit{Path: expected.Path}
	if expected.Section != "" && strings.Contains(q.Expect, "#") {
		tool, wanted.ID = "search_sections", expected.Section
	}
	var found searchReply
	if err := mcpclient.Call(p.ctx, session, tool, toolArguments{pins: chosen, Query: q.Query, Limit: deepestRank}, &found); err != nil {
		return err
	}
	rank := slices.Index(found.Results, wanted) + 1
	if rank > 0 && rank <= q.Within {
		return nil
	}
	standing := "nothing matches"
	if len(found.Results) > 0 {
		standing = fmt.Sprintf("it ranks %d", rank)
		if rank == 0 {
			standing = fmt.Sprintf("it is not in the first %d", deepestRank)
		}
		standing += fmt.Sprintf(", and %s ranks first", cmp.Or(found.Results[0].ID, found.Results[0].Path))
	}
	p.report(Finding{
		Path: q.path, Line: q.line, Hint: standing + "; " + p.check.hint,
		Message: fmt.Sprintf("the query %q does not find %s within rank %d", q.Query, q.Expect, q.Within),
	})
	return nil
}

func (q goldenQuery) reportRefusal(p *pass, failure *mcpserver.Failure) {
	f := Finding{Path: q.path, Line: q.line, Message: fmt.Sprintf("the query %q cannot be asked: %s", q.Query, failure.Message), Hint: "correct the query's settings"}
	if failure.Code == mcpserver.NotFound {
		f.Message, f.Hint = fmt.Sprintf("the query %q expects %s, which is no page or section", q.Query, q.Expect), `correct its "expect"`
	}
	if len(failure.Candidates) > 0 {
		f.Hint = "did you mean " + strings.Join(failure.Candidates[:min(5, len(failure.Candidates))], " or ") + "?"
	}
	if failure.Code == "unknown_version" && len(p.snap.Config.Tags) > 0 && p.tree != nil {
		f.Severity, f.Hint = Warning, "if that version is a tag, fetch the tags"
	}
	p.report(f)
}
