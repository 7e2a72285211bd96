package mcpserver

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestResultsAreThoseOfTheSDK(t *testing.T) {
	ask := func(server *mcp.Server, input string) (reply map[string]any) {
		var out strings.Builder
		fixture.Must(t, ServeStdio(t.Context(), withTools(server), strings.NewReader(input), &out, 1<<10))
		lines := strings.Split(strings.TrimSpace(out.String()), "\n")
		fixture.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &reply))
		return reply
	}
	for version, opening := range map[string]string{"": hello, "2025-11-25": hello, "2026-07-28": ""} {
		for _, tool := range []string{"works", "fails"} {
			input := opening + callIn(version, tool)
			got, want := ask(quietServer(), input), ask(mcp.NewServer(identity, nil), input)
			if !reflect.DeepEqual(got, want) || got["id"] != gap || got["result"] == nil {
				t.Errorf("%s in %q:\n got %.300v\nwant %.300v", tool, version, got, want)
			}
		}
	}
}

func TestFramesAreThoseOfTheSDK(t *testing.T) {
	for _, value := range []any{0.0, 7.0, "", `a"}<`} {
		id, err := jsonrpc.MakeID(value)
		fixture.Must(t, err)
		for _, message := range []jsonrpc.Message{
			&jsonrpc.Response{ID: id, Result: json.RawMessage(`{"a":{"b":"<"}}`)},
			&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: 1, Message: "no"}},
			&jsonrpc.Request{ID: id, Method: "ping"},
		} {
			got, err := encode(message)
			fixture.Must(t, err)
			if want, _ := jsonrpc.EncodeMessage(message); string(got) != string(want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}
