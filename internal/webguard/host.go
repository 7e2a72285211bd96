package webguard

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// A hostList holds the names that the operator gave the server.
type hostList map[string]bool

func newHostList(options Options) (hostList, error) {
	hosts := hostList{}
	if public, err := url.Parse(options.PublicURL); err == nil && public.Host != "" {
		name, _ := asciiName(public.Hostname())
		hosts[name] = true
	}
	for _, given := range options.AllowHosts {
		name := strings.TrimSpace(given)
		if !isAddress(name) {
			name = hostName(name)
		}
		name, ok := asciiName(name)
		if !ok {
			return nil, fmt.Errorf("%q is not a host; give a name such as docs.example.com, without a scheme, path or wildcard", given)
		}
		hosts[name] = true
	}
	return hosts, nil
}

// allows keeps out a web page whose own name was made to resolve to this server.
func (l hostList) allows(host string, onLoopback, probe bool) bool {
	if !onLoopback && len(l) == 0 {
		return true
	}
	name := hostName(host)
	return l[name] || IsLoopback(name) || probe && (name == "" || isAddress(name))
}

// hostName drops the port, which proxies and containers change.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false)) // container names have underscores

// asciiName spells a configured name as clients send it, and reports whether it is one.
func asciiName(name string) (string, bool) {
	if address, err := netip.ParseAddr(name); err == nil {
		return address.String(), true
	}
	name, _ = hostNames.ToASCII(name) // what it objects to, such as "--" in a label, clients send as it is
	name = strings.TrimSuffix(name, ".")
	return name, name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}
