package webguard

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// A Client is whom a limit counts: an IPv4 address, or an IPv6 /64, since one
// subscriber has all of those. The zero Client is any caller without an address.
type Client struct{ address netip.Addr }

func clientAt(address netip.Addr) Client {
	if address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return Client{address}
}

func (c Client) String() string {
	switch {
	case c.address.Is6():
		return c.address.String() + "/64"
	case c.address.Is4():
		return c.address.String()
	}
	return "local"
}

// ClientOf returns who sent the request that a context belongs to, also within a tool call.
func ClientOf(ctx context.Context) Client {
	if v := visitOf(ctx); v != nil {
		return v.client
	}
	return Client{}
}

type proxyList []netip.Prefix

func newProxyList(given []string) (proxies proxyList, err error) {
	for _, proxy := range given {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(proxy))
		if address := addressOf(proxy); address.IsValid() {
			prefix = netip.PrefixFrom(address, address.BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("%q is not a proxy's address; give an IP address or a range, such as 127.0.0.1 or 10.0.0.0/8", proxy)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

func (l proxyList) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(l, func(p netip.Prefix) bool { return p.Contains(address) })
}

// clientOf finds the rightmost hop that is no trusted proxy: whatever stands to
// the left of it, that hop wrote. It also reports a header that it did not believe.
func (l proxyList) clientOf(r *http.Request) (client Client, unbelieved bool) {
	hop, forwarded := addressOf(r.RemoteAddr), r.Header["X-Forwarded-For"]
	if !l.trusts(hop) {
		return clientAt(hop), len(forwarded) > 0
	}
	for rest := strings.Join(forwarded, ","); rest != "" && l.trusts(hop); {
		comma := strings.LastIndexByte(rest, ',')
		before := addressOf(rest[comma+1:])
		if !before.IsValid() {
			break
		}
		hop, rest = before, rest[:max(comma, 0)]
	}
	return clientAt(hop), false
}

// addressOf reads an address with or without a port. It is invalid if there is none.
func addressOf(hop string) netip.Addr {
	hop = strings.TrimSpace(hop)
	withPort, err := netip.ParseAddrPort(hop)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(strings.Trim(hop, "[]"))
	}
	return address.Unmap().WithZone("")
}
