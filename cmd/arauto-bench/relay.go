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
func relay(ctx context.Context, to string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	queue := make(chan []byte, 1<<16)
	secret := ident.SigningSecret()
	transport := newTransport()
	for range model.DefaultMaxConcurrency {
		go forward(ctx, queue, secret, client{url: to, transport: transport})
	}

	accept := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		queue <- body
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

// forward signs the queue's events and sends them on, one at a time.
func forward(ctx context.Context, queue <-chan []byte, secret string, to client) {
	for body := range queue {
		to.header = http.Header{
			"Content-Type":          {"application/json"},
			signature.EventIDHeader: {ident.New("evt", time.Now())},
			signature.Header:        {signature.Sign(secret, body, time.Now())},
		}
		// An event that fails is lost, and the benchmark then reports a missing delivery.
		_, _ = to.call(ctx, http.MethodPost, "", bytes.NewReader(body))
	}
}
