package feedback

import (
	"context"
	"database/sql"
	"fmt"
)

// migrations lead from each format to the next, in SQL that both databases take. They are only ever added to.
var migrations = [][]string{
	{
		`CREATE TABLE docent_reports (
			id TEXT PRIMARY KEY, url TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL, suggested_fix TEXT NOT NULL,
			page TEXT NOT NULL, path TEXT NOT NULL, section TEXT NOT NULL, page_sha256 TEXT NOT NULL,
			project TEXT NOT NULL, version TEXT NOT NULL, locale TEXT NOT NULL, source_revision TEXT NOT NULL, build_hash TEXT NOT NULL,
			status TEXT NOT NULL, branch TEXT NOT NULL, branch_commit TEXT NOT NULL, tie TEXT NOT NULL,
			count BIGINT NOT NULL, first_at BIGINT NOT NULL, last_at BIGINT NOT NULL)`,
		`CREATE INDEX docent_reports_by_status ON docent_reports (status, branch)`,
	},
}

// migrate brings a database to the newest format, or changes nothing. lock is a
// statement that keeps other processes out before there is a table to lock.
func migrate(ctx context.Context, db *sql.DB, lock string) error {
	// One that is current is only read, so an account that may not create tables can use it.
	var format int
	if db.QueryRowContext(ctx, "SELECT format FROM docent_store").Scan(&format) == nil && format == len(migrations) {
		return nil
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	run := func(statements ...string) {
		for _, statement := range statements {
			if err == nil {
				_, err = tx.ExecContext(ctx, statement)
			}
		}
	}
	run(lock, "CREATE TABLE IF NOT EXISTS docent_store (format INTEGER NOT NULL, unresolved BIGINT NOT NULL)",
		"INSERT INTO docent_store SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM docent_store)")
	if err == nil {
		err = tx.QueryRowContext(ctx, "SELECT format FROM docent_store").Scan(&format)
	}
	if format < 0 || format > len(migrations) {
		return fmt.Errorf("it has format %d, and this release reads up to %d; upgrade Docent", format, len(migrations))
	}
	for _, statements := range migrations[format:] {
		run(statements...)
	}
	if run(fmt.Sprint("UPDATE docent_store SET format = ", len(migrations))); err != nil {
		return err
	}
	return tx.Commit()
}
