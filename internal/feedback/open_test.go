package feedback

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

func inProject(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := InProject(dir)
	fixture.Must(t, err)
	t.Cleanup(func() { fixture.Must(t, s.Close()) })
	return s
}

func TestFormat1OpensWhole(t *testing.T) {
	script, err := os.ReadFile("testdata/format1.sql")
	fixture.Must(t, err)
	name := filepath.Join(t.TempDir(), "old.db")
	db, err := sql.Open("sqlite", name)
	fixture.Must(t, err)
	_, err = db.ExecContext(t.Context(), string(script))
	fixture.Must(t, err)
	fixture.Must(t, db.Close())

	s, said := open(t, name), Complaint{"/glaze#dipping", Incorrect, "Too hot", "Say 900"}
	got := all(t, s, Filter{})
	s.Capacity = 1
	id, err := s.Submit(t.Context(), said, glaze) // only a repeat has room
	fixture.Must(t, err)
	equal(t, "reports", got, []Report{{id, said, glaze, 3, time.UnixMilli(1700000000001).UTC(), time.UnixMilli(1700000000002).UTC(), Progress{InProgress, "docs/heat", "c2", "t1"}}})
}

func TestReadingMakesNoStore(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() string) {
		s, err := NewStore(newDatabase())
		fixture.Must(t, err)
		defer s.Close()
		for made := range 2 {
			equal(t, "reports", len(all(t, s, Filter{})), made)
			exists, err := s.Exists(t.Context())
			fixture.Must(t, err)
			equal(t, "it exists", exists, made == 1)
			submit(t, s, "one", glaze)
		}
	})
}

func TestAProjectHasOneStoreThatGitIgnores(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"site/docs/a.md": "# A\n"})
	server := inProject(t, filepath.Join(dir, "site", "docs"))
	for _, message := range []string{"before git clean", "after git clean"} {
		submit(t, server, message, glaze)
		got := all(t, inProject(t, dir), Filter{})
		equal(t, "reports", fmt.Sprint(len(got), got[0].Message), "1"+message)
		equal(t, "git's status", fixture.Git(t, dir, "status", "--porcelain"), "")
		fixture.Git(t, dir, "clean", "-xfd")
	}
}

func TestWithoutGitAProjectAndItsDocsFolderShareAStore(t *testing.T) {
	for _, folders := range [][2]string{{".", "docs"}, {"docs", "."}} {
		dir := fixture.Dir(t, fixture.Files{"docs/a.md": "# A\n"})
		submit(t, inProject(t, filepath.Join(dir, folders[0])), "one", glaze)
		equal(t, "reports", len(all(t, inProject(t, filepath.Join(dir, folders[1])), Filter{})), 1)
	}
}

func TestARepositoryCannotRedirectTheStore(t *testing.T) {
	for _, name := range []string{".docent", ".docent/feedback.db", ".docent/feedback.db-wal", ".docent/feedback.db-shm", ".docent/.gitignore"} {
		dir, outside := t.TempDir(), t.TempDir()
		s, target := inProject(t, dir), outside
		if name != ".docent" {
			fixture.Must(t, os.Mkdir(filepath.Join(dir, ".docent"), 0o700))
			target = filepath.Join(outside, "file")
		}
		fixture.Link(t, dir, name, target)
		_, err := s.Submit(t.Context(), saying("one"), glaze)
		if written, _ := os.ReadDir(outside); len(written) > 0 || !strings.Contains(fmt.Sprint(err), "remove it") {
			t.Errorf("%s: got %v, and %v outside", name, err, written)
		}
	}
}

func TestPasswordsAreSeenAndNeverShown(t *testing.T) {
	for _, dsn := range []string{
		"postgres://u:hush@127.0.0.1/d", "postgres://u:12/hush@127.0.0.1/d", "postgres://u:a@hush@127.0.0.1:x/d", "postgres://u@x:hush@127.0.0.1/d", "postgres://127.0.0.1/d?password=hush",
		"postgres://127.0.0.1/d?pass%77ord=hush", "host=127.0.0.1 password = hush", "mysql://u:hush@127.0.0.1/d", "postgres://u:%hush@127.0.0.1/d",
	} {
		if s, err := NewStore(dsn); !HasPassword(dsn) || strings.Contains(fmt.Sprint(s, err), "hush") {
			t.Errorf("%s: seen %t; got %v, %v", dsn, HasPassword(dsn), s, err)
		}
	}
	for _, dsn := range []string{"postgres://u@127.0.0.1:5432/d?passfile=/p", "postgres://[::1]:5432/d", `C:\a@b\feedback.db`} {
		equal(t, dsn, HasPassword(dsn), false)
	}
}

func TestIDsAreCompleted(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "f.db"))
	var shared, id string
	for seen := map[string]bool{}; shared == ""; seen[id[:1]] = true {
		if id = submit(t, s, fmt.Sprint(len(seen)), glaze); seen[id[:1]] {
			shared = id[:1]
		}
	}
	ids, err := s.Complete(t.Context(), []string{id, strings.ToUpper(id[:8])})
	fixture.Must(t, err)
	equal(t, "ids", ids, []string{id})
	for prefix, want := range map[string]string{shared: "several reports", "": "no report", "z": "no report"} {
		if _, err := s.Complete(t.Context(), []string{prefix}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
}
