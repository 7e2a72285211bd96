package webguard

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

// A workshop has one place for work. Its handler tells of each request that reaches it.
type workshop struct {
	t        *testing.T
	address  string
	reached  chan struct{}
	finished chan struct{}
}

func openWorkshop(t *testing.T, connections int) workshop {
	listener, err := Listen(t.Context(), "0")
	fixture.Must(t, err)
	s := workshop{t, listener.Addr().String(), make(chan struct{}, 100), make(chan struct{})}
	g := guardWith(t, Options{})
	g.work, g.patience = make(chan struct{}, 1), 200*time.Millisecond
	handler := g.Wrap(Policy{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			s.reached <- struct{}{}
		}
		if _, err := io.ReadAll(r.Body); err != nil || !Admit(w, r) {
			return
		}
		switch r.URL.Path {
		case "/work":
			s.reached <- struct{}{}
			<-s.finished
		case "/endless":
			s.reached <- struct{}{}
			for chunk, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		case "/panic":
			panic(http.ErrAbortHandler)
		}
	}))
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() {
		ended <- Server{Handler: handler, Logger: quiet, maxConnections: connections}.Serve(ctx, listener)
	}()
	t.Cleanup(func() {
		stop()
		fixture.Must(t, <-ended)
	})
	return s
}

func (s workshop) send(request string) net.Conn {
	conn, err := net.Dial("tcp", s.address)
	fixture.Must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	fixture.Must(s.t, conn.SetDeadline(time.Now().Add(5*time.Second)))
	fmt.Fprint(conn, request)
	return conn
}

func (s workshop) get(path string) net.Conn {
	return s.send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
}

func (s workshop) expect(conn net.Conn, want string) {
	s.t.Helper()
	got := "closed"
	if response, err := http.ReadResponse(bufio.NewReader(conn), nil); err == nil {
		got = fmt.Sprintf("%d(%s)", response.StatusCode, response.Header.Get("Retry-After"))
		response.Body.Close()
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		got = "silent"
	}
	if got != want {
		s.t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyWorkFillsTheCap(t *testing.T) {
	s := openWorkshop(t, 0)
	s.send("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
	<-s.reached
	s.get("/endless")
	<-s.reached
	s.expect(s.get("/panic"), "closed")
	s.expect(s.get("/"), "200()")

	working := s.get("/work")
	<-s.reached
	s.expect(s.get("/"), "503(5)")
	close(s.finished)
	s.expect(working, "200()")
	s.expect(s.get("/"), "200()")
}

func TestStalledConnectionsMakeRoom(t *testing.T) {
	s := openWorkshop(t, 3)
	working := s.get("/work")
	<-s.reached
	var stalled []net.Conn
	for range 6 {
		stalled = append(stalled, s.send("GET / HTTP/1.1\r\nHost: localhost\r\n"))
	}
	for _, conn := range stalled[:4] {
		s.expect(conn, "closed")
	}
	close(s.finished)
	s.expect(working, "200()")
	s.expect(s.get("/"), "200()")
}

// A wildcardListener is on loopback, but says that it is on every address.
type wildcardListener struct{ net.Listener }

func (wildcardListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestTheRateHoldsForLoopbackClientsOfAnOpenListener(t *testing.T) {
	listener, err := Listen(t.Context(), "0")
	fixture.Must(t, err)
	g := guardWith(t, Options{})
	g.limiter = NewLimiter(1, time.Hour, 1)
	go func() {
		_ = Server{Handler: g.Wrap(Policy{}, namesClient), Logger: quiet}.Serve(t.Context(), wildcardListener{listener}) // it ends with the test
	}()
	s := workshop{t: t, address: listener.Addr().String()}
	s.expect(s.get("/"), "200()")
	if g.limiter.Take(clientAt(addressOf("127.0.0.1"))) == 0 {
		t.Error("the request was not counted")
	}
}
