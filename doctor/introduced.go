package doctor

import (
	"context"
	"slices"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// Introduced returns what is wrong with the docs after a change and was not
// before it, in a report's order. It judges the files and the golden queries,
// not servers, clients or history.
func Introduced(ctx context.Context, before, after *snapshot.State) ([]Finding, error) {
	now, then := subjectOf(ctx, after), subjectOf(ctx, before)
	results, err := now.runChecks(slices.Concat(configChecks, linkChecks, slices.DeleteFunc(slices.Clone(contentChecks), func(c *check) bool {
		return c == staleTranslationsCheck
	}), []*check{goldenQueriesCheck}))
	if err != nil {
		return nil, err
	}
	secrets := secretLines(results)
	old, err := then.runChecks(withFindings(results))
	if err != nil {
		return nil, err
	}
	subtract(results, old, now, then)
	return allFindings(results, secrets), nil
}

func subjectOf(ctx context.Context, state *snapshot.State) *subject {
	return &subject{ctx: ctx, snap: state.Snapshot, tree: state.Tree, state: state, lines: map[string][]string{}}
}
