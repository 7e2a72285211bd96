package doctor

import (
	"context"
	"slices"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// Introduced returns what is wrong with the docs after a change and was not
// before it, in a report's order. It judges the files and the golden queries,
// not servers, clients or history.
//
// It is for Docent's own authoring server. Other programs use [Run] with Options.Since.
func Introduced(ctx context.Context, before, after *snapshot.State) ([]Finding, error) {
	scope := snapshot.Differ(before, after)
	now, then := subjectOf(ctx, after, scope), subjectOf(ctx, before, scope)
	for {
		results, err := now.runChecks(changeChecks())
		if err != nil {
			return nil, err
		}
		secrets := secretLines(results)
		old, err := then.runChecks(withFindings(results))
		if err != nil {
			return nil, err
		}
		subtract(results, old, now, then)
		findings := allFindings(results, secrets)
		// A fault in an included file is not new if a page outside the scope had it already.
		files := map[string]bool{}
		for _, f := range findings {
			files[f.Path] = true
		}
		if scope == nil || len(files) == 0 || !scope.Widen(files) {
			return findings, nil
		}
	}
}

func changeChecks() []*check {
	list := slices.Concat(configChecks, linkChecks, contentChecks, []*check{goldenQueriesCheck})
	return slices.DeleteFunc(list, func(c *check) bool { return c == staleTranslationsCheck })
}
