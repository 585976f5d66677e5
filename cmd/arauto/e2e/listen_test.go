package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func TestListenForwardsAWorkspacesEventsWithoutAGap(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	api := in.Serve().APIClient(in.CreateKey())
	readKey := in.CreateKey("--scope", "read")
	api.Publish(harness.OrderEvent)

	// The developer's own server is not up yet.
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	local := reserved.Addr().String()
	harness.Must(t, reserved.Close())
	listen := in.Start("", "listen", "--from", api.URL+"/settings/developer/", "--key", readKey,
		"--forward-to", local+"/hooks", "--types", "order.*, asset.created")
	secret := listen.AwaitStdout(`(whsec_\S+)`)
	listen.AwaitStdout(`Following`)
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/price/prc_1", `{}`)
	want := []string{api.Publish(`{"type":"order.created","data":{"object":{"id":"o","total":19.90,"note":"` +
		"\u009b" + `2J"}}}`)}
	harness.Eventually(t, "the wait for the receiver",
		func() bool { return strings.Contains(listen.Stderr.String(), "waiting for http://"+local) })

	forwarded := make(chan string, 10)
	listener, err := net.Listen("tcp", local)
	harness.Must(t, err)
	receiver := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		err := signature.Verify(secret, body, r.Header.Get(signature.Header), time.Now())
		forwarded <- fmt.Sprint(r.Header.Get(signature.EventIDHeader), " ", r.URL.Path, " ", err)
		w.WriteHeader(http.StatusInternalServerError)
	})}
	go func() { _ = receiver.Serve(listener) }() // It ends with the Close below.
	defer receiver.Close()
	listen.AwaitStdout(`"total": 19\.90,\s+"note": "\x{FFFD}2J"(?s:.*)answered 500`)

	// Events come while the server is away from its address.
	api.Stop()
	elsewhere := in.Serve().APIClient(api.Key)
	want = append(want, elsewhere.Publish(harness.OrderEvent), elsewhere.Publish(harness.OrderEvent))
	elsewhere.Stop()
	api.Server = in.Run("", "serve", "--addr", strings.TrimPrefix(api.URL, "http://")).AwaitListening()
	want = append(want, api.Publish(harness.OrderEvent))
	listen.AwaitStdout(want[3] + `(?s:.*)answered 500`)
	listen.Stop()
	deliverytest.Equal(t, "events forwarded", len(forwarded), len(want))
	for _, id := range want {
		deliverytest.Equal(t, "the next", <-forwarded, id+" /hooks <nil>")
	}

	in.Start("", "listen", "--from", api.URL, "--key", "sk_live_wrong").ExpectFailure("valid API key")
	in.Start("", "listen", "--from", api.URL, "--key", readKey, "--types",
		"pedido.*").ExpectFailure("not an event type")
	in.Start("", "listen", "--from", api.URL).ExpectFailure("needs --key")
	in.Start("", "listen", "--forward-to", local).ExpectFailure("need --from")
}

func TestListenVerifiesAndPrintsWhatArrives(t *testing.T) {
	const signingSecret, body = "whsec_right", `{"id":"evt_1","price":19.90}`
	in := harness.Install(t)
	listener := in.Start("", "listen", "--addr", "127.0.0.1:0", "--secret", signingSecret, "--status", "202")
	address := listener.AwaitStdout(`(http://\S+)\n`)
	for _, c := range []struct {
		secret, body, printed string
		status                int
	}{
		{signingSecret, body, `signature verified(?s:.*)\n +"price": 19\.90`, http.StatusAccepted},
		{"whsec_wrong", body, "INVALID", http.StatusUnauthorized},
		{signingSecret, "\x1b[2Jnot JSON", "\uFFFD\\[2Jnot JSON", http.StatusAccepted},
	} {
		header := http.Header{signature.Header: {signature.Sign(c.secret, []byte(c.body), time.Now())}}
		status, answer := harness.RoundTrip(t, http.MethodPost, address, c.body, header)
		if status != c.status || strings.Contains(answer, "invalid signature") != (c.secret != signingSecret) {
			t.Errorf("%+v was answered %d %q", c, status, answer)
		}
		listener.AwaitStdout(c.printed)
	}
	listener.Stop()
	in.Start("", "listen", "--addr", "127.0.0.1:0", "--status", "99").ExpectFailure("--status")
}
