package send

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxProxyResponseBytes limits the status line and headers of a proxy's response.
const maxProxyResponseBytes = 32 << 10

// Proxy is the operator's HTTP proxy, through which every connection to an owner's address is tunnelled.
// Transport.Proxy would not do: it hands the proxy a name, which bypasses the guard.
type Proxy struct {
	// hostPort is the operator's choice, so the guard does not check it.
	hostPort string
	// authorization is empty without credentials.
	authorization string
	// dial is replaced in tests.
	dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// ParseProxy reads an address such as http://user:password@host:3128. Its errors never quote the address.
func ParseProxy(typed string) (*Proxy, error) {
	typed = input.Trim(typed)
	if !strings.HasPrefix(strings.ToLower(typed), "http://") {
		return nil, errors.New("must begin with http://, as in http://user:password@proxy.example:3128")
	}
	address, err := url.Parse(strings.TrimRight(typed, "/"))
	if err != nil || address.Hostname() == "" || address.Path != "" || strings.ContainsAny(typed, "?#") {
		return nil, errors.New("must be like http://user:password@proxy.example:3128, with no path; " +
			"in a password, write / as %2F, ? as %3F, # as %23, % as %25 and a space as %20")
	}
	port := "80"
	if address.Port() != "" {
		port = address.Port()
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, errors.New("must have a port from 1 to 65535")
	}
	proxy := &Proxy{hostPort: net.JoinHostPort(address.Hostname(), port), dial: new(net.Dialer).DialContext}
	if address.User != nil {
		password, _ := address.User.Password()
		pair := address.User.Username() + ":" + password
		proxy.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
	}
	return proxy, nil
}

// String returns the proxy's host and port, without the credentials.
func (p *Proxy) String() string { return p.hostPort }

// Tunnel returns a connection to an address, or a *TunnelError. The context must have a deadline.
//
// It waits for only 80% of the time that is left. A proxy is also silent while the receiver ignores it, so the rest of
// the time goes to finding out which of the two is at fault.
func (p *Proxy) Tunnel(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	tenth := timeLeft(ctx) / 10
	headers := "Host: " + to.String() + "\r\n"
	if p.authorization != "" {
		headers += "Proxy-Authorization: " + p.authorization + "\r\n"
	}
	response, err := p.roundTrip(ctx, "CONNECT "+to.String(), headers, 8*tenth)
	if errors.Is(err, errProxyTimeout) && p.isResponsive(ctx, tenth) {
		return nil, &TunnelError{Failure: model.ConnectTimeout}
	}
	if err != nil {
		return nil, err
	}
	if response.head.StatusCode/100 != 2 {
		_ = response.conn.Close()
		return nil, &TunnelError{Failure: classifyTunnelResponse(response.head), Status: response.head.StatusCode}
	}
	fromReceiver := io.MultiReader(bytes.NewReader(response.buffered), response.conn)
	return &tunnel{Conn: response.conn, fromReceiver: fromReceiver, to: to}, nil
}

// isResponsive asks the proxy about itself, which involves no other server. Any status will do.
func (p *Proxy) isResponsive(ctx context.Context, timeout time.Duration) bool {
	response, err := p.roundTrip(ctx, "OPTIONS *", "Host: "+p.hostPort+"\r\nMax-Forwards: 0\r\n", timeout)
	if err != nil {
		return false
	}
	_ = response.conn.Close()
	return true
}

// proxyResponse is the start of a response, on a connection that is still open.
type proxyResponse struct {
	conn net.Conn
	head *http.Response
	// buffered is what was read past the headers.
	buffered []byte
}

// roundTrip sends one request on a new connection.
func (p *Proxy) roundTrip(
	ctx context.Context, methodAndTarget, headers string, timeout time.Duration,
) (proxyResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := p.dial(ctx, "tcp", p.hostPort)
	if err != nil {
		return proxyResponse{}, &TunnelError{Failure: model.ProxyUnreachable, Cause: err}
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	// If writing fails, so does reading.
	_, _ = io.WriteString(conn, methodAndTarget+" HTTP/1.1\r\n"+headers+"\r\n")
	reader := bufio.NewReader(io.LimitReader(conn, maxProxyResponseBytes))
	//nolint:bodyclose // What follows the headers is the tunnel, which closing the body would read to its end.
	head, err := http.ReadResponse(reader, nil)
	if !stopWatching() {
		return proxyResponse{}, &TunnelError{Failure: model.ProxyFailed, Cause: errProxyTimeout}
	}
	if err != nil {
		_ = conn.Close()
		// The parser's error quotes what it read, which may be an echo of the credentials.
		return proxyResponse{}, &TunnelError{Failure: model.ProxyFailed, Cause: errNotAProxy}
	}
	surplus, _ := reader.Peek(reader.Buffered())
	return proxyResponse{conn: conn, head: head, buffered: bytes.Clone(surplus)}, nil
}

// tunnel is a connection through the proxy that behaves like a direct one.
type tunnel struct {
	net.Conn
	fromReceiver io.Reader
	to           netip.AddrPort
}

func (t *tunnel) Read(buffer []byte) (int, error) { return t.fromReceiver.Read(buffer) }

// RemoteAddr is the receiver's address, and not the proxy's.
func (t *tunnel) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(t.to) }
