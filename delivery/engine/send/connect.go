package send

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// connectFunc opens a connection to an address that the guard has permitted. Nothing else in this package connects to
// an owner's address, so nothing bypasses the proxy. Its context must have a deadline.
type connectFunc func(ctx context.Context, to netip.AddrPort) (net.Conn, error)

func newConnectFunc(config Config) connectFunc {
	if config.Proxy == nil {
		return func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", to.String())
		}
	}
	faults := &proxyFaultLogger{log: config.Log, clock: config.Clock, loggedAt: map[model.Failure]time.Time{}}
	return func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
		conn, err := config.Proxy.Tunnel(ctx, to)
		faults.logFault(config.Proxy, to, err)
		return conn, err
	}
}

// firstReachable returns a connection to the first address that accepts one.
func (connect connectFunc) firstReachable(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	var firstErr error
	for i, address := range addresses {
		// Each address gets an equal part of the remaining time, and at least a third, so that one dead address does
		// not hide the rest.
		shares := min(len(addresses)-i, 3)
		limited, cancel := context.WithTimeout(ctx, timeLeft(ctx)/time.Duration(shares))
		conn, err := connect(limited, netip.AddrPortFrom(address, port))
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
