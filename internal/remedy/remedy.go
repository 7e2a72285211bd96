// Package remedy follows the branches that answer feedback, until they are in the base or dropped.
package remedy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/gitops"
	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/feedback"
	"github.com/docent-mcp/docent/internal/text"
)

// GoldenQueries is the list of docent.yaml that checks a fix, and is none itself.
const GoldenQueries = "golden_queries"

// ErrMerged refuses a branch whose change is in the base already: its reports would be resolved with no fix.
var ErrMerged = errors.New("the branch is merged already")

// A Tracker keeps a store's reports in step with one clone. It leaves alone those that another clone tied.
type Tracker struct {
	Store *feedback.Store
	Repo  *gitops.Repository
}

// Tie says that a branch answers some reports: all of them or, with an error, none.
func (t Tracker) Tie(ctx context.Context, ids []string, branch string) error {
	ties, err := t.ties(ctx)
	if err != nil {
		return err
	}
	p := feedback.Progress{Status: feedback.InProgress, Branch: branch}
	if i := slices.IndexFunc(ties, func(p feedback.Progress) bool { return p.Branch == branch }); i >= 0 {
		return t.Store.Mark(ctx, ids, ties[i])
	}
	if p.Tie, err = t.Repo.Watch(ctx, branch); err != nil {
		return err
	}
	seen, err := t.Repo.Look(ctx, p.Tie, branch, onlyGoldenQueries)
	if p.Commit = seen.Tip; err == nil && seen.Landed {
		err = ErrMerged
	} else if err == nil {
		err = t.Store.Mark(ctx, ids, p)
	}
	if err != nil {
		_ = t.Repo.Unwatch(ctx, p.Tie) // refs that no report names do no harm
	}
	return err
}

// Answered returns the reports that are tied to a branch of this clone, oldest first.
func (t Tracker) Answered(ctx context.Context, branch string) (reports []feedback.Report, err error) {
	ours := map[string]bool{}
	for r, err := range t.Store.Reports(ctx, feedback.Filter{Statuses: []feedback.Status{feedback.InProgress}, Branch: branch}) {
		if err != nil {
			return nil, err
		}
		if _, known := ours[r.Tie]; !known {
			ours[r.Tie] = t.Repo.Watches(r.Tie)
		}
		if ours[r.Tie] {
			reports = append(reports, r)
		}
	}
	return reports, nil
}

// Refresh resolves the reports whose fix is in the base, and reopens those whose branch was dropped. With fetch
// it fetches the base first, if any report waits for it. What it cannot find out stays as it was, and the error says why.
func (t Tracker) Refresh(ctx context.Context, fetch bool) error {
	ties, err := t.ties(ctx)
	if err != nil || len(ties) == 0 {
		return err
	}
	if fetch {
		if err = t.Repo.Fetch(ctx); err != nil {
			err = fmt.Errorf("the base is as last fetched: %w", err)
		}
	}
	return errors.Join(err, t.followAll(ctx, ties, fetch && err == nil))
}

// Follow is Refresh for one branch, without the network. With final, a branch that is gone
// counts as dropped even if it was pushed.
func (t Tracker) Follow(ctx context.Context, branch string, final bool) error {
	ties, err := t.ties(ctx)
	if err != nil {
		return err
	}
	return t.followAll(ctx, slices.DeleteFunc(ties, func(p feedback.Progress) bool { return p.Branch != branch }), final)
}

func (t Tracker) ties(ctx context.Context) ([]feedback.Progress, error) {
	ties, err := t.Store.Ties(ctx)
	return slices.DeleteFunc(ties, func(p feedback.Progress) bool { return !t.Repo.Watches(p.Tie) }), err
}

func (t Tracker) followAll(ctx context.Context, ties []feedback.Progress, final bool) (failures error) {
	for _, p := range ties {
		if err := t.follow(ctx, p, final); err != nil {
			failures = errors.Join(failures, fmt.Errorf("cannot tell whether commit %.12s is merged: %w", p.Commit, err))
		}
	}
	return failures
}

func (t Tracker) follow(ctx context.Context, from feedback.Progress, final bool) error {
	seen, err := t.Repo.Look(ctx, from.Tie, from.Branch, onlyGoldenQueries)
	if err != nil || seen.Tip == "" {
		return err
	}
	to := from
	switch to.Commit = seen.Tip; {
	case seen.Landed:
		to.Status, to.Tie = feedback.Resolved, ""
	case seen.Gone && (final || !seen.Pushed): // one that was pushed may be in a base that is not fetched yet
		to.Status, to.Branch = feedback.Open, ""
	}
	if to == from {
		return nil
	}
	if err := t.Store.Advance(ctx, from, to); err != nil || !seen.Landed {
		return err
	}
	// Another process may have moved these reports on, or tied more, in the meantime.
	left, err := t.Store.Ties(ctx)
	if err != nil || slices.ContainsFunc(left, func(p feedback.Progress) bool { return p.Tie == from.Tie }) {
		return err
	}
	return t.Repo.Unwatch(ctx, from.Tie)
}

func onlyGoldenQueries(name string, before, after []byte) bool {
	if !slices.Contains(config.FileNames, path.Base(name)) {
		return false
	}
	var settings [2]map[string]any
	for i, data := range [][]byte{before, after} {
		if yaml.Unmarshal([]byte(text.PlainYAMLSpaces(text.Decode(data))), &settings[i]) != nil {
			return false
		}
		delete(settings[i], GoldenQueries)
	}
	return maps.EqualFunc(settings[0], settings[1], reflect.DeepEqual)
}
