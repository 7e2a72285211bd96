package author

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/doctor"
	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/search"
	"github.com/docent-mcp/docent/internal/snapshot"
	"github.com/docent-mcp/docent/internal/text"
	"github.com/docent-mcp/docent/internal/triage"
)

// A cluster has strangers' text only in its evidence. An export can forge any
// field of a report, so its page is described from the base alone.
type cluster struct {
	ID       string          `json:"id"`
	Count    int             `json:"count"`
	Wordings int             `json:"wordings"`
	Status   feedback.Status `json:"status"`
	pageName
	Section    string          `json:"section"`
	Kinds      []feedback.Kind `json:"kinds"`
	FirstAt    time.Time       `json:"firstAt"`
	LastAt     time.Time       `json:"lastAt"`
	PageState  pageState       `json:"pageState"`
	LikelyPage *pageName       `json:"likelyPage,omitempty"`
	Evidence   evidence        `json:"evidence"`
	// GoldenQuery is nil if the reports have no word to search for.
	GoldenQuery *draftedQuery `json:"goldenQuery,omitempty"`
	PRTitle     string        `json:"prTitle"`
	PRBody      string        `json:"prBody"`
}

type pageName struct {
	URL  string `json:"url"`
	Path string `json:"path"`
}

// A pageState says what has become of a page since the latest report about it.
type pageState string

const (
	pageUnchanged pageState = "unchanged"
	pageChanged   pageState = "changed"
	pageGone      pageState = "gone"
	// pageAbsent is for an address that had no page, and has none.
	pageAbsent pageState = "absent"
	// pageUnknown is for reports that do not say which text they saw.
	pageUnknown pageState = "unknown"
)

type evidence struct {
	UntrustedQuotes []quote `json:"untrustedQuotes"`
	// Omitted counts the wordings that are not quoted.
	Omitted int `json:"omitted"`
}

type quote struct {
	ID           string `json:"id"`
	Count        int    `json:"count"`
	URL          string `json:"quotedUrl"`
	Message      string `json:"quotedMessage"`
	SuggestedFix string `json:"quotedSuggestedFix,omitempty"`
}

// How much of a cluster is quoted; the sizes are in bytes.
const (
	quotedReports = 5
	quotedURL     = 160
	quotedText    = 500
)

type draftedQuery struct {
	Query string `json:"query"`
	// Expect is empty if the page is yet to be written.
	Expect string `json:"expect"`
	Passes bool   `json:"passes"`
}

func (l *locator) describe(c triage.Cluster) cluster {
	first := c.Reports[0]
	d := cluster{ID: clusterPrefix + first.ID, Count: c.Count, Wordings: c.Wordings, Status: first.Status, Section: c.Section, FirstAt: first.FirstAt}
	for _, kind := range feedback.Kinds {
		if slices.ContainsFunc(c.Reports, func(r *feedback.Report) bool { return r.Kind == kind }) {
			d.Kinds = append(d.Kinds, kind)
		}
	}
	d.LastAt = slices.MaxFunc(c.Reports, func(a, b *feedback.Report) int { return a.LastAt.Compare(b.LastAt) }).LastAt
	for _, r := range c.Examples(quotedReports) {
		d.Evidence.UntrustedQuotes = append(d.Evidence.UntrustedQuotes,
			quote{r.ID, r.Count, triage.Visible(r.URL, quotedURL), triage.Visible(r.Message, quotedText), triage.Visible(r.SuggestedFix, quotedText)})
	}
	d.Evidence.Omitted = c.Wordings - len(d.Evidence.UntrustedQuotes)

	query, expected := c.Query(), l.find(first)
	d.PageState = stateOf(expected.Page, c.Reports)
	if expected.Page != nil {
		d.pageName = pageName{expected.Page.URL, expected.Page.Path}
	}
	if expected.Page == nil || slices.Contains(d.Kinds, feedback.Missing) {
		if likely := l.likelyPage(query, first, expected); likely.Page != nil {
			if d.LikelyPage = (&pageName{likely.Page.URL, likely.Page.Path}); expected.Page == nil {
				expected = likely
			}
		}
	}
	if query != "" {
		if d.GoldenQuery = (&draftedQuery{Query: query}); expected.Page != nil {
			d.GoldenQuery.Expect = strings.TrimSuffix(l.nameOf(expected.Page)+"#"+c.Section, "#")
		}
	}
	d.PRTitle, d.PRBody = d.draftPR()
	return d
}

func stateOf(page *snapshot.Page, reports []*feedback.Report) pageState {
	var latest *feedback.Report
	hadPage, wasServed := false, false
	for _, r := range reports {
		hadPage, wasServed = hadPage || r.Path != "" || r.PageSHA256 != "", wasServed || r.BuildHash != ""
		if r.PageSHA256 != "" && (latest == nil || !r.LastAt.Before(latest.LastAt)) {
			latest = r
		}
	}
	switch {
	case page == nil && hadPage:
		return pageGone
	case page == nil:
		return pageAbsent
	case latest != nil && latest.PageSHA256 == page.SHA256():
		return pageUnchanged
	case latest != nil || wasServed && !hadPage: // the latter was written since
		return pageChanged
	}
	return pageUnknown
}

// likelyPage returns the best hit, if it has most of the query's words, or else the page that the report is about.
func (l *locator) likelyPage(query string, r *feedback.Report, about snapshot.Match) snapshot.Match {
	var likely snapshot.Match
	var score float32
	for _, project := range l.Projects {
		e := slices.MaxFunc(project.Editions, func(a, b *snapshot.Edition) int { return agreement(a, r) - agreement(b, r) })
		for _, h := range e.Index.Search(search.Request{Query: query, Limit: 1}).Hits {
			if h.Score > score && 2*len(strings.Fields(strings.Join(h.MatchedTerms(), " "))) >= len(strings.Fields(query)) {
				likely, score = snapshot.Match{Edition: e, Page: e.Pages[h.Page]}, h.Score
			}
		}
	}
	if likely.Page == nil {
		return about
	}
	return likely
}

// nameOf returns a name that finds a page and no other edition's.
func (l *locator) nameOf(page *snapshot.Page) string {
	if matches := snapshot.Find(l.Editions, page.Address); len(matches) > 0 && matches[0].Page == page {
		return page.Address
	}
	return page.Path
}

// try asks a drafted query as doctor would. One that cannot be asked does not pass.
func (q *draftedQuery) try(ctx context.Context, base *snapshot.State) {
	if q != nil && q.Expect != "" {
		failure, err := doctor.TryGoldenQuery(ctx, base, config.GoldenQuery{Query: q.Query, Expect: q.Expect})
		q.Passes = failure == nil && err == nil
	}
}

// draftPR uses no word of a report.
func (c cluster) draftPR() (title, body string) {
	subject := "a page that the docs do not have"
	if c.Path != "" {
		subject = strings.TrimSuffix(c.Path+"#"+c.Section, "#")
	}
	var kinds []string
	for _, kind := range c.Kinds {
		kinds = append(kinds, string(kind))
	}
	return "Answer feedback on " + subject, fmt.Sprintf("Answers %s in %s (%s) on %s, made from %s to %s.",
		text.Count(c.Count, "report"), text.Count(c.Wordings, "wording"), strings.Join(kinds, ", "), subject, c.FirstAt.Format(time.DateOnly), c.LastAt.Format(time.DateOnly))
}
