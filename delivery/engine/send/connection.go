package send

import (
	"net"
	"sync/atomic"

	"github.com/arauto-webhooks/arauto/store/model"
)

// connection is what the transport gets to send on. It leaves it to reading to say how a request ended.
type connection struct {
	net.Conn
	// certificateAsked says that the server has asked for a client certificate, and has not answered since.
	certificateAsked atomic.Bool
	// refusal is what it means if the server then ends the connection.
	refusal model.Failure
}

// Write never fails. A server may answer before it has read the body, with a 413 for
// example, and then close. If told that writing failed, the transport would drop the
// answer that is waiting to be read. A broken connection fails its next Read anyway.
func (c *connection) Write(data []byte) (int, error) {
	if written, err := c.Conn.Write(data); err != nil && written == 0 {
		// crypto/tls refuses a write that meets the very start of a renegotiation. A second
		// one waits for that handshake to end, while any other error just comes again.
		_, _ = c.Conn.Write(data)
	}
	return len(data), nil
}

// Read explains the refusal of a server that wants a client certificate, which in TLS 1.3
// and in a renegotiation comes after the handshake. Only an alert counts: a server to which
// the certificate is optional may also just hang up, for reasons of its own.
func (c *connection) Read(buffer []byte) (int, error) {
	read, err := c.Conn.Read(buffer)
	if read > 0 {
		c.certificateAsked.Store(false)
	}
	if err != nil && c.certificateAsked.Load() && receivedAlert(err) != nil {
		return read, explainedError{err, c.refusal}
	}
	return read, err
}
