package webguard

import (
	"cmp"
	"container/list"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	headerTime     = 10 * time.Second
	requestTime    = 30 * time.Second
	answerTime     = 30 * time.Second
	idleTime       = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	maxConnections = 4096
)

// Listen opens a TCP address. A bare port means loopback.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = net.JoinHostPort("127.0.0.1", address)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// OnLoopback reports whether only this machine can reach a listener.
func OnLoopback(listener net.Listener) bool {
	address, ok := listener.Addr().(*net.TCPAddr)
	return ok && address.IP.IsLoopback()
}

// A Server serves HTTP with deadlines and a bound on connections.
type Server struct {
	Handler http.Handler
	Logger  *slog.Logger
	// CallTime is the longest that the handler works on a request.
	CallTime time.Duration
	// ShutdownDelay is how long it goes on serving while [Stopping] tells load balancers to look elsewhere.
	ShutdownDelay time.Duration

	maxConnections int
}

// A serving is what requests know of their listener.
type serving struct {
	outside bool
	until   context.Context
}

type servingKey struct{}

func listensOutside(ctx context.Context) bool {
	s, ok := ctx.Value(servingKey{}).(serving)
	return ok && s.outside
}

// Stopping reports whether the Server that a request came to is about to stop.
func Stopping(ctx context.Context) bool {
	s, ok := ctx.Value(servingKey{}).(serving)
	return ok && s.until.Err() != nil
}

// Serve serves until ctx is done and the delay has passed, then answers the requests in flight.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	base := context.WithValue(context.WithoutCancel(ctx), servingKey{}, serving{!OnLoopback(listener), ctx})
	open := &connections{limit: cmp.Or(s.maxConnections, maxConnections), places: map[net.Conn]*list.Element{}}
	server := &http.Server{
		Handler:           s.Handler,
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       requestTime,
		WriteTimeout:      requestTime + s.CallTime + answerTime, // it runs from the end of the headers
		IdleTimeout:       idleTime,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return base },
		ConnContext:       open.opened,
		ConnState:         open.changed,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	if s.ShutdownDelay > 0 {
		s.Logger.Info("stopping in " + s.ShutdownDelay.String() + "; a second signal stops at once")
		time.Sleep(s.ShutdownDelay)
	}
	grace, cancel := context.WithTimeout(base, maxQueueTime+s.CallTime)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.Logger.Warn("closing the connections of clients that have not finished")
	return server.Close()
}
