package webguard

import (
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host name or address means this machine.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}

var usualPorts = map[string]string{"http": ":80", "https": ":443"}

// Origin is a URL's scheme, host and port, in one spelling.
func Origin(u *url.URL) string {
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPorts[u.Scheme])
}

// SameOrigin reports whether two addresses have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return Origin(a) == Origin(b) }

// MayLead reports whether a server may send its client on to an address: not
// to plain HTTP elsewhere, nor from afar to this machine.
func MayLead(server, address *url.URL) bool {
	if IsLoopback(address.Hostname()) {
		return IsLoopback(server.Hostname())
	}
	return address.Scheme == "https" || SameOrigin(address, server)
}
