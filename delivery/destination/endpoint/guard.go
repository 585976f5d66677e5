package endpoint

import (
	"net/netip"
	"slices"
	"strings"

	"code.dny.dev/ssrf"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Guard keeps owners from aiming deliveries at the server's own network. Its
// zero value permits public HTTPS alone.
type Guard struct {
	// Allowed may be reached although not public, and over plain HTTP too.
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

// Check refuses a URL that is plainly out of bounds, so that the owner hears of it on saving. It looks up no name;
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

// mayPermit is Permits for a host, as far as that can be known without looking its name up.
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
