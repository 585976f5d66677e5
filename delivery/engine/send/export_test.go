package send

import (
	"context"
	"net"
	"net/netip"
)

// ConnectBy replaces the sender's direct connections.
func (s *Sender) ConnectBy(connect func(context.Context) (net.Conn, error)) {
	s.connect = func(ctx context.Context, _ netip.AddrPort) (net.Conn, error) { return connect(ctx) }
	s.shared = newTransports(s.config, s.connect, nil)
}

// ConnectBy replaces the connections to the proxy.
func (p *Proxy) ConnectBy(connect func(context.Context) (net.Conn, error)) {
	p.dial = func(ctx context.Context, _, _ string) (net.Conn, error) { return connect(ctx) }
}
