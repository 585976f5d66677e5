package send

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// Config is what a Sender is made from.
type Config struct {
	Box   secret.Box
	Clock clock.Clock
	Guard endpoint.Guard
	// Timeout limits an attempt, from the DNS look-up to the end of the response.
	Timeout time.Duration
	// Renderer makes what is sent in an event's place.
	Renderer format.Renderer
	// Proxy is nil for direct connections. Log, if set, receives the proxy's faults.
	Proxy *Proxy
	Log   *slog.Logger
	// Network replaces the system's resolver and roots in tests.
	Network Network
}

// Sender makes attempts, from any number of goroutines.
type Sender struct {
	config  Config
	connect connectFunc
	// shared serves the destinations that have no client certificate.
	shared  transports
	clients clientCache
	// renderSlots and renderedBytes bound the CPU and the memory that rendering takes.
	renderSlots, renderedBytes *share.Pool
}

// New returns a sender.
func New(config Config) *Sender {
	connect := newConnectFunc(config)
	return &Sender{
		config:  config,
		connect: connect,
		shared:  newTransports(config, connect, nil),
		clients: clientCache{byDestination: map[string]*cachedClient{}},

		renderSlots:   share.NewPool(renderSlotsPerCore * runtime.GOMAXPROCS(0)),
		renderedBytes: share.NewPool(share.SizeFor(maxRenderedBytes)),
	}
}

// Timeout is the longest that an attempt takes.
func (s *Sender) Timeout() time.Duration { return s.config.Timeout }

// CloseIdleConnections closes the connections that are kept for reuse.
func (s *Sender) CloseIdleConnections() {
	s.shared.closeIdle()
	s.clients.closeIdle()
}

// Target is a destination whose credentials have been decrypted, once for a whole batch of attempts.
type Target struct {
	maskedURL string
	endpoint  endpoint.Endpoint
	// renderer is nil for a destination that is sent the event's own bytes.
	renderer     *format.Target
	workspaceSeq int64
	client       authClient
	// err is why the destination could not be opened. Each attempt then fails with it, where the owner sees it.
	err error
}

// LacksKeyOf reports whether credentials were sealed with a secret key that only other nodes have so far.
func (s *Sender) LacksKeyOf(credentials []byte) bool { return s.config.Box.LacksKeyOf(credentials) }

// Prepare decrypts a destination's credentials for a batch of attempts. Rendering needs the workspace.
func (s *Sender) Prepare(d model.Destination, workspace model.Workspace) *Target {
	target := &Target{maskedURL: d.URL, workspaceSeq: workspace.Seq}
	target.endpoint, target.err = endpoint.Open(s.config.Box, d)
	if target.err != nil {
		return target
	}
	if f := format.Of(d.Format); f.IsRendered() {
		target.endpoint.URL.Wire = f.RequestURL(target.endpoint.URL.Wire)
		target.renderer = s.config.Renderer.For(target.endpoint, workspace)
	}
	target.client, target.err = s.clientFor(d.ID, target.endpoint.Credentials)
	return target
}

// Outcome is the result of an attempt.
type Outcome struct {
	Attempt model.Attempt
	// RetryAfter is the wait that the receiver or its token server asked for, or 0.
	RetryAfter time.Duration
	// Backoff is how long no new token will be requested, so that an earlier retry would fail the same way.
	Backoff time.Duration
	// IsWithdrawn says that there is no attempt to record, and the delivery has to be claimed again: IsWanted returned
	// false, or the request had to be repeated without its body at hand.
	IsWithdrawn bool
	// ChatIsGone says that a chat refused the message permanently, so sending to this address has to stop.
	ChatIsGone bool
}

// Request is an attempt that has yet to be sent.
type Request struct {
	// IsWanted is called after each wait for a token or a connection. If it returns false, the request is withdrawn.
	IsWanted func() bool

	isUrgent bool
	to       *Target
	// Either signed is set, or event is, for Send to render and sign. Only body has the body of either.
	signed  endpoint.Request
	event   model.Event
	body    *payload
	attempt model.Attempt
}

// DropBodyEarly lets go of the event's body once it has been written or rendered, and then calls onDropped, which must
// not block. A request that would have been repeated, on a new connection or with a new token, is withdrawn instead.
func (r *Request) DropBodyEarly(onDropped func()) { r.body.onDropped = onDropped }

// Sign returns the request for a claim. It signs an event that is sent as it is. One that has to be rendered is left to
// Send, since the caller serves every destination, and an owner decides how long rendering takes.
func (s *Sender) Sign(to *Target, claim model.Claim) *Request {
	now := s.config.Clock.Now()
	request := &Request{
		IsWanted: func() bool { return true },
		isUrgent: claim.Priority == model.Urgent,
		to:       to,
		body:     &payload{content: claim.Body},
		attempt: model.Attempt{
			Cycle: claim.Cycle, Number: claim.Number(), Kind: claim.Kind, StartedAt: model.At(now), URL: to.maskedURL,
		},
	}
	switch {
	case to.err != nil:
	case to.renderer == nil:
		request.signed = to.endpoint.Sign(claim.EventID, endpoint.Content{Body: claim.Body}, now)
		request.signed.Body = nil
	default:
		request.event = model.Event{ID: claim.EventID}
		if claim.IsTest {
			request.event.Source = model.FromTest
		}
	}
	return request
}

// Send makes the attempt. Only the timeout ends it early: a server that is
// stopping lets it finish, so that it need not be repeated.
func (s *Sender) Send(request *Request) Outcome {
	switch {
	case request.to.err != nil:
		return request.failed(model.InternalFailure, request.to.err)
	case request.to.renderer != nil:
		return s.renderAndPost(request)
	}
	return s.post(request)
}

// failed is the outcome of an attempt for which no request could be made.
func (r *Request) failed(failure model.Failure, cause error) Outcome {
	r.attempt.Failure = failure
	r.attempt.Error = cause.Error()
	return Outcome{Attempt: r.attempt}
}

func (s *Sender) post(request *Request) Outcome {
	// The duration uses the system clock, since a test's manual clock stands still during the request.
	began := time.Now()
	outcome := s.exchange(request)
	outcome.Attempt.DurationMS = time.Since(began).Milliseconds()
	return outcome
}

// exchange sends the request, and records it and its response in the attempt.
func (s *Sender) exchange(request *Request) Outcome {
	ctx, cancel := context.WithTimeout(context.Background(), s.config.Timeout)
	defer cancel()
	return s.outcomeOf(request, request.to.client.exchange(ctx, request))
}

// outcomeOf reads an exchange's response, and closes it.
func (s *Sender) outcomeOf(request *Request, result exchange) Outcome {
	if errors.Is(result.err, errWithdrawn) {
		return Outcome{IsWithdrawn: true}
	}
	attempt := request.attempt
	attempt.RequestHeaders = maskedHeaderLines(result.sent.Headers)
	masker := masker{endpoint: request.to.endpoint, sent: result.sent.Headers}
	if result.err != nil {
		attempt.Failure = classify(result.err, result.reached)
		attempt.Error = masker.excerpt(describeFailure(attempt.Failure, result.err))
		return Outcome{Attempt: attempt, RetryAfter: result.retryAfter, Backoff: result.backoff}
	}
	defer result.response.Body.Close()
	readResponse(result.response, masker, &attempt)
	wait := max(retryAfter(result.response, s.config.Clock.Now()), format.RetryAfterOf(attempt))
	return Outcome{
		Attempt:    attempt,
		RetryAfter: min(wait, maxRetryAfter),
		ChatIsGone: format.RefusalOf(attempt).IsPermanent(),
	}
}

func maskedHeaderLines(headers []endpoint.Header) string {
	const usualHeaderBytes = 256
	var lines strings.Builder
	lines.Grow(usualHeaderBytes)
	for _, header := range headers {
		lines.WriteString(header.MaskedLine())
		lines.WriteByte('\n')
	}
	return lines.String()
}
