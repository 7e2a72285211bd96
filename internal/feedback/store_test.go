package feedback

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

// databases make an empty database of each kind. A build tag adds PostgreSQL.
var databases = map[string]func(*testing.T) (newDatabase func() string){
	"SQLite": func(t *testing.T) func() string {
		return func() string { return filepath.Join(t.TempDir(), "odd name?#%20.db") }
	},
}

func onEachDatabase(t *testing.T, test func(t *testing.T, newDatabase func() string)) {
	for name, create := range databases {
		t.Run(name, func(t *testing.T) { test(t, create(t)) })
	}
}

func open(t *testing.T, dsn string) *Store {
	t.Helper()
	s, err := prepared(t.Context(), dsn)
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, s.Close()) })
	return s
}

func all(t *testing.T, s *Store, filter Filter) (reports []Report) {
	t.Helper()
	for r, err := range s.Reports(t.Context(), filter) {
		fixture.Must(t, err)
		reports = append(reports, r)
	}
	return reports
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

var glaze = Subject{Page: "/glaze", Path: "docs/glaze.md", Section: "dipping", PageSHA256: "aa", Project: "kiln", Version: "2", Locale: "en", SourceRevision: "c1", BuildHash: "b1"}

func saying(message string) Complaint {
	return Complaint{URL: "/glaze#dipping", Kind: Incorrect, Message: message}
}

func submit(t *testing.T, s *Store, message string, about Subject) string {
	t.Helper()
	id, err := s.Submit(t.Context(), saying(message), about)
	fixture.Must(t, err)
	return id
}

func TestAReportIsKeptAsItWasWritten(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		dsn := newDatabase()
		written := Complaint{"/glaze'; DROP TABLE docent_reports; --", Unclear, " 釉薬 $1\r\n\x00🙂", strings.Repeat("🙂", MaxText)}
		id, err := open(t, dsn).Submit(t.Context(), written, glaze)
		fixture.Must(t, err)
		got := all(t, open(t, dsn), Filter{})[0]
		written.Message = " 釉薬 $1\r\n\uFFFD🙂"
		equal(t, "report", got, Report{id, written, glaze, 1, got.FirstAt, got.FirstAt, Progress{Status: Open}})
		equal(t, "it is dated", time.Since(got.FirstAt) < time.Hour, true)
	})
}

func TestRepeatsFoldUntilThePageChanges(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		s := open(t, newDatabase())
		rebuilt, edited := glaze, glaze
		rebuilt.BuildHash, edited.PageSHA256 = "b2", "bb"
		id := submit(t, s, "Too hot", glaze)
		tied := Progress{InProgress, "docs/heat", "c2", ""}
		fixture.Must(t, s.Mark(t.Context(), []string{id}, tied))
		equal(t, "a repeat", submit(t, s, "Too hot", rebuilt), id)
		r := all(t, s, Filter{Branch: "docs/heat"})[0]
		equal(t, "folded", []any{r.Count, r.BuildHash, r.Progress}, []any{2, "b2", tied})

		fixture.Must(t, s.Advance(t.Context(), Progress{InProgress, "docs/heat", "c1", ""}, Progress{Status: Open}))
		fixture.Must(t, s.Advance(t.Context(), tied, Progress{Resolved, "docs/heat", "c2", ""}))
		submit(t, s, "Too hot", edited)
		equal(t, "resolved", all(t, s, Filter{Statuses: []Status{Resolved, InProgress}})[0].ID, id)
		submit(t, s, "Too hot", glaze)
		equal(t, "reopened", len(all(t, s, Filter{Statuses: []Status{Open}})), 2)
	})
}

func TestAFullStoreTakesOnlyRepeats(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		s := open(t, newDatabase())
		s.Capacity = 2
		first := submit(t, s, "one", glaze)
		submit(t, s, "two", glaze)
		_, err := s.Submit(t.Context(), saying("three"), glaze)
		equal(t, "a third", errors.Is(err, ErrFull), true)
		submit(t, s, "two", glaze)
		equal(t, "an unknown id", s.Mark(t.Context(), []string{first, "none"}, Progress{Status: Resolved}), error(UnknownError{"none"}))
		equal(t, "resolved by that", len(all(t, s, Filter{Statuses: []Status{Resolved}})), 0)
		fixture.Must(t, s.Mark(t.Context(), []string{first}, Progress{Status: Resolved}))
		submit(t, s, "three", glaze)
	})
}

func TestImportLosesNothingAndMayBeRepeated(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		from, to := open(t, newDatabase()), open(t, newDatabase())
		submit(t, from, "one", glaze)
		submit(t, from, "one", glaze)
		fixture.Must(t, from.Mark(t.Context(), []string{submit(t, from, "two", Subject{})}, Progress{InProgress, "docs/a", "c", ""}))
		reports := all(t, from, Filter{})
		if _, err := to.Import(t.Context(), append(reports[:2:2], Report{Complaint: Complaint{URL: "/a", Kind: "odd", Message: "m"}})); err == nil || !strings.Contains(err.Error(), "report 3: its kind") {
			t.Errorf("got %v", err)
		}
		for _, want := range []int{2, 0} {
			added, err := to.Import(t.Context(), reports)
			fixture.Must(t, err)
			equal(t, "added", added, want)
			equal(t, "reports", all(t, to, Filter{}), reports)
		}
	})
}

func TestManyOpenANewStoreAndWriteAtOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		const writers, each = 6, 10
		dsn := newDatabase()
		var group sync.WaitGroup
		for w := range writers {
			group.Go(func() {
				s, err := prepared(t.Context(), dsn)
				for i := 0; err == nil && i < 2*each; i++ {
					_, err = s.Submit(t.Context(), saying([]string{"shared", fmt.Sprint(w, i)}[i%2]), glaze)
				}
				if err != nil || s.Close() != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		reports, total := all(t, open(t, dsn), Filter{}), 0
		for _, r := range reports {
			total += r.Count
		}
		equal(t, "reports and their counts", []int{len(reports), total}, []int{writers*each + 1, 2 * writers * each})
	})
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		dsn := newDatabase()
		_, err := open(t, dsn).current.Load().ExecContext(t.Context(), "UPDATE docent_store SET format = 99")
		fixture.Must(t, err)
		if _, err := prepared(t.Context(), dsn); err == nil || !strings.Contains(err.Error(), "format 99") {
			t.Errorf("got %v", err)
		}
	})
}

// prepared returns a store whose database is made.
func prepared(ctx context.Context, dsn string) (*Store, error) {
	s, err := NewStore(dsn)
	if err != nil {
		return nil, err
	}
	if err := s.Prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}
