package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

// withTools adds tools that work, fail, and call another server in this process.
func withTools(server *mcp.Server) *mcp.Server {
	Add(server, Tool{Name: "works"}, func(context.Context, *struct{}) (answer, error) {
		return answer{strings.Repeat("<a> & \"b\"\n\u2028\xff"+gap, 1000)}, nil
	})
	Add(server, Tool{Name: "fails"}, func(context.Context, *struct{}) (answer, error) { return answer{}, Invalid("Stop.", "No.") })
	Add(server, Tool{Name: "asks"}, func(ctx context.Context, _ *struct{}) (answer, error) {
		var out strings.Builder
		err := ServeStdio(ctx, withTools(quietServer()), strings.NewReader(hello+call(1, "fails")), &out, 1<<10)
		return answer{out.String()}, err
	})
	return server
}

var identity = &mcp.Implementation{Name: "test"}

func quietServer() *mcp.Server { return New(identity, slog.New(slog.DiscardHandler)) }

// callIn has an id that must not be taken for the gap.
func callIn(version, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":{"name":%q,"_meta":{%q:%q,%q:{}}}}`,
		gap, tool, mcp.MetaKeyProtocolVersion, version, mcp.MetaKeyClientCapabilities)
}

func TestRepliesOverHTTPAreThoseOfTheSDK(t *testing.T) {
	ours := httptest.NewServer(Endpoint(withTools(quietServer()), 1<<10))
	defer ours.Close()
	plain := withTools(mcp.NewServer(identity, nil))
	sdk := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return plain }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	defer sdk.Close()
	post := func(web *httptest.Server, version, tool string) (reply map[string]any) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, web.URL, strings.NewReader(callIn(version, tool)))
		fixture.Must(t, err)
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Mcp-Protocol-Version": {version}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {tool},
		}
		response, err := web.Client().Do(request)
		fixture.Must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		fixture.Must(t, err)
		if web == ours && response.ContentLength != int64(len(body)) {
			t.Errorf("%s in %s: Content-Length is %d, for %d bytes", tool, version, response.ContentLength, len(body))
		}
		fixture.Must(t, json.Unmarshal(body, &reply))
		return reply
	}
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for _, tool := range []string{"works", "fails", "asks", "unknown"} {
			got, want := post(ours, version, tool), post(sdk, version, tool)
			if !reflect.DeepEqual(got, want) || (got["result"] == nil) != (tool == "unknown") {
				t.Errorf("%s in %s:\n got %.300v\nwant %.300v", tool, version, got, want)
			}
		}
	}
}
