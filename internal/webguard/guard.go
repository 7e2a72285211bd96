// Package webguard stands between the network and Docent's HTTP handlers. It
// decides which hosts, web pages and clients are answered, and how much at once.
package webguard

import (
	"context"
	"log/slog"
	"math"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Options configure New. The zero value is safe on any socket.
type Options struct {
	// AllowHosts are names that a request's Host may have, besides loopback's and the public URL's.
	AllowHosts []string
	// AllowOrigins are the web pages that may read answers, such as https://app.example.com, or "*".
	AllowOrigins []string
	// TrustedProxies are the addresses and CIDR ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
	// Rate is what one client may ask, such as "50/s", "600/m" or "off". If empty, it is
	// 50/s, but off on a loopback listener without TrustedProxies.
	Rate string
	// AccessLog logs a line for each request.
	AccessLog bool
	// Observer, if set, is told of each request.
	Observer Observer

	// PublicURL and Private, which says that the routes need a token, are filled in by the server that is guarded.
	PublicURL string
	Private   bool
}

// An Observer counts what is served. No client chooses any of the values that it is given.
type Observer interface {
	// Request has an empty refusal unless a guard refused it.
	Request(route string, status int, refusal string, took time.Duration)
	ToolCall(tool, outcome string, took time.Duration)
}

// A Policy is how one route is guarded.
type Policy struct {
	// Route names it in logs and metrics.
	Route  string
	Access Access
}

// An Access says who may call a route.
type Access uint8

// The kinds of access.
const (
	// Endpoint refuses an Origin that is not allowed.
	Endpoint Access = iota
	// Content answers any Origin, but a browser shows the answer only to those that are allowed.
	Content
	// AnyOrigin may be read by every web page.
	AnyOrigin
	// Probe is Content that has no rate, and that a load balancer may ask for by IP address.
	Probe
)

// A Guard holds the limits that the routes of one server share.
type Guard struct {
	hosts   hostList
	origins originList
	proxies proxyList
	// limiter is nil if the rate is off. Unless rateEverywhere, it spares a loopback listener.
	limiter        *Limiter
	rateEverywhere bool
	work           chan struct{}
	patience       time.Duration

	logger    *slog.Logger
	accessLog bool
	observer  Observer
	proxyHint sync.Once
}

// New checks the options.
func New(options Options, logger *slog.Logger) (g *Guard, err error) {
	g = &Guard{
		rateEverywhere: options.Rate != "" || len(options.TrustedProxies) > 0,
		work:           make(chan struct{}, MaxWork), patience: maxQueueTime,
		logger: logger, accessLog: options.AccessLog, observer: options.Observer,
	}
	if g.origins, err = newOriginList(options); err != nil {
		return nil, err
	}
	if g.hosts, err = newHostList(options); err != nil {
		return nil, err
	}
	if g.proxies, err = newProxyList(options.TrustedProxies); err != nil {
		return nil, err
	}
	if g.limiter, err = LimiterOf(options.Rate, 1); err != nil {
		return nil, err
	}
	return g, nil
}

// Wrap guards a route. It belongs outside authentication, and [Admit] inside.
func (g *Guard) Wrap(policy Policy, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{ResponseWriter: w, guard: g, started: time.Now()}
		var unbelieved bool
		if v.client, unbelieved = g.proxies.clientOf(r); unbelieved {
			g.proxyHint.Do(func() {
				g.logger.Warn("X-Forwarded-For is ignored, so clients are not told apart; if this peer is your proxy, name it with --trusted-proxy", "peer", r.RemoteAddr)
			})
		}
		r = r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
		defer v.end(policy, r)
		if g.passes(policy, v, r) {
			next.ServeHTTP(v, r)
		}
		v.status.CompareAndSwap(0, http.StatusOK)
	})
}

// passes answers the request itself if it reports false.
func (g *Guard) passes(policy Policy, v *visit, r *http.Request) bool {
	local, overTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	onLoopback := overTCP && local.IP.IsLoopback()
	if !g.hosts.allows(r.Host, onLoopback, policy.Access == Probe) {
		Refuse(v, r, http.StatusForbidden, "host", "This server does not answer to that Host. Its operator can add it with --public-url or --allow-host.")
		return false
	}
	if !g.origins.passes(policy.Access, v, r) {
		return false
	}
	if g.limiter == nil || policy.Access == Probe {
		return true
	}
	if g.rateEverywhere || overTCP && !onLoopback || listensOutside(r.Context()) {
		if wait := g.limiter.Take(v.client); wait > 0 {
			seconds := strconv.Itoa(int(math.Ceil(wait.Seconds())))
			v.Header().Set("Retry-After", seconds)
			Refuse(v, r, http.StatusTooManyRequests, "rate", "Too many requests from your address. Try again in "+seconds+" s.")
			return false
		}
	}
	return true
}
