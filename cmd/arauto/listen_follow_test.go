package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

func TestListenForwardsAWorkspacesEventsWithoutAGap(t *testing.T) {
	in := install(t)
	in.addOwner()
	api := caller{in.serve(), in.createKey()}
	readKey := in.createKey("--scope", "read")
	api.publish(orderEvent)

	// The developer's own server is not up yet.
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	local := reserved.Addr().String()
	must(t, reserved.Close())
	listen := in.start("", "listen", "--from", api.url+"/settings/developer/", "--key", readKey,
		"--forward-to", local+"/hooks", "--types", "order.*, asset.created")
	secret := listen.await(`(whsec_\S+)`)
	listen.await(`Following`)
	api.call(http.StatusCreated, http.MethodPut, "/v1/objects/price/prc_1", `{}`)
	want := []string{api.publish(`{"type":"order.created","data":{"object":{"id":"o","total":19.90,"note":"` + "\u009b" + `2J"}}}`)}
	eventually(t, "the wait for the receiver", func() bool { return strings.Contains(listen.stderr.String(), "waiting for http://"+local) })

	forwarded := make(chan string, 10)
	listener, err := net.Listen("tcp", local)
	must(t, err)
	receiver := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		err := signature.Verify(secret, body, r.Header.Get(signature.Header), time.Now())
		forwarded <- fmt.Sprint(r.Header.Get(signature.EventIDHeader), " ", r.URL.Path, " ", err)
		w.WriteHeader(http.StatusInternalServerError)
	})}
	go func() { _ = receiver.Serve(listener) }() // It ends with the Close below.
	defer receiver.Close()
	listen.await(`"total": 19\.90,\s+"note": "\x{FFFD}2J"(?s:.*)answered 500`)

	// Events come while the server is away from its address.
	api.stop()
	elsewhere := caller{in.serve(), api.key}
	want = append(want, elsewhere.publish(orderEvent), elsewhere.publish(orderEvent))
	elsewhere.stop()
	api.running = in.run("", "serve", "--addr", strings.TrimPrefix(api.url, "http://")).listening()
	want = append(want, api.publish(orderEvent))
	listen.await(want[3] + `(?s:.*)answered 500`)
	listen.stop()
	deliverytest.Equal(t, "events forwarded", len(forwarded), len(want))
	for _, id := range want {
		deliverytest.Equal(t, "the next", <-forwarded, id+" /hooks <nil>")
	}

	in.start("", "listen", "--from", api.url, "--key", "sk_live_wrong").failsWith("valid API key")
	in.start("", "listen", "--from", api.url, "--key", readKey, "--types", "pedido.*").failsWith("not an event type")
	in.start("", "listen", "--from", api.url).failsWith("needs --key")
	in.start("", "listen", "--forward-to", local).failsWith("need --from")
}
