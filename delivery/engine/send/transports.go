package send

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

// transports is a pool of connections and TLS sessions. Each scheme has its own, as the guard is stricter with plain
// HTTP.
type transports struct {
	pooled map[string]*http.Transport
	// unpooled open a new connection for every request.
	unpooled map[string]*http.Transport
}

// newTransports returns transports whose connections all present the client certificate, which may be nil.
func newTransports(config Config, connect connectFunc, certificate *tls.Certificate) transports {
	t := transports{pooled: map[string]*http.Transport{}, unpooled: map[string]*http.Transport{}}
	for _, scheme := range []string{"http", "https"} {
		t.pooled[scheme] = newTransport(config, connect, scheme, certificate)
		t.unpooled[scheme] = newTransport(config, connect, scheme, certificate)
		t.unpooled[scheme].DisableKeepAlives = true
	}
	return t
}

func (t transports) closeIdle() {
	for _, transport := range t.pooled {
		transport.CloseIdleConnections()
	}
}

// exchange is a request with its response, or with an error and the phase in which that came.
type exchange struct {
	sent     endpoint.Request
	response *http.Response
	err      error
	reached  phase
	// isConnectionReused says that the connection had carried a request before.
	isConnectionReused bool
	// retryAfter and backoff are how long it will be until the next token request, if no token could be had.
	retryAfter, backoff time.Duration
}

func (e exchange) isUnauthorized() bool {
	return e.err == nil && e.response.StatusCode == http.StatusUnauthorized
}

// errWithdrawn ends an attempt that was no longer wanted after a wait, or whose request had to be repeated after its
// payload was dropped.
var errWithdrawn = errors.New("no longer wanted")

// exchange sends signed, with body in place of its own.
func (t transports) exchange(
	ctx context.Context, signed endpoint.Request, body *payload, isWanted func() bool,
) exchange {
	result := roundTrip(ctx, t.pooled[signed.URL.Scheme], signed, body, isWanted)
	mayBeStale := result.isConnectionReused && result.reached == awaitingResponse
	if result.err == nil || ctx.Err() != nil || !mayBeStale {
		return result
	}
	// The receiver may have closed an idle connection just as it was taken, so one new connection is tried.
	return roundTrip(ctx, t.unpooled[signed.URL.Scheme], signed, body, isWanted)
}

// roundTrip sends one request. It avoids http.Client, which follows redirects and loses the status of a bad one.
func roundTrip(
	ctx context.Context, via *http.Transport, request endpoint.Request, body *payload, isWanted func() bool,
) exchange {
	content, isKept := body.bytes()
	if !isKept {
		return exchange{err: errWithdrawn}
	}
	reader := bytes.NewReader(content)
	tracker := progress{isWanted: isWanted, onWritten: func() {
		reader.Reset(nil)
		body.dropUnlessKept()
	}}
	//nolint:bodyclose // The caller closes it.
	response, err := via.RoundTrip(newRequest(tracker.trace(ctx), request, reader))
	if err != nil && tracker.withdrawn.Load() {
		return exchange{err: errWithdrawn}
	}
	return exchange{
		sent: request, response: response, err: err,
		reached: tracker.phase(), isConnectionReused: tracker.reused.Load(),
	}
}

// newRequest builds the request and leaves GetBody unset. With GetBody, and an Idempotency-Key among the extra headers,
// the transport would send the request again on every idle connection.
func newRequest(ctx context.Context, signed endpoint.Request, body *bytes.Reader) *http.Request {
	request := http.Request{
		Method:        signed.Method,
		URL:           signed.URL,
		Header:        make(http.Header, len(signed.Headers)),
		Body:          io.NopCloser(body),
		ContentLength: body.Size(),
	}
	for _, header := range signed.Headers {
		// Header.Set would change the name's letter case.
		request.Header[header.Name] = []string{header.Value}
	}
	return request.WithContext(ctx)
}
