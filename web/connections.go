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
	// evictionGrace is how long a connection may idle before it can be closed to make room for a new one. It gives a
	// client that has just connected time to send its request.
	evictionGrace = time.Second
	// evictionPoll is how often a full server looks for a connection to evict.
	evictionPoll = 10 * time.Millisecond
)

// limitedListener limits the open connections. At the limit it evicts the one that has been idle longest, so
// that idle and stalled clients lock nobody out. The server's ConnContext and ConnState must be
// connectionContext and trackConnState.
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
		if idle := l.longestIdle(); idle != nil {
			_ = idle.Close() // Even a failed Close takes it out of l.open.
			continue
		}
		time.Sleep(evictionPoll)
	}
	return conn, nil
}

// add registers conn, or reports false at the limit. A closed listener has no limit, so Accept cannot block shutdown.
func (l *limitedListener) add(conn *connection) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) >= l.limit && !l.isClosed {
		return false
	}
	conn.usage.MarkIdle()
	l.open[conn] = struct{}{}
	return true
}

// longestIdle returns the connection that has been idle longest, or nil if none is past the grace period.
func (l *limitedListener) longestIdle() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	var found *connection
	longest := l.grace
	for conn := range l.open {
		if idleFor := conn.usage.IdleFor(now); idleFor > longest {
			found = conn
			longest = idleFor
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
	usage    request.ConnUsage
}

func (c *connection) Close() error {
	c.listener.mu.Lock()
	delete(c.listener.open, c)
	c.listener.mu.Unlock()
	return c.Conn.Close()
}

func connectionContext(ctx context.Context, conn net.Conn) context.Context {
	return request.WithConnUsage(ctx, &conn.(*connection).usage)
}

func trackConnState(conn net.Conn, state http.ConnState) {
	c := conn.(*connection)
	c.inHeader.Store(state == http.StateNew || state == http.StateIdle)
	if state == http.StateActive {
		// A request's header has just been read. Restart the grace period, so that a limiter has time to admit it.
		c.usage.MarkIdle()
	}
}
