package send

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"
)

// phase is how far an attempt has come.
type phase int32

const (
	lookingUp phase = iota
	connecting
	handshaking
	awaitingResponse
	readingResponse
)

// progress tracks a request through its phases. The transport reports them from several goroutines.
type progress struct {
	reached atomic.Int32
	// reused says that the connection had carried a request before.
	reused atomic.Bool
	// isWanted is called after a wait for a connection, and withdrawn records that it returned false.
	isWanted  func() bool
	withdrawn atomic.Bool
	// onWritten is called when the transport has finished with the request's body.
	onWritten func()
}

func (p *progress) phase() phase { return phase(p.reached.Load()) }

// advance moves the phase forwards, never back. A request may get an idle connection while its own dial is still
// running, and that dial then goes on reporting earlier phases.
func (p *progress) advance(to phase) {
	for {
		from := p.phase()
		if from >= to || p.reached.CompareAndSwap(int32(from), int32(to)) {
			return
		}
	}
}

type progressKey struct{}

// trace returns a context whose request reports to p. The dialer reports its own phases,
// because the trace's ConnectStart also fires when the resolver connects to a name server.
func (p *progress) trace(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(context.WithValue(ctx, progressKey{}, p), &httptrace.ClientTrace{
		GotConn: func(conn httptrace.GotConnInfo) {
			p.reused.Store(conn.Reused)
			p.advance(awaitingResponse)
			if !conn.WasIdle && !p.isWanted() {
				// This is the last moment before the request is written, and only closing is sure to prevent that.
				p.withdrawn.Store(true)
				_ = conn.Conn.Close()
			}
		},
		WroteRequest:         func(httptrace.WroteRequestInfo) { p.onWritten() },
		GotFirstResponseByte: func() { p.advance(readingResponse) },
	})
}

// reportPhase advances the progress that is attached to ctx.
func reportPhase(ctx context.Context, reached phase) {
	if p, isFollowed := ctx.Value(progressKey{}).(*progress); isFollowed {
		p.advance(reached)
	}
}
