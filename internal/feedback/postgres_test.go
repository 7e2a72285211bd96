//go:build services

package feedback

import (
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/postgres"
)

func init() {
	databases["PostgreSQL"] = func(t *testing.T) func() string { return postgres.Start(t).NewDatabase }
}

func TestAStoreOutlastsItsServer(t *testing.T) {
	server := postgres.Start(t)
	dsn := server.NewDatabase()
	early := open(t, dsn)
	submit(t, early, "before", glaze)
	if _, err := prepared(t.Context(), strings.Replace(dsn, postgres.Password, "hush", 1)); err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("with a wrong password: %v", err)
	}
	server.Stop()
	late, err := NewStore(dsn)
	fixture.Must(t, err)
	defer late.Close()
	for _, s := range []*Store{early, late} {
		if _, err := s.Submit(t.Context(), saying("during"), glaze); err == nil || strings.Contains(err.Error(), postgres.Password) {
			t.Errorf("while it is down: %v", err)
		}
	}
	server.Resume()
	submit(t, early, "after", glaze)
	submit(t, late, "later", glaze)
	equal(t, "reports", len(all(t, late, Filter{})), 3)
}
