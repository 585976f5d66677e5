package request

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
)

func TestWhoIsBehindARequest(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.1/32")}
	for _, c := range []struct {
		peer, forwardedFor string
		want               account.Client
	}{
		{"10.0.0.1:1", "203.0.113.7:51234", account.Client{Address: "203.0.113.7"}},
		{"10.0.0.1:1", "[2001:db8::7]:51234", account.Client{Address: "2001:db8::7"}},
		{"10.0.0.1:1", "198.51.100.1, 203.0.113.7, 10.0.0.1:80", account.Client{Address: "203.0.113.7"}},
		{"203.0.113.9:1", "198.51.100.1", account.Client{Address: "203.0.113.9"}},
		{"192.168.0.7:1", "", account.Client{Address: "192.168.0.7"}},
		{"127.0.0.1:1", "", account.Client{Address: "127.0.0.1", IsProxy: true}},
		{"127.0.0.1:1", "203.0.113.7", account.Client{Address: "127.0.0.1", IsProxy: true, ForwardedFor: "203.0.113.7"}},
	} {
		var logged bytes.Buffer
		proxies := NewProxies(trusted, &url.URL{Scheme: "http"}, slog.New(slog.NewTextHandler(&logged, nil)))
		r := httptest.NewRequest(http.MethodPost, "/login", nil)
		r.RemoteAddr = c.peer
		r.Header.Set("X-Forwarded-For", c.forwardedFor)
		for range loopbackWarnAfter {
			proxies.Client(r)
		}
		got := proxies.Client(r)
		if got != c.want || strings.Contains(logged.String(), "--trusted-proxy") != c.want.IsProxy {
			t.Errorf("%s for %q is %+v, and the log has %q", c.peer, c.forwardedFor, got, &logged)
		}
	}
}
