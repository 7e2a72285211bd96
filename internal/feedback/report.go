// Package feedback keeps what agents report about the docs, in SQLite or PostgreSQL.
//
// A report's words are a stranger's. Whoever shows them must keep them inert.
package feedback

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/text"
)

// A Kind is what is wrong with a page.
type Kind string

// The kinds.
const (
	Incorrect Kind = "incorrect"
	Missing   Kind = "missing"
	Outdated  Kind = "outdated"
	Unclear   Kind = "unclear"
	Other     Kind = "other"
)

// Kinds are all there are.
var Kinds = []Kind{Incorrect, Missing, Outdated, Unclear, Other}

// A Status is how far a report has come.
type Status string

// The statuses.
const (
	Open Status = "open"
	// InProgress is for a report that a branch answers, until that is in the base.
	InProgress Status = "in_progress"
	Resolved   Status = "resolved"
)

// Statuses are all there are.
var Statuses = []Status{Open, InProgress, Resolved}

// The most characters of a report's parts.
const (
	MaxURL  = 2048
	MaxText = 2000
)

// maxCount keeps sums of imported counts from overflowing.
const maxCount = 1_000_000_000

// A Report is one complaint, with all of its exact repeats. Its JSON is the format of an export.
type Report struct {
	ID string `json:"id"`
	Complaint
	Subject
	// Count is how often it was made, between FirstAt and LastAt.
	Count   int       `json:"count"`
	FirstAt time.Time `json:"firstAt"`
	LastAt  time.Time `json:"lastAt"`
	Progress
}

// A Complaint is what the reporter wrote.
type Complaint struct {
	URL          string `json:"url"`
	Kind         Kind   `json:"kind"`
	Message      string `json:"message"`
	SuggestedFix string `json:"suggestedFix,omitempty"`
}

// A Subject is what was served at the complaint's URL. Of a missing page it has only the docs.
type Subject struct {
	// Page is its address, and Path its source file.
	Page string `json:"page,omitempty"`
	Path string `json:"path,omitempty"`
	// Section is an anchor of the page.
	Section    string `json:"section,omitempty"`
	PageSHA256 string `json:"pageSha256,omitempty"`
	Project    string `json:"project,omitempty"`
	Version    string `json:"version,omitempty"`
	Locale     string `json:"locale,omitempty"`
	// SourceRevision and BuildHash are those of the last repeat.
	SourceRevision string `json:"sourceRevision,omitempty"`
	BuildHash      string `json:"buildHash,omitempty"`
}

// Progress is what has been done about a report.
type Progress struct {
	Status Status `json:"status"`
	// Branch answers it, and Commit is that branch's as last seen.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Tie names the branch's change in the one clone that follows it. A report that was
	// reopened keeps it, since a deleted branch may yet be merged.
	Tie string `json:"tie,omitempty"`
}

// settled checks a report, and fills in what a new one or a bare export lacks.
func (r Report) settled(now time.Time) (Report, error) {
	for _, field := range r.texts() {
		*field = storable(*field)
		if text.Length(*field) > MaxURL {
			return r, fmt.Errorf("a value has more than %d characters", MaxURL)
		}
	}
	r.Kind = Kind(strings.ToLower(strings.TrimSpace(string(r.Kind))))
	if r.Status == "" {
		r.Status = Open
	}
	switch {
	case strings.TrimSpace(r.URL) == "" || strings.TrimSpace(r.Message) == "":
		return r, errors.New(`it needs "url" and "message"`)
	case text.Length(r.Message) > MaxText || text.Length(r.SuggestedFix) > MaxText:
		return r, fmt.Errorf("its message or fix has more than %d characters", MaxText)
	case !slices.Contains(Kinds, r.Kind):
		return r, fmt.Errorf("its kind is not one of %v", Kinds)
	case !slices.Contains(Statuses, r.Status) || r.Status == InProgress && r.Branch == "":
		return r, fmt.Errorf("its status is not %s, %s with a branch, or %s", Open, InProgress, Resolved)
	}
	if r.FirstAt.IsZero() {
		r.FirstAt = now
	}
	if r.LastAt.Before(r.FirstAt) {
		r.LastAt = r.FirstAt
	}
	if r.FirstAt.Unix() < 0 || r.LastAt.UTC().Year() > 9999 {
		return r, errors.New("its dates are not between the years 1970 and 9999")
	}
	r.ID, r.Count, r.FirstAt, r.LastAt = r.fingerprint(), min(max(r.Count, 1), maxCount), stored(r.FirstAt), stored(r.LastAt)
	return r, nil
}

// storable replaces what PostgreSQL's text cannot hold.
func storable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

func stored(t time.Time) time.Time { return time.UnixMilli(t.UnixMilli()).UTC() }

// fingerprint is the same for the same words about the same text of a page. It is stored format.
func (r Report) fingerprint() string {
	parts := []string{r.URL, string(r.Kind), r.Message, r.SuggestedFix, r.Page, r.Section, r.PageSHA256, r.Project, r.Version, r.Locale}
	return text.SHA256(strings.Join(parts, "\x00"))[:20]
}

// texts are in the order of textColumns.
func (r *Report) texts() []*string {
	return []*string{
		&r.ID, &r.URL, (*string)(&r.Kind), &r.Message, &r.SuggestedFix, &r.Page, &r.Path, &r.Section, &r.PageSHA256,
		&r.Project, &r.Version, &r.Locale, &r.SourceRevision, &r.BuildHash, (*string)(&r.Status), &r.Branch, &r.Commit, &r.Tie,
	}
}

const textColumns = "id, url, kind, message, suggested_fix, page, path, section, page_sha256, " +
	"project, version, locale, source_revision, build_hash, status, branch, branch_commit, tie"
