package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

// relay is the baseline: the least that a webhook sender can do. It reads an event, responds, signs it and forwards it,
// and neither parses, stores nor logs. Like Arauto it runs in a process of its own, with as many connections.
func relay(ctx context.Context, addresses []string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	addressOf := map[string]string{"": addresses[0]}
	for shop, address := range addresses {
		addressOf[shopID(shop)] = address
	}
	queue := make(chan relayedEvent, 1<<16)
	secret := ident.SigningSecret()
	transport := newTransport()
	for range model.DefaultMaxConcurrency {
		go forward(ctx, queue, secret, transport)
	}

	accept := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		queue <- relayedEvent{address: addressOf[r.Header.Get(workspaceHeader)], body: body}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(body)
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(accept)}
	go func() { _ = server.Serve(listener) }() // returns when the server is closed
	fmt.Printf("The relay is listening on http://%s\n", listener.Addr())
	<-ctx.Done()
	return server.Close()
}

type relayedEvent struct {
	address string
	body    []byte
}

// forward signs the queue's events and sends them on, one at a time.
func forward(ctx context.Context, queue <-chan relayedEvent, secret string, transport *http.Transport) {
	for e := range queue {
		to := client{url: e.address, transport: transport}
		to.header = http.Header{
			"Content-Type":          {"application/json"},
			signature.EventIDHeader: {ident.New("evt", time.Now())},
			signature.Header:        {signature.Sign(secret, e.body, time.Now())},
		}
		// An event that fails is lost, and the benchmark then reports a missing delivery.
		_, _ = to.call(ctx, http.MethodPost, "", bytes.NewReader(e.body))
	}
}
