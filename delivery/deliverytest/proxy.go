package deliverytest

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/engine/send"
)

// ProxyPassword is in the URL of every Proxy, and ProxyAuthorization is the header that carries it.
const (
	ProxyPassword      = "s3nha-do-proxy"
	ProxyAuthorization = "Basic YXJhdXRvOnMzbmhhLWRvLXByb3h5"
)

// Proxy is an HTTP proxy on loopback that tunnels to 127.0.0.1 alone, and remembers what it is asked for.
type Proxy struct {
	URL string

	mu     sync.Mutex
	asked  []string
	answer func(net.Conn, *http.Request)
}

// NewProxy starts a proxy, which stops when the test ends.
func NewProxy(t testing.TB) *Proxy {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	p := &Proxy{URL: "http://arauto:" + ProxyPassword + "@" + listener.Addr().String()}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(conn)
		}
	}()
	return p
}

// UseProxy restarts the rig with a new proxy.
func (r *Rig) UseProxy() *Proxy {
	p := NewProxy(r.T)
	r.Sending.Proxy = must(send.ParseProxy(p.URL))
	r.Sending.Log = r.Log
	r.Restart()
	return p
}

// Handle passes later connections to the given function instead of tunnelling them. nil restores tunnelling.
func (p *Proxy) Handle(answer func(net.Conn, *http.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answer = answer
}

// RespondRaw makes the proxy respond with a text and close the connection.
func (p *Proxy) RespondRaw(text string) {
	p.Handle(func(conn net.Conn, _ *http.Request) { _, _ = io.WriteString(conn, text) })
}

// Requests returns the method and target of each request so far.
func (p *Proxy) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

func (p *Proxy) serve(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(WaitTimeout))
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	p.mu.Lock()
	p.asked = append(p.asked, request.Method+" "+request.RequestURI)
	answer := p.answer
	p.mu.Unlock()
	if answer == nil {
		answer = tunnel
	}
	answer(conn, request)
}

func tunnel(conn net.Conn, request *http.Request) {
	if request.Header.Get("Proxy-Authorization") != ProxyAuthorization {
		_, _ = io.WriteString(conn, "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
		return
	}
	if request.Method != http.MethodConnect || request.URL.Hostname() != "127.0.0.1" {
		_, _ = io.WriteString(conn, "HTTP/1.1 403 Forbidden\r\n\r\n")
		return
	}
	receiver, err := net.Dial("tcp", request.RequestURI)
	if err != nil {
		_, _ = io.WriteString(conn, "HTTP/1.1 502 Bad Gateway\r\n\r\n")
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.0 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(receiver, conn)
		_ = receiver.Close()
	}()
	_, _ = io.Copy(conn, receiver)
}
