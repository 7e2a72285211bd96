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

// NewStore checks a DSN, and touches nothing. The database is made or migrated on
// first use, and tried again on each use until that works. No error holds a password.
func NewStore(dsn string) (s *Store, err error) {
	s = &Store{Capacity: DefaultCapacity, preparing: make(chan struct{}, 1)}
	switch {
	case IsPostgreSQL(dsn):
		err = s.usePostgreSQL(dsn)
	case strings.Contains(dsn, "://") || HasPassword(dsn) || strings.Contains(dsn, "host=") || strings.TrimSpace(dsn) == "":
		err = errors.New("name it by a file's path, or as postgres://USER@HOST/DATABASE")
	default:
		err = s.useSQLite(dsn)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the feedback store: %w", err)
	}
	return s, nil
}

// OpenStore is NewStore and then Prepare.
func OpenStore(ctx context.Context, dsn string) (*Store, error) {
	s, err := NewStore(dsn)
	if err != nil {
		return nil, err
	}
	if err := s.Prepare(ctx); err != nil {
		_ = s.Close() // nothing was written
		return nil, err
	}
	return s, nil
}

// String says where the store is, without a secret.
func (s *Store) String() string { return s.name }

// Absent reports whether the store is a file that has not been made yet.
func (s *Store) Absent() bool {
	_, err := os.Lstat(s.name)
	return s.isFile && errors.Is(err, os.ErrNotExist)
}

// Prepare makes or migrates the database, unless that is done. Every other use calls it.
func (s *Store) Prepare(ctx context.Context) (err error) {
	if s.prepared.Load() {
		return nil
	}
	select {
	case s.preparing <- struct{}{}:
		defer func() { <-s.preparing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.isFile {
		err = s.prepareSQLite(ctx)
	} else {
		err = migrate(ctx, s.db, "SELECT pg_advisory_xact_lock(hashtext('docent_store'))")
	}
	if err != nil {
		return fmt.Errorf("cannot open the feedback store %s: %w", s, err)
	}
	s.prepared.Store(true)
	return nil
}

func (s *Store) usePostgreSQL(dsn string) error {
	config, err := pgx.ParseConfig(dsn)
	// The error quotes the URL. A password with a bare "/" or "@" would pass for a part that errors name.
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return errors.New("its URL is malformed; write postgres://USER:PASSWORD@HOST/DATABASE, with the password percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	s.name, s.db = fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database), stdlib.OpenDB(*config)
	s.db.SetMaxOpenConns(4)
	s.db.SetMaxIdleConns(4)
	return nil
}

const busyTimeout = 20 * time.Second

func (s *Store) useSQLite(name string) (err error) {
	if s.name, err = filepath.Abs(name); err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.name), "/"), RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(ON)", "trusted_schema(OFF)"},
	}.Encode()}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.isFile = true
	s.db.SetMaxOpenConns(2) // SQLite has one writer, and its waiters poll
	return nil
}

func (s *Store) prepareSQLite(ctx context.Context) error {
	if s.inProject {
		if err := prepareFolder(s.name); err != nil {
			return err
		}
	}
	// SQLite would let everyone read it, and says only "unable to open" of a path.
	// A file that exists is not opened here: closing it would drop this process's locks.
	if file, err := os.OpenFile(s.name, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return err
	}
	// Turning on the write-ahead log does not wait for another process that does the same.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		err := migrate(ctx, s.db, "SELECT 1")
		if busy, ok := errors.AsType[*sqlite.Error](err); !ok || busy.Code()&0xFF != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}
