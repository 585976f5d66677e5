package send

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// route opens a connection to an address that the guard has permitted. Nothing else in this package
// connects to an owner's address, so nothing passes by the proxy. Its context must have a deadline.
type route func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

func newRoute(config Config) route {
	if config.Proxy == nil {
		return func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", to.String())
		}
	}
	warnings := &proxyWarnings{log: config.Log, clock: config.Clock, warnedAt: map[model.Failure]time.Time{}}
	return func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
		conn, err := config.Proxy.Tunnel(ctx, to)
		warnings.note(config.Proxy, to, err)
		return conn, err
	}
}

// toFirst returns a connection to the first address that accepts one.
func (open route) toFirst(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	var firstErr error
	for i, address := range addresses {
		// Each address gets a share of the time that is left, a third at the least,
		// so that one dead address does not hide the rest.
		shares := min(len(addresses)-i, 3)
		limited, cancel := context.WithTimeout(ctx, timeLeft(ctx)/time.Duration(shares))
		conn, err := open(limited, netip.AddrPortFrom(address, port))
		cancel()
		if err == nil {
			return conn, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return nil, firstErr
}
