package author

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/amend"
	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/remedy"
	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
)

// A newQuery is a golden query to add to docent.yaml.
type newQuery struct {
	config.GoldenQuery
	// failure is nil if it passes on the branch.
	failure *doctor.Finding
}

type goldenReply struct {
	Query  string `json:"query"`
	Expect string `json:"expect"`
	// Added is false if the branch had it already. Otherwise Path is the file that got it.
	Added  bool   `json:"added"`
	Path   string `json:"path,omitempty"`
	Passes bool   `json:"passes"`
	// Hint says how a query that does not pass stands.
	Hint   string   `json:"hint,omitempty"`
	ByHand []string `json:"byHand,omitempty"`
}

// checkGolden tries a query on a branch. It returns nil if the call has none.
func (s *Server) checkGolden(ctx context.Context, branch branchCommit, query, expect string) (*newQuery, error) {
	g := &newQuery{GoldenQuery: config.GoldenQuery{Query: text.OneLine(query), Expect: strings.TrimSpace(expect)}}
	switch {
	case g.Query == "" && g.Expect == "":
		return nil, nil
	case g.Query == "" || g.Expect == "":
		return nil, mcpserver.Invalid("Give both, or neither.", "A golden query needs query and expect.")
	case withoutHidden(g.Query) != g.Query || len(secret.Find(g.Query+"\n"+g.Expect)) > 0:
		return nil, mcpserver.Invalid("Write the query in plain words of your own.", "The golden query has control characters, or what looks like a credential.")
	}
	w, err := s.workspaceAt(branch.Branch, branch.Commit)
	if err != nil {
		return nil, err
	}
	if _, err := g.plan(w); err != nil {
		return nil, err
	}
	g.failure, err = doctor.TryGoldenQuery(ctx, w.State, g.GoldenQuery)
	if refusal, ok := errors.AsType[*mcpserver.Failure](err); ok {
		// The reader's next step names tools that this server lacks.
		refusal.NextStep = "Correct query or expect; authoring_preview_doc shows a page as it is served."
	}
	return g, err
}

// plan also settles the query's project, and its rank if the list has it already.
func (g *newQuery) plan(w *workspace) (plan, error) {
	target, found := pageNamed(w.Editions, g.Expect)
	if !found {
		failure := refuse(mcpserver.NotFound, "Expect a published page of the branch, by its path or address. If it is to be written, write it first.",
			"%q is no page on %s.", text.Shorten(g.Expect, 200), w.branch)
		failure.Candidates = w.candidates(g.Expect)
		return plan{}, failure
	}
	project := target.Edition.Project
	if len(w.Projects) > 1 {
		g.Project = project.Name
	}
	for _, q := range slices.Concat(w.Config.GoldenQueries, project.Site.Config.GoldenQueries) {
		if !strings.EqualFold(text.OneLine(q.Query), g.Query) || !strings.EqualFold(cmp.Or(q.Project, project.Name), project.Name) {
			continue
		}
		if other, _ := pageNamed(project.Editions, q.Expect); other.Page == target.Page && other.Anchor == target.Anchor {
			g.Within = q.Within
			return plan{}, nil
		}
	}
	fields := []*amend.Node{amend.Field("query", amend.Text(g.Query)), amend.Field("expect", amend.Text(g.Expect))}
	if g.Project != "" {
		fields = append(fields, amend.Field("project", amend.Text(g.Project)))
	}
	amendment, err := project.Site.AppendToConfig(w.Tree, remedy.GoldenQueries, amend.MapOf(fields...))
	return plan{subject: "Add a golden query for " + target.Page.Path, changes: amendment.Changes, byHand: amendment.ByHand}, err
}

func pageNamed(editions []*snapshot.Edition, name string) (snapshot.Match, bool) {
	if matches := snapshot.Find(editions, name); len(matches) > 0 {
		return matches[0], matches[0].Page != nil
	}
	return snapshot.Match{}, false
}

func (g *newQuery) reply(w *written) *goldenReply {
	reply := &goldenReply{Query: g.Query, Expect: g.Expect, Added: !w.Unchanged, Path: w.Path, Passes: g.failure == nil, ByHand: w.ByHand}
	if g.failure != nil {
		reply.Hint = g.failure.Hint
	}
	return reply
}
