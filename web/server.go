package web

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/arauto-webhooks/arauto/web/request"
)

// Limits that keep slow or idle clients from costing unbounded memory.
const (
	MaxConnections = 2048
	MaxHeaderBytes = 16 << 10
)

// idleTimeout is longer than proxies keep an idle connection, so that no proxy reuses one that is being closed. They
// keep it for 60 s in nginx, 2 minutes in Caddy, and 10 minutes in Google Cloud's load balancers.
const idleTimeout = 11 * time.Minute

// shutdownGrace is how long a stopping server waits for requests in flight. It is longer than ReadTimeout, and within
// the minute that the documented supervisors allow.
const shutdownGrace = 45 * time.Second

// Serve serves HTTP on listener, within the limits, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BaseContext:       func(net.Listener) context.Context { return request.BaseContext(ctx) },
		ConnContext:       connectionContext,
		ConnState:         trackConnState,
		MaxHeaderBytes:    MaxHeaderBytes,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      time.Minute,
		IdleTimeout:       idleTimeout,
	}
	limited := limitConnections(listener, MaxConnections, evictionGrace)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(limited) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return server.Close()
	}
	return nil
}
