package feedback

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// IsPostgreSQL tells the URL of a PostgreSQL database from the path of an SQLite file.
func IsPostgreSQL(dsn string) bool {
	return strings.HasPrefix(dsn, "postgres://") || strings.HasPrefix(dsn, "postgresql://")
}

// OpenStore opens a store, and makes or migrates it if need be. Its errors never hold a password.
func OpenStore(ctx context.Context, dsn string) (*Store, error) {
	open := openSQLite
	if IsPostgreSQL(dsn) {
		open = openPostgreSQL
	}
	db, err := open(ctx, dsn)
	if err != nil {
		if db != nil {
			_ = db.Close() // nothing was written
		}
		return nil, fmt.Errorf("cannot open the feedback store: %w", err)
	}
	return &Store{Capacity: DefaultCapacity, db: db}, nil
}

func openPostgreSQL(ctx context.Context, dsn string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil { // which quotes the URL
		return nil, errors.New("its URL is malformed; write postgres://USER:PASSWORD@HOST/DATABASE, with the password percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	return db, migrate(ctx, db, "SELECT pg_advisory_xact_lock(hashtext('docent_store'))")
}

const busyTimeout = 20 * time.Second

func openSQLite(ctx context.Context, name string) (*sql.DB, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	// SQLite would let everyone read it, and says only "unable to open" of a path.
	// A file that exists is not opened here: closing it would drop this process's locks.
	if file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "trusted_schema(OFF)"},
	}.Encode()}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(2) // SQLite has one writer, and its waiters poll
	// Turning on the write-ahead log does not wait for another process that does the same.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		err := migrate(ctx, db, "SELECT 1")
		if busy, ok := errors.AsType[*sqlite.Error](err); !ok || busy.Code()&0xFF != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return db, err
		}
	}
}
