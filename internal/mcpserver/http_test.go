package mcpserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestALongReplyStatesItsLength(t *testing.T) {
	long := strings.Repeat("word ", 20_000)
	server := testServer(io.Discard, func() {})
	Add(server, Tool{Name: "long"}, func(context.Context, *struct{}) (answer, error) { return answer{long}, nil })
	web := httptest.NewServer(Endpoint(server, 1<<10))
	defer web.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, web.URL, strings.NewReader(call(1, "long")))
	fixture.Must(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := web.Client().Do(request)
	fixture.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	fixture.Must(t, err)
	if response.ContentLength != int64(len(body)) || !strings.HasSuffix(string(body), long+`"}}}`) {
		t.Errorf("Content-Length is %d, for %d bytes that begin %.200s", response.ContentLength, len(body), body)
	}
}
