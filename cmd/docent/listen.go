package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/docent-mcp/docent/internal/config"
	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/metrics"
	"github.com/docent-mcp/docent/internal/webguard"
)

// defaultShutdownDelay gives a load balancer time to see that a replica is not ready.
const defaultShutdownDelay = 5 * time.Second

// listenFlags are those that both servers have.
type listenFlags struct {
	address  string
	settings config.Listening
}

func addListenFlags(command *cobra.Command) *listenFlags {
	f := &listenFlags{}
	flags, s := command.Flags(), &f.settings
	flags.StringVar(&f.address, "http", "", "serve HTTP on this `address`; a bare port means loopback")
	flags.StringSliceVar(&s.AllowHosts, "allow-host", nil, "also answer requests for this `host`; repeatable")
	flags.StringSliceVar(&s.AllowOrigins, "allow-origin", nil, "let web pages of this `origin` call the server; repeatable")
	flags.StringSliceVar(&s.TrustedProxies, "trusted-proxy", nil, "believe X-Forwarded-For from this `address or range`; repeatable")
	flags.StringVar(&s.Rate, "rate", "", "`requests` that one client may send: 600/m, or off (default: 50/s; off on loopback without a proxy)")
	flags.StringVar(&s.Metrics, "metrics", "", "serve Prometheus metrics at /metrics on this other `address`")
	flags.StringVar(&s.LogFormat, "log-format", "", "log as `text|json` (default: text)")
	flags.BoolVar(&s.AccessLog, "access-log", false, "log each request, by its route's name")
	flags.StringVar(&s.ShutdownDelay, "shutdown-delay", "", "after a signal, fail /readyz but serve for this `time` (default: 5s; 0s on loopback or a terminal)")
	return f
}

// A front is a server's log and, with --http, its listeners.
type front struct {
	logger *slog.Logger
	// status draws progress. It draws none into a JSON log.
	status *statusLine
	guards webguard.Options
	// listener is nil on standard input, and metrics without --metrics.
	listener, metricsListener net.Listener
	metrics                   *metrics.Metrics
	shutdownDelay             time.Duration
}

// open completes the flags from the operator's file, and listens at once, so
// that a port in use is reported before any docs are read.
func (f *listenFlags) open(command *cobra.Command, file config.Listening) (*front, error) {
	s := f.settings
	if f.address == "" && s.Metrics != "" {
		return nil, errors.New("--metrics counts HTTP requests; add --http")
	}
	front := &front{status: newStatusLine(os.Stderr), guards: webguard.Options{
		AllowHosts: orList(s.AllowHosts, file.AllowHosts), AllowOrigins: orList(s.AllowOrigins, file.AllowOrigins),
		TrustedProxies: orList(s.TrustedProxies, file.TrustedProxies), Rate: cmp.Or(s.Rate, file.Rate),
		AccessLog: s.AccessLog || file.AccessLog && !command.Flags().Changed("access-log"),
	}}
	switch format := cmp.Or(s.LogFormat, file.LogFormat, "text"); format {
	case "text":
		front.logger = slog.New(front.status)
	case "json":
		front.logger, front.status.terminal = slog.New(slog.NewJSONHandler(os.Stderr, nil)), false
	default:
		return nil, fmt.Errorf("%q is not a log format; give text or json", format)
	}
	if f.address == "" {
		return front, nil
	}
	if err := front.listen(command.Context(), f.address, cmp.Or(s.Metrics, file.Metrics), cmp.Or(s.ShutdownDelay, file.ShutdownDelay)); err != nil {
		front.close()
		return nil, err
	}
	return front, nil
}

func orList(flag, file []string) []string {
	if flag != nil {
		return flag
	}
	return file
}

func (f *front) listen(ctx context.Context, address, metricsAddress, delay string) (err error) {
	if f.listener, err = webguard.Listen(ctx, address); err != nil {
		return cannotListen(address, err)
	}
	if delay != "" {
		if f.shutdownDelay, err = time.ParseDuration(delay); err != nil || f.shutdownDelay < 0 {
			return fmt.Errorf("%q is not a shutdown delay; give a time such as 5s", delay)
		}
	} else if !webguard.OnLoopback(f.listener) && !isTerminal(os.Stderr) {
		f.shutdownDelay = defaultShutdownDelay
	}
	if metricsAddress != "" {
		if f.metricsListener, err = webguard.Listen(ctx, metricsAddress); err != nil {
			return fmt.Errorf("%w; give --metrics a free port of its own, as in --metrics 9090", err)
		}
		f.metrics = metrics.New(release())
		f.guards.Observer = f.metrics
	}
	return nil
}

// cannotListen suggests neither the port that failed nor a wider address than was asked for.
func cannotListen(address string, err error) error {
	if _, refused := errors.AsType[*os.SyscallError](err); refused {
		return fmt.Errorf("%w; stop the program that has the port, or give a free port on an address of this machine (--http 0 takes any)", err)
	}
	return fmt.Errorf("cannot listen on %q (%w); give a free port or HOST:PORT, as in --http 8080", address, err)
}

func (f *front) close() {
	for _, listener := range []net.Listener{f.listener, f.metricsListener} {
		if listener != nil {
			listener.Close()
		}
	}
}

// serve serves until ctx is done and the requests in flight are answered.
func (f *front) serve(ctx context.Context, handler http.Handler, endpointPath string) error {
	if f.metrics != nil {
		// Metrics outlast the server, to show how it drains.
		ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		f.logger.Info(fmt.Sprintf("metrics at http://%s/metrics", f.metricsListener.Addr()))
		go func() {
			if err := f.serveMetrics(ctx); ctx.Err() == nil {
				f.logger.Error("metrics are no longer served: " + err.Error())
			}
		}()
	}
	f.logger.Info(fmt.Sprintf("listening on http://%s%s", f.listener.Addr(), endpointPath))
	return webguard.Server{Handler: handler, Logger: f.logger, CallTime: mcpserver.CallDeadline, ShutdownDelay: f.shutdownDelay}.Serve(ctx, f.listener)
}

func (f *front) serveMetrics(ctx context.Context) error {
	guard, err := webguard.New(webguard.Options{Rate: "off"}, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", guard.Wrap(webguard.Policy{Access: webguard.Probe}, f.metrics))
	return webguard.Server{Handler: routes, Logger: f.logger}.Serve(ctx, f.metricsListener)
}
