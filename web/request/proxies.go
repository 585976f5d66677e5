package request

import (
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/account"
)

// Proxies finds the client of a request that may have come through reverse proxies.
type Proxies struct {
	trusted []netip.Prefix
	// isBehindProxy is inferred from an https public URL, because Arauto itself serves plain HTTP.
	isBehindProxy bool
	log           *slog.Logger
	warning       sync.Once
	// loopbackRequests counts requests from loopback with no proxy header, which nginx's bare proxy_pass sends.
	loopbackRequests atomic.Int64
}

// NewProxies returns a Proxies that accepts X-Forwarded-For from the trusted networks.
func NewProxies(trusted []netip.Prefix, publicURL *url.URL, log *slog.Logger) *Proxies {
	return &Proxies{trusted: trusted, isBehindProxy: publicURL.Scheme == "https", log: log}
}

func (p *Proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(network netip.Prefix) bool { return network.Contains(address) })
}

// parseHop reads an address with or without a port, which Azure's gateways and IIS add.
func parseHop(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return address.Unmap()
}

// walk goes back through X-Forwarded-For for as long as the hops are trusted. It returns the first untrusted hop, and
// the address that this hop claims to forward for, which may be zero.
func (p *Proxies) walk(r *http.Request) (client, forwardedFor netip.Addr) {
	client = parseHop(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values(echo.HeaderXForwardedFor), ","), ",")
	for _, hop := range slices.Backward(hops) {
		forwardedFor = parseHop(hop)
		if !forwardedFor.IsValid() || !p.trusts(client) {
			return client, forwardedFor
		}
		client = forwardedFor
	}
	return client, netip.Addr{}
}

// ClientAddress returns the nearest address that is not a trusted proxy's.
func (p *Proxies) ClientAddress(r *http.Request) string {
	client, _ := p.walk(r)
	return client.String()
}

// loopbackWarnAfter is high enough that someone who tries Arauto out on their own machine gets no warning.
const loopbackWarnAfter = 20

// Client returns where a request came from, for rate limits. If that seems to be the operator's own proxy, and it is
// not trusted, a warning is logged once.
func (p *Proxies) Client(r *http.Request) account.Client {
	address, forwardedFor := p.walk(r)
	client := account.Client{Address: address.String(), UserAgent: r.UserAgent()}
	isPeer := address == parseHop(r.RemoteAddr)
	isForwarded := forwardedFor.IsValid() || r.Header.Get(echo.HeaderXRealIP) != "" || r.Header.Get("Forwarded") != ""
	isEvident := isForwarded || p.isBehindProxy
	client.IsProxy = isPeer && (address.IsLoopback() || address.IsPrivate() && isEvident)
	if !client.IsProxy {
		return client
	}
	if forwardedFor.IsValid() {
		client.ForwardedFor = forwardedFor.String()
	}
	if isEvident || p.loopbackRequests.Add(1) > loopbackWarnAfter {
		p.warning.Do(func() {
			p.log.Warn("visitors seem to come through a proxy, so a stranger can lock one account out; "+
				"have it send X-Forwarded-For, and give its address in --trusted-proxy", "proxy", client.Address)
		})
	}
	return client
}
