// Package send makes one attempt: it signs an event, dials an address that the
// guard permits, posts, and says what came of it. It knows nothing of queues or
// retries, and a receiver's failure is an outcome here, never an error.
package send

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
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
	// Compose writes what a chat is sent.
	Compose format.Composer
	// Proxy is nil for direct connections. Log, if set, is told of its faults.
	Proxy *Proxy
	Log   *slog.Logger
	// Network replaces the system's resolver and roots in tests.
	Network Network
}

// Sender makes attempts, from any number of goroutines.
type Sender struct {
	config Config
	route  route
	// shared serves the destinations that have no client certificate.
	shared     transports
	identities identities
}

// New returns a sender.
func New(config Config) *Sender {
	via := newRoute(config)
	return &Sender{
		config:     config,
		route:      via,
		shared:     newTransports(config, via, nil),
		identities: identities{byDestination: map[string]*keptIdentity{}},
	}
}

// Timeout is the longest that an attempt takes.
func (s *Sender) Timeout() time.Duration { return s.config.Timeout }

// CloseIdleConnections closes the connections that are kept for reuse.
func (s *Sender) CloseIdleConnections() {
	s.shared.closeIdle()
	s.identities.closeIdle()
}

// Target is a destination whose credentials have been decrypted, once for a whole batch of attempts.
type Target struct {
	shownURL  string
	endpoint  endpoint.Endpoint
	format    format.Format
	workspace model.Workspace
	identity  identity
	// err is why the destination could not be opened. Each attempt then fails with it, where the owner sees it.
	err error
}

// LacksKeyOf reports whether credentials were sealed with a secret key that only other nodes have so far.
func (s *Sender) LacksKeyOf(credentials []byte) bool { return s.config.Box.LacksKeyOf(credentials) }

// Prepare makes a destination ready for attempts. Only a chat's format needs the workspace.
func (s *Sender) Prepare(d model.Destination, workspace model.Workspace) *Target {
	target := &Target{shownURL: d.URL, format: format.Of(d.Format), workspace: workspace}
	target.endpoint, target.err = endpoint.Open(s.config.Box, d)
	if target.err == nil {
		target.endpoint.URL.Wire = target.format.RequestURL(target.endpoint.URL.Wire)
		target.identity, target.err = s.identityOf(d.ID, target.endpoint.Credentials)
	}
	return target
}

// Outcome is what came of an attempt.
type Outcome struct {
	Attempt model.Attempt
	// RetryAfter is the wait that the receiver or its token server asked for, or 0.
	RetryAfter time.Duration
	// Backoff is how long a retry would only meet the same failure, as no token is asked for meanwhile.
	Backoff time.Duration
	// IsWithdrawn says that there was no attempt after all, as it was no longer wanted.
	IsWithdrawn bool
	// ChatIsGone says that the receiver is a chat, and answered that it will never take a message at this address.
	ChatIsGone bool
}

// Request is an attempt that is signed and has yet to be sent.
type Request struct {
	// IsWanted is asked after each wait, as for a token or a connection, whether the request should still leave.
	IsWanted func() bool

	isUrgent bool
	to       *Target
	signed   endpoint.Request
	attempt  model.Attempt
}

// Sign begins the attempt that a claim is for. It is the part of an attempt that takes the processor.
func (s *Sender) Sign(to *Target, claim model.Claim) Request {
	now := s.config.Clock.Now()
	attempt := model.Attempt{Cycle: claim.Cycle, Number: claim.Number, StartedAt: model.At(now), URL: to.shownURL}
	if to.err != nil {
		return Request{to: to, attempt: attempt}
	}
	e := model.Event{ID: claim.EventID, Body: claim.Body}
	if claim.IsTest {
		e.Source = model.FromTest
	}
	body := to.format.Render(s.config.Compose, to.workspace, e)
	if to.format.SendsMessage() {
		attempt.RequestBody = string(body)
	}
	return Request{
		IsWanted: func() bool { return true },
		isUrgent: claim.Priority == model.Urgent,
		to:       to,
		signed:   to.endpoint.Sign(claim.EventID, body, now),
		attempt:  attempt,
	}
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
	outcome := s.post(request)
	outcome.Attempt.DurationMS = time.Since(began).Milliseconds()
	return outcome
}

// post fills in what was sent and answered.
func (s *Sender) post(request Request) Outcome {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout)
	defer cancel()
	done := request.to.identity.exchange(ctx, request)
	if errors.Is(done.err, errUnwanted) {
		return Outcome{IsWithdrawn: true}
	}
	attempt := request.attempt
	attempt.RequestHeaders = shownLines(done.sent.Headers)
	masker := masker{endpoint: request.to.endpoint, sent: done.sent.Headers}
	if done.err != nil {
		attempt.Failure = classify(done.err, done.reached)
		attempt.Error = masker.excerpt(describe(attempt.Failure, done.err))
		return Outcome{Attempt: attempt, RetryAfter: done.retryAfter, Backoff: done.backoff}
	}
	defer done.response.Body.Close()
	readResponse(done.response, masker, &attempt)
	return Outcome{
		Attempt:    attempt,
		RetryAfter: retryAfter(done.response, s.config.Clock.Now()),
		ChatIsGone: format.RefusalOf(attempt).IsPermanent(),
	}
}

func shownLines(headers []endpoint.Header) string {
	const usualHeaderBytes = 256
	var lines strings.Builder
	lines.Grow(usualHeaderBytes)
	for _, header := range headers {
		lines.WriteString(header.Shown())
		lines.WriteByte('\n')
	}
	return lines.String()
}
