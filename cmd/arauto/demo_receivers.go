package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store/model"
)

// demoReceivers plays three servers: a healthy one, a flaky one that was also
// down for some hours, and one that has moved and answers 404 until it is mended.
type demoReceivers struct {
	server *http.Server
	base   string
	// age is how long before the demo's start the story is; about 0 once it is live.
	age   atomic.Int64
	calls atomic.Int64
}

func startDemoReceivers() (*demoReceivers, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &demoReceivers{base: "http://" + listener.Addr().String()}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: time.Second}
	go func() { _ = r.server.Serve(listener) }() // returns when stop closes it
	return r, nil
}

func (r *demoReceivers) stop()                    { _ = r.server.Close() }
func (r *demoReceivers) setAge(age time.Duration) { r.age.Store(int64(age)) }
func (r *demoReceivers) movedERP() string         { return r.base + "/erp/v2/webhooks" }

func (r *demoReceivers) subscribe(ctx context.Context, service *delivery.Service, by model.Actor) error {
	for _, d := range []struct {
		name, path string
		types      []string
	}{
		{"Área de membros", "/membros/webhooks", []string{"*"}},
		{"E-mail marketing", "/marketing/webhooks", []string{"order.created", "order.updated"}},
		{"ERP da loja", "/erp/webhooks", []string{"order.*", "product.updated"}},
	} {
		fields := delivery.DestinationFields{URL: new(r.base + d.path), Description: &d.name, EventTypes: &d.types}
		if _, err := service.CreateDestination(ctx, by, fields); err != nil {
			return err
		}
	}
	return nil
}

func (r *demoReceivers) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body)
	age := time.Duration(r.age.Load())
	switch request.URL.Path {
	case "/membros/webhooks", "/erp/v2/webhooks":
	case "/marketing/webhooks":
		if r.calls.Add(1)%9 == 0 || age > 9*time.Hour && age < 12*time.Hour {
			http.Error(w, "Serviço temporariamente indisponível", http.StatusServiceUnavailable)
			return
		}
	default:
		if request.URL.Path != "/erp/webhooks" || age < 66*time.Hour {
			http.Error(w, "Página não encontrada. Os webhooks agora ficam em "+r.movedERP(), http.StatusNotFound)
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"recebido":true}`)
}
