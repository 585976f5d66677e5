package send

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

// renewalLead is how long before its end a token is replaced, so that it does not run out on the way.
// For a short-lived one that is a tenth of its life.
const renewalLead = 30 * time.Second

// tokenSource holds one destination's OAuth2 token, in memory alone.
type tokenSource struct {
	// credentials belongs to the one fetch that is running.
	credentials clientcredentials.Config
	transports  transports
	clock       clock.Clock
	timeout     time.Duration

	mu sync.Mutex
	// latest is the fetch that is running, or that gave the token in use. It is nil if there is neither.
	latest *tokenFetch
}

// tokenFetch is one call for a token. Its other fields may be read once done is closed.
type tokenFetch struct {
	done  chan struct{}
	token string
	// renewAt is zero for a token that names no end.
	renewAt time.Time
	err     error
}

func newTokenSource(config Config, o endpoint.OAuth2, via transports) (*tokenSource, error) {
	address, err := endpoint.ParseSavedURL(o.TokenURL)
	if err != nil {
		return nil, err
	}
	return &tokenSource{
		credentials: clientcredentials.Config{
			TokenURL: address.Wire.String(), ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes,
			AuthStyle: oauth2.AuthStyleInHeader,
		},
		transports: via,
		clock:      config.Clock,
		timeout:    config.Timeout,
	}, nil
}

// get returns a token, and whether it had to wait for it. All who need one at the same time share one fetch.
func (t *tokenSource) get(ctx context.Context) (token string, isNew bool, err error) {
	fetch := t.current()
	isNew = !fetch.hasEnded()
	select {
	case <-fetch.done:
		return fetch.token, isNew, fetch.err
	case <-ctx.Done():
		return "", isNew, explainedError{errors.New("timeout"), model.TokenUnreachable}
	}
}

func (t *tokenSource) current() *tokenFetch {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest == nil || t.latest.isSpent(t.clock.Now()) {
		t.latest = &tokenFetch{done: make(chan struct{})}
		// It has a goroutine and a time limit of its own, so that it outlasts the attempt that began it.
		go t.fetch(t.latest)
	}
	return t.latest
}

// drop forgets a token that was refused, unless another attempt has replaced it already.
func (t *tokenSource) drop(token string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest != nil && t.latest.hasEnded() && t.latest.token == token {
		t.latest = nil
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

func (f *tokenFetch) isSpent(now time.Time) bool {
	return f.hasEnded() && (f.err != nil || !f.renewAt.IsZero() && !now.Before(f.renewAt))
}

func (t *tokenSource) fetch(f *tokenFetch) {
	defer close(f.done)
	ctx, cancel := context.WithTimeout(context.Background(), t.timeout)
	defer cancel()
	client := &http.Client{
		Transport:     tokenTransport{t.transports},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	token, err := t.askEitherWay(context.WithValue(ctx, oauth2.HTTPClient, client))
	if err != nil || !httpguts.ValidHeaderFieldValue(token.AccessToken) {
		f.err = explainTokenFailure(err)
		return
	}
	f.token = token.AccessToken
	if !token.Expiry.IsZero() {
		life := time.Until(token.Expiry)
		f.renewAt = t.clock.Now().Add(life - min(renewalLead, life/10))
	}
}

var otherStyle = map[oauth2.AuthStyle]oauth2.AuthStyle{
	oauth2.AuthStyleInHeader: oauth2.AuthStyleInParams,
	oauth2.AuthStyleInParams: oauth2.AuthStyleInHeader,
}

// askEitherWay names the client by Basic authorization or in the form, and keeps to the way that works. The library's
// own detection tries again after any failure and reports the second, which makes an outage look like a wrong secret.
func (t *tokenSource) askEitherWay(ctx context.Context) (*oauth2.Token, error) {
	token, err := t.credentials.Token(ctx)
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if !isRefusal || failureOf(refusal) != model.TokenRefused || refusal.ErrorCode == "invalid_scope" {
		return token, err
	}
	other := t.credentials
	other.AuthStyle = otherStyle[other.AuthStyle]
	token, err = other.Token(ctx)
	if err == nil {
		t.credentials = other
	}
	return token, err
}

// explainTokenFailure quotes only the error fields of an answer, as the rest may hold a token.
func explainTokenFailure(err error) error {
	if unreachable, isExplained := errors.AsType[explainedError](err); isExplained {
		return unreachable
	}
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if !isRefusal {
		return explainedError{errors.New("no usable access_token"), model.TokenFailed}
	}
	status := refusal.Response.StatusCode
	said := strings.TrimSpace(fmt.Sprintf("HTTP %d %s %s", status, refusal.ErrorCode, refusal.ErrorDescription))
	return explainedError{errors.New(said), failureOf(refusal)}
}

func failureOf(refusal *oauth2.RetrieveError) model.Failure {
	switch status := refusal.Response.StatusCode; {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return model.TokenUnreachable
	case refusal.ErrorCode != "", status == http.StatusBadRequest, status == http.StatusUnauthorized,
		status == http.StatusForbidden:
		return model.TokenRefused
	}
	return model.TokenFailed
}

// tokenTransport takes the library's requests the way of deliveries, past the guard.
type tokenTransport struct{ transports transports }

// RoundTrip opens a new connection each time: tokens are rare, and one that was kept would mostly be stale.
func (t tokenTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	var followed progress
	request = request.Clone(followed.follow(request.Context()))
	request.Header.Set("User-Agent", endpoint.UserAgent)
	request.Header.Set("Accept", "application/json")
	response, err := t.transports.unpooled[request.URL.Scheme].RoundTrip(request)
	if err != nil {
		failure := classify(err, followed.phase())
		if failure.IsProxyFault() {
			return nil, explainedError{err, failure}
		}
		return nil, explainedError{errors.New(describe(failure, err)), model.TokenUnreachable}
	}
	// The standard's answer is JSON. The library would read it as a form if a server calls it plain text.
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		response.Header.Del("Content-Type")
	}
	return response, nil
}
