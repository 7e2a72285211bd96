package webguard

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The local addresses that a request is said to have arrived at.
const (
	loopback = "127.0.0.1:8080"
	outside  = "192.0.2.1:8080"
)

var quiet = slog.New(slog.DiscardHandler)

func guardWith(t testing.TB, options Options) *Guard {
	t.Helper()
	g, err := New(options, quiet)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// request takes "Host", "Peer" and "Method" among its headers.
func request(local string, headers ...string) *http.Request {
	ctx := context.WithValue(context.Background(), http.LocalAddrContextKey, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(local)))
	r := httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/", nil)
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "Host":
			r.Host = value
		case "Peer":
			r.RemoteAddr = value
		case "Method":
			r.Method = value
		default:
			r.Header.Add(name, value)
		}
	}
	return r
}

var namesClient = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, ClientOf(r.Context())) })

func ask(g *Guard, access Access, local string, headers ...string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	g.Wrap(Policy{Access: access}, namesClient).ServeHTTP(answer, request(local, headers...))
	return answer
}

func TestHosts(t *testing.T) {
	plain := guardWith(t, Options{})
	named := guardWith(t, Options{PublicURL: "https://Docs.Example.com/kiln", AllowHosts: []string{" Kiln_1:80", "bücher.test", "2001:DB8::1"}})
	for _, c := range []struct {
		guard        *Guard
		access       Access
		local, hosts string
		want         int
	}{
		{plain, Endpoint, loopback, "localhost LOCALHOST.:1 127.0.0.1:8080 [::1]:8080", 200},
		{plain, Content, loopback, "evil.test localhost.evil.test 0.0.0.0:8080 192.0.2.1", 403},
		{plain, AnyOrigin, loopback, "evil.test", 403},
		{plain, Endpoint, outside, "any.test 192.0.2.1", 200},
		{named, Endpoint, loopback, "docs.example.com DOCS.example.com.:443 kiln_1:9 xn--bcher-kva.test [2001:db8::1]:80 localhost", 200},
		{named, Endpoint, outside, "evil.test example.com a.docs.example.com 192.0.2.1", 403},
		{named, Probe, outside, "192.0.2.1:8080 [2001:db8::2]", 200},
		{named, Probe, outside, "evil.test", 403},
	} {
		for host := range strings.FieldsSeq(c.hosts) {
			if got := ask(c.guard, c.access, c.local, "Host: "+host).Code; got != c.want {
				t.Errorf("%s at %s: %d, want %d", host, c.local, got, c.want)
			}
		}
	}
}

func TestOrigins(t *testing.T) {
	named := guardWith(t, Options{PublicURL: "https://docs.test:443/kiln", AllowOrigins: []string{"HTTPS://App.test/", "chrome-extension://abc"}})
	all := guardWith(t, Options{AllowOrigins: []string{"*"}})
	for _, c := range []struct {
		guard             *Guard
		access            Access
		host, origins     string
		status, preflight int
		readable          bool
	}{
		{named, Endpoint, "docs.test", "https://docs.test https://app.test chrome-extension://abc", 200, 204, true},
		{named, Endpoint, "docs.test", "http://docs.test https://app.test:8443 https://app.test.evil.test null http://localhost", 403, 403, false},
		{named, Endpoint, "localhost", "http://localhost:6274", 200, 403, false},
		{named, Content, "localhost", "https://evil.test http://localhost:3000 null", 200, 403, false},
		{named, Content, "docs.test", "https://app.test", 200, 204, true},
		{named, Probe, "docs.test", "https://evil.test", 200, 403, false},
		{named, AnyOrigin, "docs.test", "https://evil.test null", 200, 204, true},
		{all, Endpoint, "docs.test", "https://any.test", 200, 204, true},
		{all, Endpoint, "localhost", "https://any.test", 403, 403, false},
		{all, Content, "127.0.0.1:8080", "https://any.test", 200, 403, false},
	} {
		for origin := range strings.FieldsSeq(c.origins) {
			headers := []string{"Host: " + c.host, "Origin: " + origin}
			answer := ask(c.guard, c.access, outside, headers...)
			preflight := ask(c.guard, c.access, outside, append(headers, "Method: OPTIONS", "Access-Control-Request-Method: POST")...)
			reader := answer.Header().Get("Access-Control-Allow-Origin")
			if answer.Code != c.status || preflight.Code != c.preflight || (reader != "") != c.readable || reader != "*" && answer.Header().Get("Vary") != "Origin" {
				t.Errorf("%s to %s: %d %v, preflight %d", origin, c.host, answer.Code, answer.Header(), preflight.Code)
			}
			if c.readable && (!strings.Contains(preflight.Header().Get("Access-Control-Allow-Headers"), "Mcp-Method, Mcp-Name") ||
				!strings.Contains(answer.Header().Get("Access-Control-Expose-Headers"), "WWW-Authenticate")) {
				t.Errorf("%s: %v, preflight %v", origin, answer.Header(), preflight.Header())
			}
		}
	}
	if got := ask(named, Endpoint, loopback, "Origin: https://app.test", "Origin: https://evil.test").Code; got != http.StatusForbidden {
		t.Errorf("two origins: %d", got)
	}
}

func TestBadOptions(t *testing.T) {
	bad := []Options{{AllowOrigins: []string{"*"}, Private: true}}
	for _, value := range []string{"", "*.a.test", "https://*.a.test", "https://a.test/path", "a b"} {
		bad = append(bad, Options{AllowHosts: []string{value}}, Options{AllowOrigins: []string{value}}, Options{TrustedProxies: []string{value}})
	}
	for _, rate := range []string{"50", "0/s", "-1/s", "5/d", "1e99/s"} {
		bad = append(bad, Options{Rate: rate})
	}
	for _, options := range append(bad, Options{AllowHosts: []string{"https://a.test"}}, Options{AllowOrigins: []string{"a.test"}}, Options{AllowOrigins: []string{"null"}}) {
		if _, err := New(options, quiet); err == nil || !strings.Contains(err.Error(), "such as") {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestClients(t *testing.T) {
	g := guardWith(t, Options{TrustedProxies: []string{"10.0.0.0/8", "::1"}})
	for _, c := range [][3]string{
		{"192.0.2.9:1", "198.51.100.1", "192.0.2.9"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"10.0.0.1:1", "203.0.113.5, 198.51.100.1 ,10.2.2.2", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:1", "203.0.113.5|198.51.100.1:443", "198.51.100.1"},
		{"10.0.0.1:1", "203.0.113.5, unknown, 10.2.2.2", "10.2.2.2"},
		{"[::1]:1", "[2001:db8:1:2:3::4]", "2001:db8:1:2::/64"},
		{"[::1]:1", "::ffff:198.51.100.1", "198.51.100.1"},
		{"@", "198.51.100.1", "local"},
	} {
		headers := []string{"Peer: " + c[0]}
		for line := range strings.SplitSeq(c[1], "|") {
			headers = append(headers, "X-Forwarded-For: "+line)
		}
		if got := ask(g, Content, outside, headers...).Body.String(); got != c[2] {
			t.Errorf("%q: %s", c, got)
		}
	}
}

func FuzzAClientCannotChooseItsAddress(f *testing.F) {
	f.Add("10.0.0.2,, [::1]:")
	g := guardWith(f, Options{TrustedProxies: []string{"10.0.0.0/8"}, Rate: "off"})
	f.Fuzz(func(t *testing.T, claimed string) {
		if got := ask(g, Content, outside, "Peer: 10.0.0.1:1", "X-Forwarded-For: "+claimed+", 198.51.100.1").Body.String(); got != "198.51.100.1" {
			t.Error(got)
		}
	})
}

func TestWhereTheRateHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			options Options
			access  Access
			local   string
			want    int
		}{
			{Options{}, Content, outside, 1000}, {Options{}, Content, loopback, 1100}, {Options{}, Probe, outside, 1100},
			{Options{TrustedProxies: []string{"127.0.0.1"}}, Endpoint, loopback, 1000},
			{Options{Rate: "OFF"}, Content, outside, 1100}, {Options{Rate: "600 / m"}, AnyOrigin, loopback, 600},
		} {
			g, answered := guardWith(t, c.options), 0
			for range 1100 {
				if ask(g, c.access, c.local).Code == http.StatusOK {
					answered++
				}
			}
			if answered != c.want {
				t.Errorf("%+v: %d answered", c, answered)
			}
		}
	})
}

func TestRetryAfterIsLongEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, got := guardWith(t, Options{Rate: "1/m"}), ""
		for _, step := range []struct {
			after time.Duration
			peer  string
		}{{0, "::1"}, {0, "::2"}, {0, ":1::1"}, {59500 * time.Millisecond, "::1"}, {time.Second, "::1"}} {
			time.Sleep(step.after)
			answer := ask(g, Endpoint, outside, "Peer: [2001:db8"+step.peer+"]:1")
			got += fmt.Sprintf("%d(%s) ", answer.Code, answer.Header().Get("Retry-After"))
		}
		if got != "200() 429(60) 200() 429(1) 200() " {
			t.Error(got)
		}
	})
}

func TestLimiterKeepsABusyClientAmongMany(t *testing.T) {
	l, busy := NewLimiter(1, time.Hour, 1), clientAt(netip.MustParseAddr("192.0.2.1"))
	l.Take(busy)
	for i, address := 0, netip.MustParseAddr("10.0.0.0"); i < 2*maxClients; i, address = i+1, address.Next() {
		if l.Take(clientAt(address)) != 0 || i%1000 == 0 && l.Take(busy) == 0 {
			t.Fatalf("wrong at client %d", i)
		}
	}
	if l.buckets.Len() != maxClients {
		t.Errorf("%d clients are remembered", l.buckets.Len())
	}
}

func BenchmarkGuard(b *testing.B) {
	g := guardWith(b, Options{PublicURL: "https://docs.test", TrustedProxies: []string{"10.0.0.0/8"}, Rate: "10000000/s"})
	handler := g.Wrap(Policy{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { Admit(w, r) }))
	w, r := httptest.NewRecorder(), request(outside, "Host: docs.test", "Peer: 10.0.0.1:1", "X-Forwarded-For: 198.51.100.1")
	b.ReportAllocs()
	for b.Loop() {
		handler.ServeHTTP(w, r)
	}
}
