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
	// expiryMargin is how long before its expiry a token is replaced, so that it does not expire in flight. For a
	// short-lived token the margin is a tenth of its lifetime.
	expiryMargin = 30 * time.Second
	// After a fetch that failed or gave a token that was refused, the next one waits. The backoff doubles up to the
	// published schedule's first wait, so it delays no retry of that schedule.
	minBackoff = time.Second
	maxBackoff = time.Minute
	// maxQuickRefetches is how often in a row tests and resends may fetch again within minBackoff.
	maxQuickRefetches = 3
)

// tokenSource holds one destination's OAuth2 token, in memory only.
type tokenSource struct {
	// client is used only by the one fetch that is running, so it needs no lock.
	client  tokenClient
	clock   clock.Clock
	timeout time.Duration

	mu sync.Mutex
	// latest is the fetch that is running or ended last, or nil.
	latest *tokenFetch
	// backoff is that of the latest fetch. It is 0 once the receiver has accepted a token.
	backoff time.Duration
	// quickRefetches counts the latest fetches that each began within minBackoff of the one before.
	quickRefetches int
}

// tokenFetch is one call for a token. Its other fields may be read once done is closed.
type tokenFetch struct {
	done    chan struct{}
	endedAt time.Time
	tokenResult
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

// get returns a token, and whether it had to wait for it. Concurrent callers share one fetch, and during a backoff they
// share its error.
func (t *tokenSource) get(ctx context.Context, request *Request) (token string, isNew bool, err error) {
	fetch := t.current(request)
	isNew = !fetch.isDone()
	select {
	case <-fetch.done:
		return fetch.token, isNew, fetch.err
	case <-ctx.Done():
		return "", isNew, classifiedError{errors.New("timeout"), model.TokenUnreachable}
	}
}

func (t *tokenSource) current(request *Request) *tokenFetch {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest == nil || t.needsFetch(request.isUrgent) {
		t.quickRefetches++
		if t.latest == nil || t.age() >= minBackoff {
			t.quickRefetches = 0
		}
		t.latest = &tokenFetch{done: make(chan struct{})}
		t.backoff = min(max(2*t.backoff, minBackoff), maxBackoff)
		// It has a goroutine and a time limit of its own, so that it outlasts the attempt that began it.
		go t.fetch(t.latest, request.IsWanted)
	}
	return t.latest
}

// needsFetch reports whether a new token is to be fetched. A test or a resend skips the backoff, because the owner may
// just have fixed something; a burst of them gets one fetch a second. Nothing skips the token server's Retry-After.
func (t *tokenSource) needsFetch(isUrgent bool) bool {
	f := t.latest
	if !f.isDone() {
		return false
	}
	age := t.age()
	switch {
	case errors.Is(f.err, errWithdrawn):
		return true
	case f.expiresIn != 0 && age >= f.expiresIn-min(expiryMargin, f.expiresIn/10):
		return true
	case f.err != nil, f.isRefused:
		mayPass := isUrgent && (t.quickRefetches < maxQuickRefetches || age >= minBackoff)
		return age >= f.retryAfter && (mayPass || age >= t.backoff)
	}
	return false
}

// age is the time since the latest fetch ended. That fetch must be done.
func (t *tokenSource) age() time.Duration { return t.clock.Now().Sub(t.latest.endedAt).Abs() }

// remainingDelays returns what is left of the token server's Retry-After, and of the backoff, after a failed fetch.
func (t *tokenSource) remainingDelays() (retryAfter, backoff time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.isDone() || t.latest.err == nil {
		return 0, 0
	}
	age := t.age()
	return max(t.latest.retryAfter-age, 0), max(t.backoff-age, 0)
}

// recordResponse notes whether the receiver refused a token, unless the token has been replaced already.
func (t *tokenSource) recordResponse(token string, isRefused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.isDone() || t.latest.token != token {
		return
	}
	t.latest.isRefused = isRefused
	if !isRefused {
		t.backoff = 0
	}
}

func (f *tokenFetch) isDone() bool {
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
	f.tokenResult = t.client.fetch(ctx, isWanted)
	f.endedAt = t.clock.Now()
}
