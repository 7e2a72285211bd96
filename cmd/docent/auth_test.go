package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

var kilnToGuard = fixture.Files{"docs/index.md": "# Kiln\n\nKiln bakes static sites.\n"}

// startLogged runs a server until the test ends. It returns where that listens, and a way to read its log.
func startLogged(t *testing.T, program string, args ...string) (address string, log func() string) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	fixture.Must(t, err)
	defer file.Close()
	server := exec.CommandContext(t.Context(), program, args...)
	server.Stdout, server.Stderr = file, file
	fixture.Must(t, server.Start())
	log = func() string {
		data, err := os.ReadFile(file.Name())
		fixture.Must(t, err)
		return string(data)
	}
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(log())
		}
	})
	fixture.Eventually(t, program+" listens", func() bool { return endpointLine.MatchString(log()) })
	return endpointLine.FindStringSubmatch(log())[1], log
}

func statusWith(t *testing.T, endpoint, token string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, endpoint, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	fixture.Must(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Authorization": {"Bearer " + token}}
	answer, err := http.DefaultClient.Do(request)
	fixture.Must(t, err)
	defer answer.Body.Close()
	return answer.StatusCode
}

func TestEachServerHasItsOwnStaticToken(t *testing.T) {
	const readers, authors = "one-token-for-all-readers", "one-token-for-all-authors"
	t.Setenv("DOCENT_TOKEN", readers+"\r\n") // as read from a file
	t.Setenv("DOCENT_AUTHOR_TOKEN", authors)
	dir := fixture.Repo(t, kilnToGuard)
	issuer := httptest.NewServer(http.NotFoundHandler())
	defer issuer.Close()
	for want, args := range map[[2]int][]string{
		{200, 401}: {"serve"},
		{401, 200}: {"author"},
		{401, 401}: {"serve", "--issuer", issuer.URL, "--resource", "https://docs.example.com/mcp"},
	} {
		endpoint, log := startLogged(t, "docent", append(args, dir, "--http", "0")...)
		if got := [2]int{statusWith(t, endpoint, readers), statusWith(t, endpoint, authors)}; got != want {
			t.Errorf("%v: got %v, want %v", args, got, want)
		}
		if strings.Contains(log(), "one-token") || strings.Contains(log(), "DOCENT_TOKEN is ignored") != (len(args) > 1) {
			t.Errorf("%v: the log is not as it should be", args)
		}
	}
}
