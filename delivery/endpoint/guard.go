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

// Permits judges one address that a connection is about to be made to.
func (g Guard) Permits(scheme string, address netip.Addr) bool {
	address = address.Unmap()
	if slices.ContainsFunc(g.Allowed, func(network netip.Prefix) bool { return network.Contains(address) }) {
		return true
	}
	return scheme == "https" && address.Zone() == "" && publicAddresses.SafeAddr(address) == nil
}

// Check refuses a URL that is plainly out of bounds, so that the owner hears of
// it on saving. It looks up no name; Permits has the last word.
func (g Guard) Check(u URL) error {
	scheme, host := u.Wire.Scheme, u.Wire.Hostname()
	var addresses []netip.Addr
	if address, err := netip.ParseAddr(host); err == nil {
		addresses = []netip.Addr{address}
	} else if strings.HasSuffix("."+host, ".localhost") {
		addresses = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	// Any name might resolve into an allowed network, but to loopback only by a trick.
	namesMayBeAllowed := slices.ContainsFunc(g.Allowed, func(network netip.Prefix) bool { return !network.Addr().IsLoopback() })
	permitted := func(scheme string) bool {
		if addresses == nil {
			return namesMayBeAllowed || scheme == "https" && !isLocalName(host)
		}
		return slices.ContainsFunc(addresses, func(address netip.Addr) bool { return g.Permits(scheme, address) })
	}
	switch {
	case permitted(scheme):
		return nil
	case permitted("https"):
		return problem.NotHTTPS.At("url")
	}
	return problem.NotPublic.At("url", host)
}

func isLocalName(host string) bool {
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
