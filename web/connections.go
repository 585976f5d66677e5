package web

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	// spareGrace is how long a connection is left alone before it can be closed to
	// make room. A client that is about to send its request has done so by then.
	spareGrace = time.Second
	// roomRecheck is how often a full server looks for a connection that has become spare.
	roomRecheck = 10 * time.Millisecond
)

// limitedListener keeps a limited number of connections open. At the limit a new one takes the
// place of the one that has been spare for longest, so that idle and stalled clients shut
// nobody out. The server's ConnContext and ConnState must be connectionContext and noteConnState.
type limitedListener struct {
	net.Listener
	limit int
	grace time.Duration

	mu       sync.Mutex
	open     map[*connection]struct{}
	isClosed bool
}

func limitConnections(listener net.Listener, limit int, grace time.Duration) *limitedListener {
	return &limitedListener{Listener: listener, limit: limit, grace: grace, open: map[*connection]struct{}{}}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	conn := &connection{lineLimitedConn: lineLimitedConn{Conn: accepted}, listener: l}
	for !l.add(conn) {
		if spare := l.longestSpare(); spare != nil {
			_ = spare.Close() // It has left its place, whatever comes of that.
			continue
		}
		time.Sleep(roomRecheck)
	}
	return conn, nil
}

// add reports whether there was room. A closed listener always has, so that a stopping server is not kept waiting.
func (l *limitedListener) add(conn *connection) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) >= l.limit && !l.isClosed {
		return false
	}
	conn.use.MarkSpare()
	l.open[conn] = struct{}{}
	return true
}

// longestSpare returns nil if none has been spare for longer than the grace.
func (l *limitedListener) longestSpare() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	var found *connection
	longest := l.grace
	for conn := range l.open {
		if spareFor := conn.use.SpareFor(now); spareFor > longest {
			found = conn
			longest = spareFor
		}
	}
	return found
}

func (l *limitedListener) Close() error {
	l.mu.Lock()
	l.isClosed = true
	l.mu.Unlock()
	return l.Listener.Close()
}

type connection struct {
	lineLimitedConn
	listener *limitedListener
	use      request.Use
}

func (c *connection) Close() error {
	c.listener.mu.Lock()
	delete(c.listener.open, c)
	c.listener.mu.Unlock()
	return c.Conn.Close()
}

func connectionContext(ctx context.Context, conn net.Conn) context.Context {
	return request.WithUse(ctx, &conn.(*connection).use)
}

func noteConnState(conn net.Conn, state http.ConnState) {
	c := conn.(*connection)
	c.inHeader.Store(state == http.StateNew || state == http.StateIdle)
	if state == http.StateActive {
		// A request's header has just come, and it gets the whole grace in which to reach a gate.
		c.use.MarkSpare()
	}
}
