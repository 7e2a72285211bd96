package feedback

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync/atomic"
	"time"
)

// defaultCapacity is how many unresolved reports a store takes from agents.
const defaultCapacity = 100000

// ErrFull refuses a new report. A repeat is still counted.
var ErrFull = errors.New("the feedback store is full")

// A Store is safe for concurrent use, also by several processes.
type Store struct {
	// Capacity bounds the unresolved reports that Submit adds to.
	Capacity int

	name              string
	isFile, inProject bool
	server            *sql.DB // nil for a file

	current atomic.Pointer[connection]
	// connecting is a lock that a caller can give up waiting for. It guards closed.
	connecting chan struct{}
	closed     bool
}

const (
	columns = textColumns + ", count, first_at, last_at"
	insert  = "INSERT INTO docent_reports (" + columns + ") VALUES " +
		"($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21) ON CONFLICT (id) DO "
)

func (r Report) values() (values []any) {
	for _, field := range r.texts() {
		values = append(values, *field)
	}
	return append(values, r.Count, r.FirstAt.UnixMilli(), r.LastAt.UnixMilli())
}

// Submit stores a complaint, and returns its report's id once that is durable. A repeat is
// counted, and reopens a resolved report: the page is as it was, so it was not mended.
func (s *Store) Submit(ctx context.Context, c Complaint, about Subject) (id string, err error) {
	r, err := Report{Complaint: c, Subject: about}.settled(time.Now())
	if err != nil {
		return "", err
	}
	return r.ID, s.change(ctx, func(tx *sql.Tx) error {
		var unresolved, known int
		err := tx.QueryRowContext(ctx, "SELECT (SELECT unresolved FROM docent_store), (SELECT count(*) FROM docent_reports WHERE id = $1 AND status <> 'resolved')", r.ID).Scan(&unresolved, &known)
		if err != nil {
			return err
		} else if known == 0 && unresolved >= s.Capacity {
			return ErrFull
		}
		progress := ", status = 'open', branch = '', branch_commit = '', tie = ''"
		if known > 0 {
			progress = ""
		}
		_, err = tx.ExecContext(ctx, insert+"UPDATE SET count = docent_reports.count + 1, last_at = $21, source_revision = $13, build_hash = $14"+progress, r.values()...)
		if err == nil && known == 0 {
			_, err = tx.ExecContext(ctx, "UPDATE docent_store SET unresolved = unresolved + 1")
		}
		return err
	})
}

// change runs a transaction that no other writer is within. Both databases lock at its first write.
func (s *Store) change(ctx context.Context, do func(*sql.Tx) error) error {
	db, err := s.connect(ctx)
	if err != nil {
		return err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if _, err = tx.ExecContext(ctx, "UPDATE docent_store SET format = format"); err == nil {
		err = do(tx)
	} else if !s.isFile {
		s.current.CompareAndSwap(db, nil) // the server may have come back without the tables
	}
	if err != nil {
		_ = tx.Rollback() // the first fault says more
		return err
	}
	if err = tx.Commit(); err == nil && !db.reaches(s) {
		return errors.New("the file of the feedback store was removed")
	}
	return err
}

// changeMany is change for what may alter the status of any number of reports.
func (s *Store) changeMany(ctx context.Context, do func(*sql.Tx) error) error {
	return s.change(ctx, func(tx *sql.Tx) error {
		if err := do(tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "UPDATE docent_store SET unresolved = (SELECT count(*) FROM docent_reports WHERE status <> 'resolved')")
		return err
	})
}

// query has no rows and no error where there is no store: reading does not make one.
func (s *Store) query(ctx context.Context, query string, values ...any) (*sql.Rows, error) {
	if exists, err := s.Exists(ctx); err != nil || !exists {
		return nil, err
	}
	db, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	return db.QueryContext(ctx, query, values...)
}

// A Filter chooses reports. An empty field chooses all.
type Filter struct {
	Statuses []Status
	Branch   string
}

// Reports yields the reports of one moment, oldest first. It ends with an error if it is not complete.
func (s *Store) Reports(ctx context.Context, filter Filter) iter.Seq2[Report, error] {
	query, values := "SELECT "+columns+" FROM docent_reports WHERE ($1 = '' OR branch = $1)", []any{storable(filter.Branch)}
	if len(filter.Statuses) > 0 {
		var places []string
		for _, status := range filter.Statuses {
			values = append(values, string(status))
			places = append(places, fmt.Sprint("$", len(values)))
		}
		query += " AND status IN (" + strings.Join(places, ", ") + ")"
	}
	return func(yield func(Report, error) bool) {
		rows, err := s.query(ctx, query+" ORDER BY first_at, id", values...)
		if err != nil {
			yield(Report{}, err)
			return
		} else if rows == nil {
			return
		}
		defer rows.Close()
		var r Report
		var first, last int64
		var into []any
		for _, field := range r.texts() {
			into = append(into, field)
		}
		into = append(into, &r.Count, &first, &last)
		for rows.Next() {
			err := rows.Scan(into...)
			if r.FirstAt, r.LastAt = time.UnixMilli(first).UTC(), time.UnixMilli(last).UTC(); !yield(r, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(Report{}, err)
		}
	}
}

// An UnknownError names a report that the store does not have.
type UnknownError struct{ ID string }

func (e UnknownError) Error() string { return fmt.Sprintf("there is no report %.40q", e.ID) }

// Mark gives reports their progress: all of them or, with an UnknownError, none.
func (s *Store) Mark(ctx context.Context, ids []string, p Progress) error {
	return s.changeMany(ctx, func(tx *sql.Tx) error {
		for _, id := range ids {
			result, err := tx.ExecContext(ctx, "UPDATE docent_reports SET status = $1, branch = $2, branch_commit = $3, tie = $4 WHERE id = $5", string(p.Status), p.Branch, p.Commit, p.Tie, storable(id))
			if err != nil {
				return err
			}
			if n, _ := result.RowsAffected(); n == 0 { // both drivers know it
				return UnknownError{id}
			}
		}
		return nil
	})
}

// Advance gives new progress to the reports that still have the old.
func (s *Store) Advance(ctx context.Context, from, to Progress) error {
	return s.changeMany(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE docent_reports SET status = $1, branch = $2, branch_commit = $3, tie = $4 WHERE status = $5 AND branch = $6 AND branch_commit = $7 AND tie = $8",
			string(to.Status), to.Branch, to.Commit, to.Tie, string(from.Status), from.Branch, from.Commit, from.Tie)
		return err
	})
}

// Import adds reports, all or none, and counts those that were new. Of one that the store has, it keeps
// the progress and takes the higher count and wider dates, so importing twice does no harm.
func (s *Store) Import(ctx context.Context, reports []Report) (added int, err error) {
	wider := func(column, order string) string {
		return fmt.Sprintf("%[1]s = CASE WHEN excluded.%[1]s %[2]s docent_reports.%[1]s THEN excluded.%[1]s ELSE docent_reports.%[1]s END", column, order)
	}
	err = s.changeMany(ctx, func(tx *sql.Tx) error {
		const count = "SELECT count(*) FROM docent_reports"
		var before int
		if err := tx.QueryRowContext(ctx, count).Scan(&before); err != nil {
			return err
		}
		upsert, err := tx.PrepareContext(ctx, insert+"UPDATE SET "+wider("count", ">")+", "+wider("first_at", "<")+", "+wider("last_at", ">"))
		if err != nil {
			return err
		}
		defer upsert.Close()
		now := time.Now()
		for i, r := range reports {
			if r, err = r.settled(now); err != nil {
				return fmt.Errorf("report %d: %w", i+1, err)
			} else if _, err := upsert.ExecContext(ctx, r.values()...); err != nil {
				return err
			}
		}
		err = tx.QueryRowContext(ctx, count).Scan(&added)
		added -= before
		return err
	})
	return added, err
}
