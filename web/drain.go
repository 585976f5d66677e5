package web

import (
	"context"
	"net/http"
)

// DrainingAfter returns a handler that fails /healthz once stopping is done, so that load balancers go elsewhere, but
// still serves other requests. It then closes each connection after its response, or a proxy could pick an idle
// connection from its pool just as the server stops.
func DrainingAfter(stopping context.Context, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stopping.Err() == nil {
			handler.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Connection", "close")
		if r.URL.Path != "/healthz" {
			handler.ServeHTTP(w, r)
			return
		}
		writeJSON(w, http.StatusServiceUnavailable, `{"status":"draining"}`)
	})
}
