package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/internal/fixture"
)

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n"

func call(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`+"\n", id, tool)
}

type answer struct {
	Answer string `json:"answer"`
}

func testServer(log io.Writer, started func()) *mcp.Server {
	server := New(&mcp.Implementation{Name: "test"}, slog.New(slog.NewTextHandler(log, nil)))
	for name, handle := range map[string]func(context.Context) (answer, error){
		"slow": func(ctx context.Context) (answer, error) {
			started()
			time.Sleep(50 * time.Millisecond)
			return answer{"late"}, ctx.Err()
		},
		"stuck":  func(ctx context.Context) (answer, error) { <-ctx.Done(); return answer{"stuck"}, nil },
		"panics": func(context.Context) (answer, error) { panic("/private/one") },
		"errs":   func(context.Context) (answer, error) { return answer{}, errors.New("/private/two") },
	} {
		Add(server, Tool{Name: name}, func(ctx context.Context, _ *struct{}) (answer, error) { return handle(ctx) })
	}
	return server
}

func exchange(t *testing.T, input string) (output, log string) {
	t.Helper()
	var out, logged bytes.Buffer
	fixture.Must(t, ServeStdio(t.Context(), testServer(&logged, func() {}), strings.NewReader(input), &out, 1<<10))
	return out.String(), logged.String()
}

func TestCallsInFlightAreAnsweredAtTheEndOfInput(t *testing.T) {
	// On this clock a slow call ends only once the server has read all that it will.
	synctest.Test(t, func(t *testing.T) {
		input := hello
		for id := 1; id <= 3*maxCallsInFlight; id++ {
			input += call(id, "slow")
		}
		if output, _ := exchange(t, strings.TrimSpace(input)); strings.Count(output, `{"answer":"late"}`) != 3*maxCallsInFlight {
			t.Errorf("got %.500s", output)
		}
	})
}

func TestCallsInFlightAreAnsweredOnStop(t *testing.T) {
	in, client := io.Pipe()
	defer client.Close()
	go io.WriteString(client, hello+call(1, "slow")) //nolint:errcheck // a failure shows as a missing answer
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var out bytes.Buffer
	fixture.Must(t, ServeStdio(ctx, testServer(io.Discard, stop), in, &out, 1<<10))
	if !strings.Contains(out.String(), `{"answer":"late"}`) {
		t.Errorf("got %s", &out)
	}
}

func TestBadLinesAndHandlersEndNothing(t *testing.T) {
	output, log := exchange(t, "\uFEFF"+hello+"\r\nnot json\n["+strings.TrimSpace(call(1, "slow"))+"]\n"+`{"id":2}`+"\n"+call(3, strings.Repeat("x", 5000))+
		call(4, "panics")+call(5, "errs")+call(6, "slow")+call(6, "slow")+call(7, "stuck")+
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`+"\n")
	for _, want := range []string{`"id":null,"error":{"code":-32700`, "batches are not accepted", `"id":2,"error":{"code":-32600`,
		`"id":3,"error":{"code":-32600,"message":"The request is larger than the limit of 1 KiB`, `{"answer":"late"}`} {
		if !strings.Contains(output, want) {
			t.Errorf("missing %s in:\n%s", want, output)
		}
	}
	if strings.Count(output, `"code":"internal"`) != 2 || strings.Contains(output, "/private") || strings.Contains(output, `"id":7`) {
		t.Errorf("got:\n%s", output)
	}
	if !strings.Contains(log, "/private/one") || !strings.Contains(log, "/private/two") {
		t.Errorf("the log lacks the causes:\n%s", log)
	}
}

func TestToolWithoutArgumentsHasProperties(t *testing.T) {
	if output, _ := exchange(t, hello+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`); !strings.Contains(output, `"properties":{}`) {
		t.Errorf("got %s", output)
	}
}
