package main

import (
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

// maxHeaderLines stands beside maxHeaderBytes because net/http makes a map entry
// of each line: 16 KiB of short lines would take twenty times that in memory.
const maxHeaderLines = 128

var errTooManyHeaderLines = errors.New("too many header lines")

// lineLimitedListener hangs up on a request whose header has too many lines. The
// server's ConnState must be expectHeader.
type lineLimitedListener struct{ net.Listener }

func (l lineLimitedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &lineLimitedConn{Conn: conn}, err
}

type lineLimitedConn struct {
	net.Conn
	// inHeader is true from the end of one request to the blank line of the next.
	inHeader         atomic.Bool
	lines, lineBytes int
}

func expectHeader(conn net.Conn, state http.ConnState) {
	if limited, ok := conn.(*lineLimitedConn); ok {
		limited.inHeader.Store(state == http.StateNew || state == http.StateIdle)
	}
}

func (c *lineLimitedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !c.inHeader.Load() {
		c.lines, c.lineBytes = 0, 0
		return n, err
	}
	for _, b := range p[:n] {
		switch {
		case b == '\r':
		case b != '\n':
			c.lineBytes++
		case c.lineBytes == 0 && c.lines > 0:
			c.lines = 0
			c.inHeader.Store(false)
			return n, err
		case c.lines == maxHeaderLines:
			return 0, errTooManyHeaderLines
		default:
			c.lines, c.lineBytes = c.lines+1, 0
		}
	}
	return n, err
}
