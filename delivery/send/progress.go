package send

import (
	"net/http/httptrace"
	"sync/atomic"
)

// phase is how far an attempt has come.
type phase int32

const (
	lookingUp phase = iota
	connecting
	handshaking
	awaitingAnswer
	readingAnswer
)

// progress follows an attempt through its phases. The transport reports them from several goroutines.
type progress struct {
	reached atomic.Int32
	// reused says that the connection had carried a request before.
	reused atomic.Bool
}

func (p *progress) phase() phase { return phase(p.reached.Load()) }

// advance never goes back. A request may get an idle connection while its own dial
// is still running, and that dial then goes on reporting earlier phases.
func (p *progress) advance(to phase) {
	for {
		from := p.phase()
		if from >= to || p.reached.CompareAndSwap(int32(from), int32(to)) {
			return
		}
	}
}

func (p *progress) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{
		// A second try, on a new connection, starts from the beginning.
		GetConn:           func(string) { p.reached.Store(int32(lookingUp)) },
		ConnectStart:      func(_, _ string) { p.advance(connecting) },
		TLSHandshakeStart: func() { p.advance(handshaking) },
		GotConn: func(conn httptrace.GotConnInfo) {
			p.reused.Store(conn.Reused)
			p.advance(awaitingAnswer)
		},
		GotFirstResponseByte: func() { p.advance(readingAnswer) },
	}
}
