package web

import (
	"io"
	"net/http"
	"time"
)

// startupWait is how long a request waits for a server that is still starting. /healthz must respond within 2 s.
const startupWait = 1500 * time.Millisecond

// Startup is the handler that a server listens with while storage is still migrating or unreachable. Until the router
// is ready it serves /livez itself, and all else gets 503.
type Startup struct {
	ready  chan struct{}
	router http.Handler
}

// NewStartup returns a handler that is not ready.
func NewStartup() *Startup { return &Startup{ready: make(chan struct{})} }

// Ready hands all requests over to the router. It must be called only once.
func (s *Startup) Ready(router http.Handler) {
	s.router = router
	close(s.ready)
}

func (s *Startup) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/livez" && !s.isReady():
		serveLiveness(w, r)
	case s.awaitReady():
		s.router.ServeHTTP(w, r)
	default:
		w.Header().Set("Retry-After", "1")
		writeJSON(w, http.StatusServiceUnavailable,
			`{"error":{"code":"starting","message":"the server is starting; try again shortly","details":{}}}`)
	}
}

func (s *Startup) isReady() bool {
	select {
	case <-s.ready:
		return true
	default:
		return false
	}
}

func (s *Startup) awaitReady() bool {
	if !s.isReady() {
		select {
		case <-s.ready:
		case <-time.After(startupWait):
		}
	}
	return s.isReady()
}

func serveLiveness(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, `{"status":"ok"}`)
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // This fails only if the client has disconnected.
}
