package web

import (
	"errors"
	"net"
	"net/http"
	"sync/atomic"
)

// maxHeaderLines stands beside MaxHeaderBytes because net/http makes a map entry
// of each line: 16 KiB of short lines would take twenty times that in memory.
const maxHeaderLines = 128

var errTooManyHeaderLines = errors.New("too many header lines")

// lineLimitedListener hangs up on a request whose header has too many lines. The
// server's ConnState must be noteConnState.
type lineLimitedListener struct{ net.Listener }

func (l lineLimitedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &lineLimitedConn{Conn: conn}, nil
}

type lineLimitedConn struct {
	net.Conn
	// inHeader is true from the end of one request to the blank line of the next.
	inHeader atomic.Bool
	// lines counts the header's finished lines, and lineBytes the bytes of the one being read.
	lines     int
	lineBytes int
}

func noteConnState(conn net.Conn, state http.ConnState) {
	if limited, ok := conn.(*lineLimitedConn); ok {
		limited.inHeader.Store(state == http.StateNew || state == http.StateIdle)
	}
}

func (c *lineLimitedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !c.inHeader.Load() {
		c.lines = 0
		c.lineBytes = 0
		return n, err
	}
	for _, b := range p[:n] {
		switch {
		case b == '\r':
		case b != '\n':
			c.lineBytes++
		case c.lineBytes == 0 && c.lines > 0:
			// A blank line ends the header, and the body is not counted.
			c.lines = 0
			c.inHeader.Store(false)
			return n, err
		case c.lines == maxHeaderLines:
			return 0, errTooManyHeaderLines
		default:
			c.lines++
			c.lineBytes = 0
		}
	}
	return n, err
}
