package endpoint

import (
	"net/netip"
	"slices"
	"strings"

	"code.dny.dev/ssrf"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Guard prevents owners from sending deliveries to the server's own network. Its zero value permits only
// HTTPS to public addresses.
type Guard struct {
	// Allowed networks may be reached even if they are not public, and over plain HTTP too.
	Allowed []netip.Prefix
}

var publicAddresses = ssrf.New()

// Permits reports whether a connection may be made to an address.
func (g Guard) Permits(scheme string, address netip.Addr) bool {
	address = address.Unmap()
	if slices.ContainsFunc(g.Allowed, func(network netip.Prefix) bool { return network.Contains(address) }) {
		return true
	}
	return scheme == "https" && address.Zone() == "" && publicAddresses.SafeAddr(address) == nil
}

// Check refuses a URL that can never be permitted, so that the owner finds out on saving. It does no DNS lookup;
// Permits makes the final check.
func (g Guard) Check(u URL) error {
	host := u.Wire.Hostname()
	if g.mayPermit(u.Wire.Scheme, host) {
		return nil
	}
	if g.mayPermit("https", host) {
		return problem.NotHTTPS.At("url")
	}
	return problem.NotPublic.At("url", host)
}

// mayPermit reports whether a connection to a host could be permitted, as far as that is known without a DNS lookup.
func (g Guard) mayPermit(scheme, host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return g.Permits(scheme, address)
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return g.Permits(scheme, netip.AddrFrom4([4]byte{127, 0, 0, 1})) || g.Permits(scheme, netip.IPv6Loopback())
	}
	// Any other name might resolve into an allowed network, unless that is loopback.
	for _, network := range g.Allowed {
		if !network.Addr().IsLoopback() {
			return true
		}
	}
	return scheme == "https" && !isLocalName(host)
}

func isLocalName(host string) bool {
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
