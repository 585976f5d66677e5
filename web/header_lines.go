package web

import (
	"errors"
	"net"
	"sync/atomic"
)

// maxHeaderLines is needed beside MaxHeaderBytes because net/http makes a map entry of each line: 16 KiB of short lines
// would take twenty times that in memory.
const maxHeaderLines = 128

var errTooManyHeaderLines = errors.New("too many header lines")

// lineLimitedConn fails the read of a header with too many lines. trackConnState tells it when a header begins.
type lineLimitedConn struct {
	net.Conn
	// inHeader is true from the end of one request to the blank line of the next.
	inHeader atomic.Bool
	// lines counts the header's finished lines, and lineBytes the bytes of the one being read.
	lines     int
	lineBytes int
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
