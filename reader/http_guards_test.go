package reader_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

func TestEveryRouteIsGuardedBeforeAuthentication(t *testing.T) {
	server, err := reader.Open(reader.Options{
		Source: fixture.Dir(t, kiln), Auth: auth.Options{Token: strings.Repeat("k", 40)},
		Guards: reader.Guards{AllowHosts: []string{"kiln.test"}, AllowOrigins: []string{"https://app.test"}},
	})
	fixture.Must(t, err)
	defer server.Close()
	ask := func(method, url, origin string) *httptest.ResponseRecorder {
		answer, request := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), method, url, nil)
		request.Header = http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"GET"}}
		server.ServeHTTP(answer, request)
		return answer
	}
	for _, route := range reader.Routes(reader.EndpointPath) {
		url, own, foreign := "http://kiln.test"+route.Path, "https://app.test", ""
		if route.Kind == reader.Card || route.Kind == reader.Metadata {
			own, foreign = "*", "*"
		}
		equal(t, url+" at another host", ask("GET", "http://evil.test"+route.Path, "https://app.test").Code, 403)
		equal(t, url+" preflight", ask("OPTIONS", url, "https://app.test").Code, 204)
		equal(t, url+" to its page", ask("GET", url, "https://app.test").Header().Get("Access-Control-Allow-Origin"), own)
		equal(t, url+" to another", ask("GET", url, "https://evil.test").Header().Get("Access-Control-Allow-Origin"), foreign)
	}
}
