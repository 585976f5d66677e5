// Package send makes one attempt: it signs an event, dials an address that the
// guard permits, posts, and says what came of it. It knows nothing of queues or
// retries, and a receiver's failure is an outcome here, never an error.
package send

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Config is what a Sender is made from.
type Config struct {
	Box   secret.Box
	Clock clock.Clock
	Guard endpoint.Guard
	// Timeout limits an attempt, from the DNS look-up to the end of the response.
	Timeout time.Duration
	// Network replaces the system's resolver and roots in tests.
	Network Network
}

// Sender makes attempts, from any number of goroutines.
type Sender struct {
	config Config
	// Each scheme has its own transports, as the guard is stricter with plain HTTP.
	// Those in unpooled open a new connection for every request.
	pooled   map[string]*http.Transport
	unpooled map[string]*http.Transport
}

// New returns a sender.
func New(config Config) *Sender {
	s := &Sender{config: config, pooled: map[string]*http.Transport{}, unpooled: map[string]*http.Transport{}}
	for _, scheme := range []string{"http", "https"} {
		s.pooled[scheme] = newTransport(config, scheme)
		s.unpooled[scheme] = newTransport(config, scheme)
		s.unpooled[scheme].DisableKeepAlives = true
	}
	return s
}

// Timeout is the longest that an attempt takes.
func (s *Sender) Timeout() time.Duration { return s.config.Timeout }

// CloseIdleConnections closes the connections that are kept for reuse.
func (s *Sender) CloseIdleConnections() {
	for _, transport := range s.pooled {
		transport.CloseIdleConnections()
	}
}

// Target is a destination whose credentials have been decrypted, once for a whole batch of attempts.
type Target struct {
	shownURL string
	endpoint endpoint.Endpoint
	// err is why the destination could not be opened. Each attempt then fails with it, where the owner sees it.
	err error
}

// LacksKeyOf reports whether credentials were sealed with a secret key that only other nodes have so far.
func (s *Sender) LacksKeyOf(credentials []byte) bool { return s.config.Box.LacksKeyOf(credentials) }

// Prepare makes a destination ready for attempts.
func (s *Sender) Prepare(d model.Destination) *Target {
	opened, err := endpoint.Open(s.config.Box, d)
	return &Target{shownURL: d.URL, endpoint: opened, err: err}
}

// Outcome is what came of an attempt.
type Outcome struct {
	Attempt model.Attempt
	// RetryAfter is the wait that the receiver asked for, or 0.
	RetryAfter time.Duration
}

// Request is an attempt that is signed and has yet to be sent.
type Request struct {
	to      *Target
	signed  endpoint.Request
	attempt model.Attempt
}

// Sign begins the attempt that a claim is for. It is the part of an attempt that takes the processor.
func (s *Sender) Sign(to *Target, claim model.Claim) Request {
	now := s.config.Clock.Now()
	attempt := model.Attempt{Cycle: claim.Cycle, Number: claim.Number, StartedAt: model.At(now), URL: to.shownURL}
	if to.err != nil {
		return Request{to: to, attempt: attempt}
	}
	return Request{to: to, signed: to.endpoint.Sign(claim.EventID, claim.Body, now), attempt: attempt}
}

// Send makes the attempt. Only the timeout ends it early: a server that is
// stopping lets it finish, so that it need not be repeated.
func (s *Sender) Send(request Request) Outcome {
	attempt := request.attempt
	if err := request.to.err; err != nil {
		attempt.Failure = model.InternalFailure
		attempt.Error = err.Error()
		return Outcome{Attempt: attempt}
	}
	// The duration goes by the machine's clock, since a manual one stands still meanwhile.
	began := time.Now()
	retryAfter := s.post(request.to.endpoint, request.signed, &attempt)
	attempt.DurationMS = time.Since(began).Milliseconds()
	return Outcome{Attempt: attempt, RetryAfter: retryAfter}
}

// post fills in what was sent and answered, and returns the wait that the receiver asked for.
func (s *Sender) post(to endpoint.Endpoint, signed endpoint.Request, attempt *model.Attempt) time.Duration {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout)
	defer cancel()
	attempt.RequestHeaders = shownLines(signed.Headers)
	masker := masker{endpoint: to, sent: signed.Headers}

	response, reached, err := s.roundTrip(ctx, signed)
	if err != nil {
		attempt.Failure = classify(err, reached)
		attempt.Error = masker.excerpt(describe(attempt.Failure, err))
		return 0
	}
	defer response.Body.Close()
	readResponse(response, masker, attempt)
	return retryAfter(response, s.config.Clock.Now())
}

// roundTrip returns the response, or an error and the phase in which it came. It does
// not use http.Client, which follows redirects and loses the status of a bad one.
func (s *Sender) roundTrip(ctx context.Context, signed endpoint.Request) (*http.Response, phase, error) {
	scheme := signed.URL.Scheme
	var first progress
	response, err := s.pooled[scheme].RoundTrip(newRequest(first.follow(ctx), signed))
	mayBeStale := first.reused.Load() && first.phase() == awaitingAnswer
	if err == nil || ctx.Err() != nil || !mayBeStale {
		return response, first.phase(), err
	}
	// The receiver may have closed an idle connection just as it was taken, so one new connection is tried.
	var second progress
	response, err = s.unpooled[scheme].RoundTrip(newRequest(second.follow(ctx), signed))
	return response, second.phase(), err
}

// newRequest leaves GetBody unset. With it, and an Idempotency-Key among the extra
// headers, the transport would send the request again on every idle connection.
func newRequest(ctx context.Context, signed endpoint.Request) *http.Request {
	request := http.Request{
		Method:        http.MethodPost,
		URL:           signed.URL,
		Header:        make(http.Header, len(signed.Headers)),
		Body:          io.NopCloser(bytes.NewReader(signed.Body)),
		ContentLength: int64(len(signed.Body)),
	}
	for _, header := range signed.Headers {
		// Header.Set would change the name's letter case.
		request.Header[header.Name] = []string{header.Value}
	}
	return request.WithContext(ctx)
}

func shownLines(headers []endpoint.Header) string {
	var lines strings.Builder
	for _, header := range headers {
		lines.WriteString(header.Shown() + "\n")
	}
	return lines.String()
}
