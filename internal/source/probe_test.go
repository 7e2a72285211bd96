package source

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestServesGit(t *testing.T) {
	dir := fixture.Repo(t, fixture.Files{"a.md": "# A\n"})
	forge, other := httptest.NewServer(backend(t, dir)), httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer forge.Close()
	defer other.Close()
	if !ServesGit(t.Context(), forge.URL+"/"+filepath.Base(dir)) || ServesGit(t.Context(), other.URL) {
		t.Error("a repository and a web site are not told apart")
	}
}
