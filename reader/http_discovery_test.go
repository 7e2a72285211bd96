package reader_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

// opened is a server that is reached without a socket.
type opened struct {
	*reader.Server
	t *testing.T
}

func open(t *testing.T, files fixture.Files, place reader.Place) opened {
	t.Helper()
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, files)
	server, err := reader.Open(reader.Options{Source: dir, Place: place})
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	return opened{server, t}
}

func (o opened) ask(method, target, body string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(o.t.Context(), method, "https://docs.example.com"+target, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "*/*")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	o.ServeHTTP(answer, request)
	return answer
}

func decoded[T any](t *testing.T, answer *httptest.ResponseRecorder) (value T) {
	t.Helper()
	equal(t, "status", answer.Code, http.StatusOK)
	fixture.Must(t, json.Unmarshal(answer.Body.Bytes(), &value))
	return value
}

type discovery struct {
	Transport, URL, Instructions string
	Clients                      map[string]struct{ File, Configuration string }
}

func TestDiscoveryGivesEachHostItsConfiguration(t *testing.T) {
	o := open(t, fixture.Files{"docent.yaml": "name: Kiln \"Docs\"\n"}, reader.Place{PublicURL: "https://docs.example.com/kiln/"})
	d := decoded[discovery](t, o.ask("GET", "/kiln/mcp", "", "X-Forwarded-Host: other.test", "Forwarded: host=other.test"))
	equal(t, "transport and URL", d.Transport+" "+d.URL, "streamable-http https://docs.example.com/kiln/mcp")
	contains(t, d.Instructions, "get_context")
	for host, want := range map[string]string{
		"claude-code": `{"mcpServers":{"kiln-docs":{"type":"http","url":"URL"}}}`,
		"codex":       `{"mcp_servers":{"kiln-docs":{"url":"URL"}}}`,
		"cursor":      `{"mcpServers":{"kiln-docs":{"url":"URL"}}}`,
		"vscode":      `{"servers":{"kiln-docs":{"type":"http","url":"URL"}}}`,
		"gemini":      `{"mcpServers":{"kiln-docs":{"httpUrl":"URL"}}}`,
	} {
		parse := json.Unmarshal
		if strings.HasSuffix(d.Clients[host].File, ".toml") {
			parse = toml.Unmarshal
		}
		var file map[string]map[string]map[string]string
		fixture.Must(t, parse([]byte(d.Clients[host].Configuration), &file))
		got, err := json.Marshal(file)
		fixture.Must(t, err)
		equal(t, host, string(got), strings.Replace(want, "URL", d.URL, 1))
	}
	equal(t, "a stream", o.ask("GET", "/kiln/mcp", "", "Accept: application/json, text/event-stream").Code, http.StatusMethodNotAllowed)
}

func TestWithoutAPublicURLOnlyLoopbackKnowsItsAddress(t *testing.T) {
	d := decoded[discovery](t, open(t, nil, reader.Place{}).ask("GET", "/mcp", ""))
	equal(t, "URL", d.URL, "/mcp")
	equal(t, "clients", len(d.Clients), 0)
	s := serve(t, fixture.Dir(t, kiln))
	contains(t, s.request("GET", "/mcp", "", "Accept: */*"), `"url":"`+s.url+`/mcp"`, ".cursor/mcp.json")
}

func TestCardsAgreeWithTheServer(t *testing.T) {
	o := open(t, fixture.Files{"docent.yaml": "name: Ofen für Töpfer\ndescription: " + strings.Repeat("Très long. ", 30)}, reader.Place{PublicURL: "https://docs.example.com"})
	type card struct {
		Schema                     string `json:"$schema"`
		Name, Version, Description string
		Remotes                    []struct{ Type, URL string }
		Tools                      []struct{ Name string }
	}
	answer := o.ask("GET", "/mcp/server-card", "")
	c := decoded[card](t, answer)
	if !regexp.MustCompile(`^com\.example\.docs/[a-zA-Z0-9._-]+$`).MatchString(c.Name) || c.Version == "" || len([]rune(c.Description)) > 100 || c.Tools != nil {
		t.Errorf("got %s", answer.Body)
	}
	equal(t, "schema", c.Schema, "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json")
	equal(t, "remote", c.Remotes[0].Type+" "+c.Remotes[0].URL, "streamable-http https://docs.example.com/mcp")
	equal(t, "asked again", o.ask("GET", "/mcp/server-card", "", "If-None-Match: "+answer.Header().Get("ETag")).Code, http.StatusNotModified)
	contains(t, o.ask("GET", "/.well-known/ai-catalog.json", "").Body.String(), `"identifier":"urn:air:docs.example.com:mcp:`, `"url":"https://docs.example.com/mcp/server-card"`)
	contains(t, o.ask("GET", "/guide/install", "").Header().Get("Link"), `<https://docs.example.com/mcp/server-card>; rel="mcp-server-card"`)

	listed := decoded[struct{ Result card }](t, o.ask("POST", "/mcp", listTools)).Result.Tools
	older := decoded[struct{ Servers []card }](t, o.ask("GET", "/.well-known/mcp/server-cards.json", "")).Servers[0]
	equal(t, "the same card", fmt.Sprint(decoded[card](t, o.ask("GET", "/.well-known/mcp/server-card.json", ""))), fmt.Sprint(older))
	equal(t, "number of tools", len(older.Tools), len(listed))
}

func TestEveryRouteIsBelowTheBasePath(t *testing.T) {
	for base, place := range map[string]reader.Place{
		"":      {PublicURL: "https://docs.example.com/kiln", BasePath: "/", Endpoint: "agents/"},
		"/kiln": {BasePath: "kiln/", Endpoint: "/agents"},
	} {
		o := open(t, nil, place)
		_, err := o.Wait(t.Context())
		fixture.Must(t, err)
		for _, route := range reader.Routes("/agents") {
			if route.Kind == reader.Pages || route.Kind == reader.Metadata {
				continue
			}
			answer := o.ask("GET", base+route.Path, "")
			if answer.Code != http.StatusOK || !strings.HasPrefix(answer.Header().Get("Content-Type"), route.MediaType) {
				t.Errorf("%s%s: got %d %s", base, route.Path, answer.Code, answer.Header().Get("Content-Type"))
			}
			equal(t, "beside the base", o.ask("GET", "/kilns"+route.Path, "").Code, http.StatusNotFound)
			want := map[bool]int{true: http.StatusOK, false: http.StatusMethodNotAllowed}[route.Kind == reader.Endpoint]
			equal(t, "POST "+route.Path, o.ask("POST", base+route.Path, listTools).Code, want)
		}
		list := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_docs"}}`
		contains(t, o.ask("POST", base+"/agents/", list).Body.String(), `"markdownUrl":"`+strings.TrimSuffix(place.PublicURL+base, "/")+`/guide/install.md"`)
	}
}

func TestMCPCanBeTurnedOff(t *testing.T) {
	for _, o := range []opened{open(t, fixture.Files{"docent.yaml": "mcp:\n  enabled: false\n"}, reader.Place{}), open(t, nil, reader.Place{NoMCP: true})} {
		for _, route := range reader.Routes(reader.EndpointPath) {
			answer := o.ask("GET", route.Path, "")
			if route.AboutMCP() {
				equal(t, route.Path, [2]int{answer.Code, o.ask("POST", route.Path, listTools).Code}, [2]int{404, 404})
			}
			if all := answer.Header().Get("Link") + answer.Body.String(); strings.Contains(strings.ToLower(all), "mcp") {
				t.Errorf("%s speaks of MCP: %s", route.Path, all)
			}
		}
	}
}

func TestAFaultyPlaceIsRefused(t *testing.T) {
	for _, place := range []reader.Place{
		{PublicURL: "example.com"}, {PublicURL: "https://" + url.UserPassword("me", "word").String() + "@example.com"}, {PublicURL: "https://example.com/?a"},
		{BasePath: "/a/../b"}, {BasePath: "/a b"}, {Endpoint: "/"}, {Endpoint: "/healthz"},
	} {
		if _, err := reader.Open(reader.Options{Source: fixture.Dir(t, kiln), Place: place}); err == nil || strings.Contains(err.Error(), "word") {
			t.Errorf("%+v: got %v", place, err)
		}
	}
}
