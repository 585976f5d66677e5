package send_test

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	smallBody = []byte(`{"object":"event"}`)
	largeBody = bytes.Repeat([]byte("x"), 1<<20)
	tomorrow  = time.Now().Add(24 * time.Hour)
)

// direct is a real sender with no database or dispatcher before it, for tests of the wire that make many attempts.
type direct struct {
	t      *testing.T
	box    secret.Box
	sender *send.Sender
	// Every attempt is made with headers as its extra headers, and with Standard Webhooks on.
	headers endpoint.Headers
}

func newDirect(t *testing.T, changes ...func(*send.Config)) *direct {
	config := send.Config{
		Box:     secret.NewBox(secret.NewKey()),
		Clock:   clock.NewManual(time.Now()),
		Timeout: deliverytest.WaitTimeout,
		Guard:   endpoint.Guard{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}},
		Network: send.Network{Roots: deliverytest.Trusted().Pool()},
	}
	for _, change := range changes {
		change(&config)
	}
	sender := send.New(config)
	t.Cleanup(sender.CloseIdleConnections)
	return &direct{t: t, box: config.Box, sender: sender}
}

// expect makes an attempt, and checks its status code or failure.
func (d *direct) expect(url string, body []byte, want model.Failure) model.Attempt {
	d.t.Helper()
	destination := model.Destination{ID: "dst_1", Options: model.Options{URL: url, StandardWebhooks: true}}
	sealed, err := endpoint.Credentials{Secret: "whsec_c2VjcmV0", Headers: d.headers}.Seal(d.box, destination.ID)
	must(d.t, err)
	destination.Credentials = sealed
	request := d.sender.Sign(d.sender.Prepare(destination, model.Workspace{}), model.Claim{EventID: "evt_1", Body: body})
	attempt := d.sender.Send(request).Attempt
	if got := cmp.Or(attempt.Failure, status(attempt.StatusCode)); got != want {
		d.t.Fatalf("with %d bytes the outcome is %s (%s), want %s", len(body), got, attempt.Error, want)
	}
	return attempt
}

// status lets a status code stand where expect takes a failure.
func status(code int) model.Failure { return model.Failure(strconv.Itoa(code)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serveRaw starts a receiver that hands each connection to serve and then closes it, and returns its URL.
func serveRaw(t *testing.T, scheme string, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	if scheme == "https" {
		certificate := deliverytest.Trusted().Issue(tomorrow)
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() {
				defer conn.Close()
				_ = conn.SetDeadline(time.Now().Add(deliverytest.WaitTimeout))
				serve(conn)
			})
		}
	})
	t.Cleanup(func() {
		listener.Close()
		serving.Wait()
	})
	return scheme + "://" + listener.Addr().String()
}
