package send_test

import (
	"crypto/tls"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

const proxyWantsCredentials = "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"

func through(t *testing.T, proxyURL string) func(*send.Config) {
	proxy, err := send.ParseProxy(proxyURL)
	must(t, err)
	return func(config *send.Config) { config.Proxy = proxy }
}

func connectTo(url string) string {
	_, hostPort, _ := strings.Cut(url, "://")
	return "CONNECT " + hostPort
}

func TestATokenAndADeliveryWithAClientCertificateTakeTheProxyByAddress(t *testing.T) {
	e := newERP(t)
	proxy := e.UseProxy()
	e.Edit(e.destination, certificateOf(deliverytest.Trusted(), "ana"))
	e.fetchFrom(e.tokens.URLFor("hooks.example"))

	proxy.RespondRaw(proxyWantsCredentials)
	event := e.Deliver()
	proxy.Handle(nil)
	e.Advance(time.Minute)

	e.Expect(event, e.destination, "succeeded 1.1=proxy_credentials 1.2=200")
	toTokens := connectTo(e.tokens.URL)
	deliverytest.Equal(t, "tunnels", proxy.Requests(), []string{toTokens, toTokens, connectTo(e.receiver.URL)})
	deliverytest.Equal(t, "connections", e.tokens.Connections.Load()+e.receiver.Connections.Load(), 2)
	deliverytest.Equal(t, "server name", e.tokens.Requests()[0].TLS.ServerName, "hooks.example")
	deliverytest.Equal(t, "header passed on", e.receiver.Requests()[0].Header.Get("Proxy-Authorization"), "")
}

func TestPlainHTTPAndTheProbeOfOldTLSTakeTheProxy(t *testing.T) {
	t.Parallel()
	proxy := deliverytest.NewProxy(t)
	sender := newDirect(t, through(t, proxy.URL))
	withoutTLS := plain(t, deliverytest.RespondWith(204))
	old := deliverytest.NewReceiverWithTLS(t, deliverytest.RespondWith(200),
		&tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10})

	sender.expect(withoutTLS, largeBody, status(204))
	sender.expect(old.URL, smallBody, model.OutdatedTLS)

	want := []string{connectTo(withoutTLS), connectTo(old.URL), connectTo(old.URL)}
	deliverytest.Equal(t, "tunnels", proxy.Requests(), want)
	deliverytest.Equal(t, "connections", old.Connections.Load(), 2)
}

func TestTheProxyIsNotAskedForWhatTheGuardRefuses(t *testing.T) {
	t.Parallel()
	proxy := deliverytest.NewProxy(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
	publicOnly := func(config *send.Config) { config.Guard = endpoint.Guard{} }
	newDirect(t, through(t, proxy.URL), publicOnly).expect(receiver.URL, smallBody, model.AddressNotPublic)
	deliverytest.Equal(t, "tunnels", len(proxy.Requests()), 0)
}

func TestTheProxysResponseSaysWhoIsAtFault(t *testing.T) {
	t.Parallel()
	proxy := deliverytest.NewProxy(t)
	sender := newDirect(t, through(t, proxy.URL))
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
	const squid = "HTTP/1.1 503 Service Unavailable\r\nX-Squid-Error: "
	for answer, want := range map[string]model.Failure{
		"HTTP/1.1 407 " + deliverytest.ProxyAuthorization:         model.ProxyCredentials,
		"HTTP/1.0 401 Unauthorized":                               model.ProxyCredentials,
		"HTTP/1.1 403 Access violation":                           model.ProxyRefused,
		"HTTP/1.1 405 Method Not Allowed":                         model.ProxyFailed,
		"HTTP/1.1 429 Too Many Requests\r\nRetry-After: 60":       model.ProxyFailed,
		"HTTP/1.1 500 Internal Server Error":                      model.ProxyFailed,
		"what is " + deliverytest.ProxyAuthorization:              model.ProxyFailed,
		"HTTP/1.1 200 OK\r\nLong: " + strings.Repeat("x", 64<<10): model.ProxyFailed,
		squid + "ERR_SHUTTING_DOWN 0":                             model.ProxyFailed,
		squid + "ERR_CONNECT_FAIL 110":                            model.ConnectTimeout,
		squid + "ERR_CONNECT_FAIL 111":                            model.ConnectionRefused,
		squid + "ERR_CONNECT_FAIL 113":                            model.Unreachable,
		"HTTP/1.1 500 Unable to connect":                          model.Unreachable,
		"HTTP/1.1 502 Bad Gateway":                                model.Unreachable,
		"HTTP/1.1 504 Gateway Timeout":                            model.ConnectTimeout,
		// What comes through the tunnel is the receiver's, even if it arrives with the proxy's response.
		"HTTP/1.1 200 OK\r\n\r\nSSH-2.0-OpenSSH": model.HandshakeFailed,
	} {
		proxy.RespondRaw(answer + "\r\n\r\n")
		attempt := sender.expect(receiver.URL, smallBody, want)
		if recorded := fmt.Sprint(attempt); strings.Contains(recorded, deliverytest.ProxyAuthorization) {
			t.Errorf("the attempt holds the proxy's credentials: %s", recorded)
		}
	}
	deliverytest.Equal(t, "direct connections", receiver.Connections.Load(), 0)
}

func TestAProxysFaultsLoseNoEventAndBlameNoReceiver(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.Schedule = r.Schedule[:1]
		proxy := r.UseProxy()
		_, d := r.Receiving(deliverytest.RespondWith(200))
		proxy.RespondRaw(proxyWantsCredentials)
		e := r.Deliver()
		r.Deliver()
		deliverytest.Equal(t, "warnings", strings.Count(r.Logged.String(), "the egress proxy is keeping"), 1)
		r.Advance(time.Hour)
		r.Advance(time.Hour)
		r.WatchIncidents()

		const faults = "1.1=proxy_credentials 1.2=proxy_credentials 1.3=proxy_credentials"
		r.Expect(e, d, "pending "+faults)
		deliverytest.Equal(t, "health", r.Reload(d).Health, d.Health)
		if strings.Contains(r.Logged.String(), deliverytest.ProxyPassword) {
			t.Error("the log holds the proxy's password")
		}

		proxy.Handle(nil)
		r.Advance(time.Minute)
		r.Expect(e, d, "succeeded "+faults+" 1.4=200")
	})
}

func TestAProxysAddressIsReadAsTypedAndNeverQuoted(t *testing.T) {
	for typed, want := range map[string]string{
		" HTTP://proxy.example:3128/ ":         "proxy.example:3128",
		"http://ana:s3nha@x@proxy.example":     "proxy.example:80",
		"http://ana:s3nha%23@[::1]:3128":       "[::1]:3128",
		"proxy.example:3128":                   "must begin with http://",
		"https://ana:s3nha@proxy.example":      "must begin with http://",
		"socks5://ana:s3nha@proxy.example":     "must begin with http://",
		"http://ana:2024#s3nha@proxy.example":  "# as %23",
		"http://ana:s3nha/@proxy.example":      "/ as %2F",
		"http://ana:s3nha@proxy.example:99999": "port from 1 to 65535",
		"http://":                              "must be like",
	} {
		proxy, err := send.ParseProxy(typed)
		got := fmt.Sprint(err)
		if err == nil {
			got = proxy.String()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "s3nha") {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func TestAProxysFaultDoesNotHideWhyAReceiverIsFailing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		proxy := r.UseProxy()
		receiver, d := r.Receiving(deliverytest.RespondWith(404))
		receiver.Config.SetKeepAlivesEnabled(false)
		e := r.Deliver()
		proxy.RespondRaw(proxyWantsCredentials)
		r.Advance(time.Minute)
		r.Expect(e, d, "pending 1.1=404 1.2=proxy_credentials")

		undelivered, err := r.Service.Outlook(t.Context(), r.Owner, r.Reload(d))
		r.Must(err)
		deliverytest.Equal(t, "last failure", undelivered.LastFailure.StatusCode, 404)
	})
}
