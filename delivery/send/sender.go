// Package send makes one attempt: it signs an event, dials an address that the
// guard permits, posts, and says what came of it. It knows nothing of queues or
// retries, and a receiver's failure is an outcome here, never an error.
package send

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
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

// Send makes the attempt that a claim is for. Only the timeout ends it early: a
// server that is stopping lets it finish, so that it need not be repeated.
func (s *Sender) Send(to *Target, claim model.Claim) Outcome {
	attempt := model.Attempt{
		Cycle:     claim.Cycle,
		Number:    claim.Number,
		StartedAt: model.At(s.config.Clock.Now()),
		URL:       to.shownURL,
	}
	if to.err != nil {
		attempt.Failure = model.InternalFailure
		attempt.Error = to.err.Error()
		return Outcome{Attempt: attempt}
	}
	// The duration goes by the machine's clock, since a manual one stands still meanwhile.
	began := time.Now()
	retryAfter := s.post(to.endpoint, claim, &attempt)
	attempt.DurationMS = time.Since(began).Milliseconds()
	return Outcome{Attempt: attempt, RetryAfter: retryAfter}
}

// post fills in what was sent and answered, and returns the wait that the receiver asked for.
func (s *Sender) post(to endpoint.Endpoint, claim model.Claim, attempt *model.Attempt) time.Duration {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout)
	defer cancel()
	signed := to.Sign(claim.EventID, claim.Body, attempt.StartedAt.Time())
	attempt.RequestHeaders = shownLines(signed.Headers)
	masker := masker{endpoint: to, sent: signed.Headers}

	var reached progress
	response, err := s.roundTrip(ctx, signed, &reached)
	if err != nil {
		attempt.Failure = classify(err, reached.phase())
		attempt.Error = masker.excerpt(describe(attempt.Failure, err))
		return 0
	}
	defer response.Body.Close()
	readResponse(response, masker, attempt)
	return retryAfter(response, s.config.Clock.Now())
}

// roundTrip does not use http.Client, which follows redirects and loses the status of a bad one.
func (s *Sender) roundTrip(ctx context.Context, signed endpoint.Request, reached *progress) (*http.Response, error) {
	ctx = httptrace.WithClientTrace(ctx, reached.trace())
	scheme := signed.URL.Scheme
	response, err := s.pooled[scheme].RoundTrip(newRequest(ctx, signed))
	if err == nil || ctx.Err() != nil {
		return response, err
	}
	if reached.reused.Load() && reached.phase() == awaitingAnswer {
		// The receiver may have closed an idle connection just as it was taken, so one new
		// connection is tried. The transport's own replay would try every idle one, and could send many times.
		return s.unpooled[scheme].RoundTrip(newRequest(ctx, signed))
	}
	return nil, err
}

func newRequest(ctx context.Context, signed endpoint.Request) *http.Request {
	openBody := func() io.ReadCloser { return io.NopCloser(bytes.NewReader(signed.Body)) }
	request := http.Request{
		Method:        http.MethodPost,
		URL:           signed.URL,
		Header:        http.Header{},
		Body:          openBody(),
		GetBody:       func() (io.ReadCloser, error) { return openBody(), nil },
		ContentLength: int64(len(signed.Body)),
	}
	for _, header := range signed.Headers {
		request.Header.Set(header.Name, header.Value)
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
