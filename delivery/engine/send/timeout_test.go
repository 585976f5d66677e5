package send_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

// withFakeTime runs a test in which time passes only while every goroutine is blocked. A timeout
// then fires in the phase that hangs, however slow the machine is. It needs in-memory connections.
func withFakeTime(t *testing.T, name string, test func(*testing.T)) {
	deliverytest.Trusted() // The shared authority must not be dated by the fake clock.
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// stallingAfter returns in-memory connections to a server that runs serve and then only reads.
func stallingAfter(serve func(net.Conn)) func(context.Context) (net.Conn, error) {
	return func(context.Context) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			serve(server)
			_, _ = io.Copy(io.Discard, server)
		}()
		return client, nil
	}
}

func TestATimeoutNamesItsPhase(t *testing.T) {
	for url, want := range map[string]model.Failure{
		"https://127.0.0.1": model.HandshakeTimeout,
		"http://127.0.0.1":  model.ResponseTimeout,
	} {
		withFakeTime(t, string(want), func(t *testing.T) {
			d := newDirect(t)
			d.sender.ConnectBy(stallingAfter(func(net.Conn) {}))
			if got := d.expect(url, smallBody, want).Error; !strings.Contains(got, "timeout") {
				t.Errorf("the error is %q, which does not say timeout", got)
			}
		})
	}
}

func TestATimeoutAfterTheStatusOnlyTruncatesTheBody(t *testing.T) {
	withFakeTime(t, "200", func(t *testing.T) {
		d := newDirect(t)
		d.sender.ConnectBy(stallingAfter(func(conn net.Conn) {
			_, _ = http.ReadRequest(bufio.NewReader(conn))
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n8\r\nand then\r\n")
		}))
		attempt := d.expect("http://127.0.0.1", smallBody, status(200))
		deliverytest.Equal(t, "succeeded", attempt.Succeeded(), true)
		deliverytest.Equal(t, "excerpt of the endless body", attempt.ResponseBody, "and then")
		deliverytest.Equal(t, "marked as cut", attempt.Truncated, true)
	})
}

func TestSilenceIsTheReceiversOnlyIfTheProxyAnswersOtherwise(t *testing.T) {
	for _, want := range []model.Failure{model.ProxyFailed, model.ConnectTimeout} {
		withFakeTime(t, string(want), func(t *testing.T) {
			proxy, err := send.ParseProxy("http://127.0.0.1")
			must(t, err)
			proxy.ConnectBy(stallingAfter(func(conn net.Conn) {
				request, err := http.ReadRequest(bufio.NewReader(conn))
				if err == nil && want == model.ConnectTimeout && request.Method == http.MethodOptions {
					_, _ = io.WriteString(conn, "HTTP/1.1 501 Not Implemented\r\n\r\n")
				}
			}))
			d := newDirect(t, func(config *send.Config) { config.Proxy = proxy })
			d.expect("http://127.0.0.1", smallBody, want)
		})
	}
}
