package reader_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/reader"
)

// request returns the status, the content type and the body on one line.
func (s served) request(method, path, body string, headers ...string) string {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, io.MultiReader(strings.NewReader(body)))
	fixture.Must(s.t, err)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if req.Header.Set(name, value); name == "Host" {
			req.Host = value
		}
	}
	response, err := http.DefaultClient.Do(req)
	fixture.Must(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	fixture.Must(s.t, err)
	return response.Status + " " + response.Header.Get("Content-Type") + " " + string(content)
}

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func TestEveryProtocolVersionOnOneEndpoint(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	equal(t, "newest", s.InitializeResult().ProtocolVersion, "2026-07-28")
	for _, version := range []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		hello := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
		contains(t, s.request("POST", "/mcp", hello), "200 OK application/json", `"protocolVersion":"`+version, "get_context answers")
		contains(t, s.request("POST", "/mcp", listTools, "MCP-Protocol-Version: "+version), "200 OK application/json", "search_docs")
	}
}

func TestHTTPGuards(t *testing.T) {
	s := serve(t, fixture.Dir(t, kiln))
	for origin, want := range map[string]string{
		s.url: "200", "http://localhost:6274": "200", "https://evil.test": "403", "null": "403", "http://localhost.evil.test": "403", "http://203.0.113.9": "403",
	} {
		equal(t, origin, s.request("POST", "/mcp", listTools, "Origin: "+origin)[:3], want)
	}
	contains(t, s.request("POST", "/mcp", listTools, "Host: evil.test"), "403")
	contains(t, s.request("GET", "/mcp", "", "Accept: text/event-stream"), "405")
	contains(t, s.request("POST", "/mcp", " ["+listTools+"]"), "400", "batches")
	contains(t, s.request("POST", "/mcp", listTools+strings.Repeat(" ", 64<<10)), "413", "64 KiB")
	contains(t, s.request("POST", "/", listTools), "404", "/mcp")
}

func TestHandshakeAndHealthWhileIndexing(t *testing.T) {
	release := make(chan struct{})
	dir := fixture.Dir(t, kiln)
	fixture.Write(t, dir, fixture.Files{"docent.yaml": "instructions: Mind the heat."})
	s := serveWith(t, reader.Options{Source: dir, Progress: func(string, int, int) { <-release }})
	contains(t, s.InitializeResult().Instructions, "Mind the heat.")
	contains(t, s.request("GET", "/healthz", ""), "200")
	contains(t, s.request("GET", "/readyz", ""), "503", "indexing")
	close(release)
	built := s.call("list_docs", `{}`).Provenance.BuildHash
	contains(t, s.request("GET", "/readyz", ""), "200", built)
}
