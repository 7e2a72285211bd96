package webguard

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// MaxWork is how many requests are worked on at once.
	MaxWork      = 64
	maxQueueTime = 10 * time.Second
)

// A visit is one request, and the writer of its answer. The MCP SDK calls tools
// and writes from goroutines of its own, hence the atomics.
type visit struct {
	http.ResponseWriter
	guard   *Guard
	client  Client
	started time.Time
	refusal string
	// connection is nil unless it was admitted on a Server.
	connection *connection

	status  atomic.Int32
	written atomic.Int64
	working atomic.Bool
	tool    atomic.Pointer[string]
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit {
	v, _ := ctx.Value(visitKey{}).(*visit)
	return v
}

// Admit waits for one of the places that bound concurrent work, or answers 503
// and reports false. Call it once the body is read. The place is given back as
// the answer starts, so neither a slow sender nor a slow reader holds one.
func Admit(w http.ResponseWriter, r *http.Request) bool {
	v := visitOf(r.Context())
	if v == nil || v.working.Load() {
		return true
	}
	if !v.guard.awaitPlace(r.Context()) {
		w.Header().Set("Retry-After", "5")
		Refuse(w, r, http.StatusServiceUnavailable, "busy", "The server is busy. Try again shortly.")
		return false
	}
	v.working.Store(true)
	if v.connection = connectionOf(r.Context()); v.connection != nil {
		v.connection.working.Store(true)
	}
	return true
}

func (g *Guard) awaitPlace(ctx context.Context) bool {
	select {
	case g.work <- struct{}{}:
		return true
	default: // most requests need no timer
	}
	select {
	case g.work <- struct{}{}:
		return true
	case <-time.After(g.patience):
	case <-ctx.Done():
	}
	return false
}

func (v *visit) answer(status int) {
	v.status.CompareAndSwap(0, int32(status))
	if v.working.CompareAndSwap(true, false) {
		if <-v.guard.work; v.connection != nil {
			v.connection.working.Store(false)
		}
	}
}

func (v *visit) WriteHeader(status int) {
	v.answer(status)
	v.ResponseWriter.WriteHeader(status)
}

func (v *visit) Write(p []byte) (int, error) {
	v.answer(http.StatusOK)
	n, err := v.ResponseWriter.Write(p)
	v.written.Add(int64(n))
	return n, err
}

func (v *visit) Flush() {
	v.answer(http.StatusOK)
	_ = http.NewResponseController(v.ResponseWriter).Flush() // the client has gone
}

func (v *visit) Unwrap() http.ResponseWriter { return v.ResponseWriter }

var loggedMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodOptions, http.MethodDelete}

// end reports the request. Of what the client wrote, it passes on nothing.
func (v *visit) end(policy Policy, r *http.Request) {
	v.answer(http.StatusInternalServerError) // only a panic leaves no status
	g, status, took := v.guard, int(v.status.Load()), time.Since(v.started)
	if g.observer != nil {
		g.observer.Request(policy.Route, status, v.refusal, took)
	}
	if !g.accessLog {
		return
	}
	method := "other"
	if slices.Contains(loggedMethods, r.Method) {
		method = r.Method
	}
	attrs := []slog.Attr{
		slog.String("route", policy.Route), slog.String("method", method), slog.Int("status", status),
		slog.Int64("bytes", v.written.Load()), slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("client", v.client.String()),
	}
	if tool := v.tool.Load(); tool != nil {
		attrs = append(attrs, slog.String("tool", *tool))
	}
	if v.refusal != "" {
		attrs = append(attrs, slog.String("refusal", v.refusal))
	}
	g.logger.LogAttrs(r.Context(), slog.LevelInfo, "request", attrs...)
}

// ToolCalled reports a call of a registered tool, if it came through a Guard.
func ToolCalled(ctx context.Context, tool, outcome string, took time.Duration) {
	if v := visitOf(ctx); v != nil {
		if v.tool.Store(&tool); v.guard.observer != nil {
			v.guard.observer.ToolCall(tool, outcome, took)
		}
	}
}

// Refuse answers a POST with a JSON-RPC error, and any other request with text.
// The reason is one fixed word, for logs and metrics.
func Refuse(w http.ResponseWriter, r *http.Request, status int, reason, message string) {
	if v := visitOf(r.Context()); v != nil {
		v.refusal = reason
	}
	w.Header().Set("Cache-Control", "no-store")
	if r.Method != http.MethodPost {
		http.Error(w, message, status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	quoted, _ := json.Marshal(message) // any string can be encoded
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":%s}}`, quoted)
}
