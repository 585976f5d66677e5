package send

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// renewalLead is how long before its end a token is replaced, so that it does not run out on the way.
	// For a short-lived one that is a tenth of its life.
	renewalLead = 30 * time.Second
	// After a fetch that was of no use, the next one waits. The backoff doubles up to the
	// published schedule's first wait, so it delays no retry of that schedule.
	firstBackoff   = time.Second
	longestBackoff = time.Minute
	// maxQuickRefetches is how often in a row tests and resends may fetch again within firstBackoff.
	maxQuickRefetches = 3
)

// tokenSource holds one destination's OAuth2 token, in memory alone.
type tokenSource struct {
	// client belongs to the one fetch that is running.
	client  tokenClient
	clock   clock.Clock
	timeout time.Duration

	mu sync.Mutex
	// latest is the fetch that is running or ended last, or nil.
	latest *tokenFetch
	// backoff is that of the latest fetch. It is 0 once the receiver has accepted a token.
	backoff time.Duration
	// quickRefetches counts the latest fetches that each began within firstBackoff of the one before.
	quickRefetches int
}

// tokenFetch is one call for a token. Its other fields may be read once done is closed.
type tokenFetch struct {
	done    chan struct{}
	endedAt time.Time
	tokenAnswer
	// isRefused says that the receiver answered its token with 401. The source's mutex guards it.
	isRefused bool
}

func newTokenSource(config Config, o endpoint.OAuth2, via transports) (*tokenSource, error) {
	address, err := endpoint.ParseSavedURL(o.TokenURL)
	if err != nil {
		return nil, err
	}
	client := tokenClient{credentials: o, address: address.Wire, transports: via, clock: config.Clock}
	return &tokenSource{client: client, clock: config.Clock, timeout: config.Timeout}, nil
}

// get returns a token, and whether it had to wait for it. All who need one at the same time share
// one fetch, and during a backoff they share its failure.
func (t *tokenSource) get(ctx context.Context, request Request) (token string, isNew bool, err error) {
	fetch := t.current(request)
	isNew = !fetch.hasEnded()
	select {
	case <-fetch.done:
		return fetch.token, isNew, fetch.err
	case <-ctx.Done():
		return "", isNew, explainedError{errors.New("timeout"), model.TokenUnreachable}
	}
}

func (t *tokenSource) current(request Request) *tokenFetch {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest == nil || t.needsFetch(request.isUrgent) {
		t.quickRefetches++
		if t.latest == nil || t.age() >= firstBackoff {
			t.quickRefetches = 0
		}
		t.latest = &tokenFetch{done: make(chan struct{})}
		t.backoff = min(max(2*t.backoff, firstBackoff), longestBackoff)
		// It has a goroutine and a time limit of its own, so that it outlasts the attempt that began it.
		go t.fetch(t.latest, request.IsWanted)
	}
	return t.latest
}

// needsFetch lets a test or a resend pass the backoff, as its owner may just have mended something at
// the other end. Many of them get one fetch a second. Nothing passes the token server's own Retry-After.
func (t *tokenSource) needsFetch(isUrgent bool) bool {
	f := t.latest
	if !f.hasEnded() {
		return false
	}
	age := t.age()
	switch {
	case errors.Is(f.err, errUnwanted):
		return true
	case f.life != 0 && age >= f.life-min(renewalLead, f.life/10):
		return true
	case f.err != nil, f.isRefused:
		mayPass := isUrgent && (t.quickRefetches < maxQuickRefetches || age >= firstBackoff)
		return age >= f.retryAfter && (mayPass || age >= t.backoff)
	}
	return false
}

// age is that of the latest fetch, which must have ended.
func (t *tokenSource) age() time.Duration { return t.clock.Now().Sub(t.latest.endedAt).Abs() }

// waits returns what is left of the token server's Retry-After, and of the backoff, after a failed fetch.
func (t *tokenSource) waits() (retryAfter, backoff time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.hasEnded() || t.latest.err == nil {
		return 0, 0
	}
	age := t.age()
	return max(t.latest.retryAfter-age, 0), max(t.backoff-age, 0)
}

// noteAnswer takes in whether the receiver refused a token, unless that has been replaced already.
func (t *tokenSource) noteAnswer(token string, isRefused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.hasEnded() || t.latest.token != token {
		return
	}
	t.latest.isRefused = isRefused
	if !isRefused {
		t.backoff = 0
	}
}

func (f *tokenFetch) hasEnded() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

func (t *tokenSource) fetch(f *tokenFetch, isWanted func() bool) {
	defer close(f.done)
	ctx, cancel := context.WithTimeout(context.Background(), t.timeout)
	defer cancel()
	f.tokenAnswer = t.client.ask(ctx, isWanted)
	f.endedAt = t.clock.Now()
}
