package send

import (
	"net"
	"sync/atomic"

	"github.com/arauto-webhooks/arauto/store/model"
)

// connection wraps the net.Conn that the transport sends on, so that only Read reports how a request ended.
type connection struct {
	net.Conn
	// certificateRequested says that the server has asked for a client certificate, and has sent nothing since.
	certificateRequested atomic.Bool
	// alertFailure is the failure to report if the server then sends a TLS alert.
	alertFailure model.Failure
}

// Write never fails. A server may respond before it has read the body, with a 413 for example, and then close. On a
// write error the transport would drop the response that is waiting to be read. A broken connection fails its next Read
// anyway.
func (c *connection) Write(data []byte) (int, error) {
	if written, err := c.Conn.Write(data); err != nil && written == 0 {
		// crypto/tls refuses a write that meets the very start of a renegotiation. A second
		// one waits for that handshake to end, while any other error just comes again.
		_, _ = c.Conn.Write(data)
	}
	return len(data), nil
}

// Read classifies a rejected or missing client certificate, which in TLS 1.3 and in a renegotiation shows only after
// the handshake. Only an alert counts: a server to which the certificate is optional may also hang up for other
// reasons.
func (c *connection) Read(buffer []byte) (int, error) {
	read, err := c.Conn.Read(buffer)
	if read > 0 {
		c.certificateRequested.Store(false)
	}
	if err != nil && c.certificateRequested.Load() && receivedAlert(err) != nil {
		return read, classifiedError{err, c.alertFailure}
	}
	return read, err
}
