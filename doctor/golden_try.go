package doctor

import (
	"cmp"
	"context"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/snapshot"
)

// TryGoldenQuery asks one query of some docs, whether or not they have it or the check is on. It returns
// nil if the query passes, and the reader's refusal as an error if it cannot be asked, as of a missing page.
//
// It is for Docent's own authoring server.
func TryGoldenQuery(ctx context.Context, state *snapshot.State, query config.GoldenQuery) (*Finding, error) {
	snap := state.Searchable()
	session, err := connectForQueries(ctx, snap)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	p, q := &pass{subject: subjectOf(ctx, state, nil), check: goldenQueriesCheck}, goldenQuery{GoldenQuery: query}
	q.Within = cmp.Or(q.Within, config.DefaultRank)
	if err := q.ask(p, session, q.pins(snap)); err != nil || len(p.findings) == 0 {
		return nil, err
	}
	return &p.findings[0], nil
}
