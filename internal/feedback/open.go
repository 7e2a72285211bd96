package feedback

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// IsPostgreSQL tells the URL of a PostgreSQL database from the path of an SQLite file.
func IsPostgreSQL(dsn string) bool {
	return strings.HasPrefix(dsn, "postgres://") || strings.HasPrefix(dsn, "postgresql://")
}

// NewStore checks a DSN, and touches nothing. The database is made or migrated on
// first use, and tried again on each use until that works. No error holds a password.
func NewStore(dsn string) (s *Store, err error) {
	s = &Store{Capacity: defaultCapacity, connecting: make(chan struct{}, 1)}
	switch {
	case IsPostgreSQL(dsn):
		err = s.usePostgreSQL(dsn)
	case strings.Contains(dsn, "://") || HasPassword(dsn) || strings.Contains(dsn, "host=") || strings.TrimSpace(dsn) == "" || dsn == ":memory:":
		err = errors.New("name it by a file's path, or as postgres://USER@HOST/DATABASE")
	default:
		s.isFile = true
		s.name, err = filepath.Abs(dsn)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the feedback store: %w", err)
	}
	return s, nil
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
	s.name, s.server = fmt.Sprintf("postgres://%s:%d/%s", config.Host, config.Port, config.Database), stdlib.OpenDB(*config)
	s.server.SetMaxOpenConns(4)
	s.server.SetMaxIdleConns(4)
	return nil
}

// String says where the store is, without a secret.
func (s *Store) String() string { return s.name }

// Exists reports whether the store has been made, and does not make it.
func (s *Store) Exists(ctx context.Context) (exists bool, err error) {
	if !s.isFile {
		err = s.server.QueryRowContext(ctx, "SELECT to_regclass('docent_store') IS NOT NULL").Scan(&exists)
	} else if _, err = os.Stat(s.name); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, s.cannotOpen(err)
	}
	return exists || s.isFile, nil
}

func (s *Store) cannotOpen(err error) error {
	return fmt.Errorf("cannot open the feedback store %s: %w", s, err)
}

// Prepare makes or migrates the database now, and not on first use.
func (s *Store) Prepare(ctx context.Context) error {
	_, err := s.connect(ctx)
	return err
}

// A connection is to a database in the newest format.
type connection struct {
	*sql.DB
	file fs.FileInfo // nil for a server
}

// reaches is false once the file is removed or replaced, as by git clean. SQLite would go on writing the old one.
func (c *connection) reaches(s *Store) bool {
	return c != nil && (c.file == nil || isAt(c.file, s.name))
}

func (s *Store) connect(ctx context.Context) (c *connection, err error) {
	if c = s.current.Load(); c.reaches(s) {
		return c, nil
	}
	select {
	case s.connecting <- struct{}{}:
		defer func() { <-s.connecting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c = s.current.Load(); c.reaches(s) {
		return c, nil
	} else if s.closed {
		return nil, s.cannotOpen(fs.ErrClosed)
	}
	_ = s.current.Swap(nil).closeFile() // it is gone anyway
	if s.isFile {
		c, err = s.connectSQLite(ctx)
	} else {
		c, err = &connection{DB: s.server}, migrate(ctx, s.server, "SELECT pg_advisory_xact_lock(hashtext('docent_store'))")
	}
	if err != nil {
		_ = c.closeFile() // nothing was written
		return nil, s.cannotOpen(err)
	}
	s.current.Store(c)
	return c, nil
}

func (c *connection) closeFile() error {
	if c == nil || c.file == nil {
		return nil
	}
	return c.Close()
}

// Close closes the database.
func (s *Store) Close() error {
	s.connecting <- struct{}{}
	defer func() { <-s.connecting }()
	if s.closed = true; s.isFile {
		return s.current.Swap(nil).closeFile()
	}
	return s.server.Close()
}
