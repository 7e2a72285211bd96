package feedback

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const busyTimeout = 20 * time.Second

// filesOf are a database's own file and those that SQLite keeps beside it.
func filesOf(name string) []string {
	return []string{name, name + "-wal", name + "-shm", name + "-journal"}
}

// Owns reports whether a file is part of the store.
func (s *Store) Owns(name string) bool {
	info, err := os.Stat(name)
	return err == nil && s.isFile && slices.ContainsFunc(filesOf(s.name), func(own string) bool { return isAt(info, own) })
}

func isAt(file fs.FileInfo, name string) bool {
	info, err := os.Stat(name)
	return err == nil && os.SameFile(info, file)
}

// connectSQLite makes the file if need be.
func (s *Store) connectSQLite(ctx context.Context) (*connection, error) {
	if s.inProject {
		if err := prepareFolder(s.name); err != nil {
			return nil, err
		}
	}
	// SQLite would let everyone read it, and says only "unable to open" of a path.
	// A file that exists is not opened here: closing it would drop this process's locks.
	if file, err := os.OpenFile(s.name, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	file, err := os.Stat(s.name)
	if err != nil {
		return nil, err
	} else if !file.Mode().IsRegular() {
		return nil, errors.New("it is not a file; name one, such as feedback.db")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.name), "/"), RawQuery: url.Values{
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
			return &connection{db, file}, err
		}
	}
}
