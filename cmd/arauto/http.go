package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

// task is something that a server does until its context ends.
type task func(context.Context) error

// Limits that keep slow or idle clients from costing unbounded memory.
const (
	maxConnections = 2048
	maxHeaderBytes = 16 << 10
	shutdownGrace  = 5 * time.Second
)

func serveHTTP(listener net.Listener, handler http.Handler, log *slog.Logger) task {
	server := &http.Server{
		Handler: handler, ConnState: expectHeader, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}
	return func(ctx context.Context) error {
		failed := make(chan error, 1)
		go func() { failed <- server.Serve(lineLimitedListener{netutil.LimitListener(listener, maxConnections)}) }()
		select {
		case err := <-failed:
			return err
		case <-ctx.Done():
		}
		grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			return server.Close()
		}
		return nil
	}
}
