package main

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func TestSearchSendsTheToken(t *testing.T) {
	docs, err := reader.Open(reader.Options{Source: fixture.Dir(t, fixture.Files{"keys.md": "# Rotate keys\n"})})
	fixture.Must(t, err)
	defer docs.Close()
	token := rand.Text()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+token {
			docs.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "refused: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer server.Close()
	for sent, want := range map[string]string{token: "Rotate keys", "": "set DOCENT_TOKEN", "mistaken": "does not accept DOCENT_TOKEN"} {
		t.Setenv("DOCENT_TOKEN", sent)
		var out strings.Builder
		command := searchCommand()
		command.SetArgs([]string{"--from", server.URL, "keys"})
		command.SetOut(&out)
		command.SetErr(&out)
		if err := command.ExecuteContext(t.Context()); (err == nil) != (sent == token) || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "mistaken") {
			t.Errorf("want %q, got %v:\n%s", want, err, &out)
		}
	}
}
