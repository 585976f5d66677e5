package send_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func listen(r *deliverytest.Rig) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.Must(err)
	r.T.Cleanup(func() { listener.Close() })
	return listener
}

// occupy connects to listener, and returns the address of its own end. That
// port refuses connections, and no other test can take it meanwhile.
func occupy(r *deliverytest.Rig, listener net.Listener) string {
	conn, err := net.Dial("tcp", listener.Addr().String())
	r.Must(err)
	r.T.Cleanup(func() { conn.Close() })
	return conn.LocalAddr().String()
}

// plain starts a receiver without TLS.
func plain(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body) // until then the server does not notice a hang-up
		handler(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// failingLookups makes the look-up of slow.example hang, and that of broken.example fail.
func failingLookups(r *deliverytest.Rig) {
	usual := r.Sending.Network.Lookup
	r.Sending.Network.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
		switch host {
		case "slow.example":
			<-ctx.Done()
			return nil, ctx.Err()
		case "broken.example":
			return nil, &net.DNSError{Name: host, Err: "server misbehaving"}
		}
		return usual(ctx, host)
	}
}

type failureCase struct {
	url      string
	failure  model.Failure
	mentions string
}

func expectFailures(r *deliverytest.Rig, cases ...failureCase) model.Event {
	r.T.Helper()
	var destinations []model.Destination
	for _, c := range cases {
		destinations = append(destinations, r.Destination(c.url))
	}
	e := r.Deliver()
	for i, c := range cases {
		got := r.Expect(e, destinations[i], "pending 1.1="+string(c.failure)).Attempts[0].Error
		if !strings.Contains(got, c.mentions) {
			r.T.Errorf("%s is worded %q, without %q", c.failure, got, c.mentions)
		}
	}
	return e
}

func TestEachFailureIsNamed(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		failingLookups(r)
		r.Restart()
		tomorrow := time.Now().Add(24 * time.Hour)
		serving := func(certificate tls.Certificate) *deliverytest.Receiver {
			return deliverytest.NewReceiverWith(t, deliverytest.RespondWith(200), certificate)
		}
		healthy := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		hangingUp := deliverytest.NewReceiver(t, func(http.ResponseWriter, *http.Request) {
			panic(http.ErrAbortHandler)
		})
		babbling := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, "hello there\r\n\r\n")
				conn.Close()
			}
		})
		expectFailures(r,
			failureCase{healthy.URLFor("missing.example"), model.NameNotFound, "DNS"},
			failureCase{healthy.URLFor("broken.example"), model.LookupFailed, "DNS"},
			failureCase{"https://" + occupy(r, listen(r)), model.ConnectionRefused, "refused"},
			failureCase{hangingUp.URL, model.ConnectionClosed, "closed"},
			failureCase{
				serving(deliverytest.Trusted().Issue(time.Now().Add(-time.Hour))).URL,
				model.CertificateExpired, "certificate",
			},
			failureCase{healthy.URLFor("other.example"), model.CertificateWrongHost, "certificate"},
			failureCase{
				serving(deliverytest.NewAuthority().Issue(tomorrow)).URL, model.CertificateUntrusted, "certificate",
			},
			failureCase{
				strings.Replace(plain(t, deliverytest.RespondWith(200)), "http:", "https:", 1), model.HandshakeFailed, "TLS",
			},
			failureCase{babbling.URL, model.BadResponse, "invalid HTTP"},
		)
		deliverytest.Equal(t, "requests that got past a failure", len(healthy.Requests()), 0)
	})
}

// The look-up is an attempt's first phase, so this holds however short the timeout is.
func TestATimeoutIsRecordedAndRetried(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		failingLookups(r)
		r.Sending.Timeout = 50 * time.Millisecond
		r.Restart()
		slow := deliverytest.NewReceiver(t, deliverytest.RespondWith(200)).URLFor("slow.example")
		expectFailures(r, failureCase{slow, model.LookupTimeout, "timeout"})
	})
}

func TestTheGuardChecksEveryConnection(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
	savedWhileAllowed := r.Destination(receiver.URL)
	r.Sending.Guard = endpoint.Guard{}
	r.Restart()
	e := expectFailures(r, failureCase{receiver.URLFor("hooks.example"), model.AddressNotPublic, "--allow-network"})
	r.Expect(e, savedWhileAllowed, "pending 1.1=address_not_public")
	deliverytest.Equal(t, "connections", receiver.Connections.Load(), 0)
}

func TestCredentialsThatDoNotOpenFailTheAttemptAndSendNothing(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(deliverytest.RespondWith(200))
	damaged := store.Resealed{Old: model.SealedValue{Seq: d.Seq, Bytes: d.Credentials}, New: []byte("damaged")}
	r.Must(r.Store.ReplaceSealedValues(t.Context(), store.SealedColumns[0], []store.Resealed{damaged}))
	r.Expect(r.Deliver(), d, "pending 1.1=internal")
	deliverytest.Equal(t, "connections", receiver.Connections.Load(), 0)
}
