package send_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

// headOnTheWire returns a request's head as it was sent, which net/http's server would tidy.
func headOnTheWire(t *testing.T, extra endpoint.Headers) string {
	heads := make(chan string, 1)
	url := serveRaw(t, "https", func(conn net.Conn) {
		var head strings.Builder
		_, _ = http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &head)))
		heads <- head.String()
		fmt.Fprint(conn, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
	})
	sender := newDirect(t)
	sender.headers = extra
	sender.expect(url, smallBody, status(204))
	return <-heads
}

func TestHeaderNamesKeepTheirLetterCase(t *testing.T) {
	t.Parallel()
	head := headOnTheWire(t, endpoint.Headers{"x-api-KEY": "1", "access_token": "2", "Idempotency-Key": "3"})
	for _, name := range []string{
		"webhook-id", "webhook-timestamp", "webhook-signature", "Hubfy-Event-Id", "Hubfy-Signature",
		"x-api-KEY", "access_token", "Idempotency-Key",
	} {
		deliverytest.Equal(t, "lines named "+name, strings.Count(head, "\r\n"+name+": "), 1)
	}
}

func TestARequestHasOneAcceptHeader(t *testing.T) {
	t.Parallel()
	for want, extra := range map[string]endpoint.Headers{
		"Accept: */*":              {"Accept-Language": "pt-BR"},
		"Accept: text/html":        {"Accept": "text/html"},
		"aCCEPT: application/json": {"aCCEPT": "application/json"},
	} {
		head := headOnTheWire(t, extra)
		if !strings.Contains(head, "\r\n"+want+"\r\n") || strings.Count(strings.ToLower(head), "\r\naccept:") != 1 {
			t.Errorf("want %q alone in:\n%s", want, head)
		}
	}
}

func TestAResponseBeforeTheBodyIsReadIsRecorded(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"http", "https"} {
		for _, c := range []struct {
			code         int
			header, body string
		}{
			{413, "Connection: close\r\n", "too large"},
			{413, "", ""},
			{401, "", "who are you?"},
			{200, "Connection: close\r\n", ""},
		} {
			t.Run(fmt.Sprint(scheme, " ", c.code), func(t *testing.T) {
				url := serveRaw(t, scheme, func(conn net.Conn) {
					_, _ = http.ReadRequest(bufio.NewReader(conn))
					const answer = "HTTP/1.1 %d Early\r\n%sContent-Length: %d\r\n\r\n%s"
					fmt.Fprintf(conn, answer, c.code, c.header, len(c.body), c.body)
				})
				sender := newDirect(t)
				for range 100 {
					attempt := sender.expect(url, largeBody, status(c.code))
					deliverytest.Equal(t, "excerpt", attempt.ResponseBody, c.body)
				}
			})
		}
	}
}

func TestAHangUpBeforeTheBodyIsReadIsAClosedConnection(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"http", "https"} {
		url := serveRaw(t, scheme, func(conn net.Conn) { _, _ = http.ReadRequest(bufio.NewReader(conn)) })
		sender := newDirect(t)
		for range 20 {
			sender.expect(url, largeBody, model.ConnectionClosed)
		}
	}
}

// Go's resolver reports its own connections to the request's trace, as if they were to the receiver.
func TestAResolverThatNeverAnswersIsALookupTimeout(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { silent.Close() })
	resolver := net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "udp", silent.LocalAddr().String())
		if err == nil {
			// The resolver would go on waiting after the test has ended.
			context.AfterFunc(t.Context(), func() { conn.Close() })
		}
		return conn, err
	}}
	sender := newDirect(t, func(config *send.Config) {
		config.Timeout = 300 * time.Millisecond
		config.Network.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return resolver.LookupNetIP(ctx, "ip", host)
		}
	})
	sender.expect("https://hooks.example", smallBody, model.LookupTimeout)
}
