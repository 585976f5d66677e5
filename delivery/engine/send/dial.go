package send

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

// Network is how names are resolved and certificates checked. Its zero value
// is the system's way.
type Network struct {
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Roots  *x509.CertPool
}

// maxIdleConnections is about as many as the dispatcher has requests in flight.
const maxIdleConnections = 1024

var errNotPublic = errors.New("not a public address")

// dialer connects only to addresses that the guard permits. It checks the very address that it dials, which defeats DNS
// rebinding.
type dialer struct {
	scheme  string
	guard   endpoint.Guard
	lookup  func(ctx context.Context, host string) ([]netip.Addr, error)
	connect connectFunc
	timeout time.Duration
	// tls is nil for plain HTTP.
	tls *tls.Config
	// certificate is shown to a server that asks for one, and may be nil.
	certificate *tls.Certificate
}

// newTransport returns a transport that dials through the guard. It does not clone http.DefaultTransport: a proxy from
// the environment would bypass the guard, and decompression would let a small response use much memory.
func newTransport(config Config, connect connectFunc, scheme string, certificate *tls.Certificate) *http.Transport {
	d := dialer{
		scheme: scheme, guard: config.Guard, lookup: config.Network.Lookup, timeout: config.Timeout,
		connect: connect, certificate: certificate,
	}
	if d.lookup == nil {
		d.lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if scheme == "https" {
		d.tls = newTLSConfig(config.Network.Roots)
	}
	return &http.Transport{
		DialContext:            d.dial,
		DialTLSContext:         d.dial,
		DisableCompression:     true,
		MaxResponseHeaderBytes: 32 << 10,
		// Thousands of connections may be open, and what does not fit a buffer bypasses it.
		WriteBufferSize: 2 << 10,
		ReadBufferSize:  1 << 10,
		MaxIdleConns:    maxIdleConnections,
		// Many destinations may share one host, such as an automation service.
		MaxIdleConnsPerHost: maxIdleConnections,
		IdleConnTimeout:     30 * time.Second,
	}
}

// dial returns a connection that is ready for a request, with its TLS handshake done if the scheme has one.
func (d dialer) dial(ctx context.Context, _, hostPort string) (net.Conn, error) {
	// A dial outlives the request that began it, so it needs a limit of its own.
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	portNumber, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return nil, err
	}
	addresses, err := d.permittedAddresses(ctx, host)
	if err != nil {
		return nil, err
	}
	reportPhase(ctx, connecting)
	conn, err := d.connect.firstReachable(ctx, addresses, uint16(portNumber))
	if err != nil {
		return nil, err
	}
	if d.tls == nil {
		return &connection{Conn: conn}, nil
	}
	reportPhase(ctx, handshaking)
	return d.handshake(ctx, conn, host)
}

// timeLeft returns the time until ctx's deadline, which it must have.
func timeLeft(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline)
}

func (d dialer) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	return d.lookup(ctx, host)
}

// permittedAddresses returns the host's addresses that may be dialled, in the order in which to try them.
func (d dialer) permittedAddresses(ctx context.Context, host string) ([]netip.Addr, error) {
	found, err := d.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	var addresses []netip.Addr
	for _, address := range found {
		if d.guard.Permits(d.scheme, address) {
			addresses = append(addresses, address.Unmap())
		}
	}
	if len(addresses) == 0 {
		// Naming the address would tell an owner about the server's own network.
		return nil, fmt.Errorf("%s: %w", host, errNotPublic)
	}
	// IPv4 first: a broken IPv6 route is far more common than the reverse.
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	return addresses, nil
}
