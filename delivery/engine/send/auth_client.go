package send

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

// authClient sends a destination's requests with its OAuth2 token and client certificate, if it has them. A certificate
// gets transports of its own, so that no connection or TLS session is shared with another destination.
type authClient struct {
	transports transports
	// tokens is nil without OAuth2.
	tokens *tokenSource
}

// exchange sends a request, with a token if the destination takes one. If a token that was not fetched for this very
// request gets 401, it may simply have been revoked, so the request is made once more with a new one.
func (c authClient) exchange(ctx context.Context, request *Request) exchange {
	if c.tokens == nil {
		return c.transports.exchange(ctx, request.signed, request.body, request.IsWanted)
	}
	token, isNew, err := c.tokens.get(ctx, request)
	if err != nil {
		return c.tokenFailure(request, err)
	}
	result := c.exchangeWithToken(ctx, request, token, isNew)
	if isNew || !result.isUnauthorized() {
		return result
	}
	next, isNew, err := c.tokens.get(ctx, request)
	if next == token && !isNew {
		return result
	}
	_ = result.response.Body.Close()
	if err != nil {
		return c.tokenFailure(request, err)
	}
	return c.exchangeWithToken(ctx, request, next, true)
}

func (c authClient) tokenFailure(request *Request, cause error) exchange {
	result := exchange{sent: request.signed, err: cause}
	result.retryAfter, result.backoff = c.tokens.remainingDelays()
	return result
}

func (c authClient) exchangeWithToken(ctx context.Context, request *Request, token string, hasWaited bool) exchange {
	if hasWaited && !request.IsWanted() {
		return exchange{err: errWithdrawn}
	}
	result := c.transports.exchange(ctx, request.signed.WithToken(token), request.body, request.IsWanted)
	if result.err == nil {
		c.tokens.recordResponse(token, result.isUnauthorized())
	}
	return result
}

// clientTTL is how long an unused client stays cached. Many tokens last a day, and some servers ration them.
const clientTTL = 24 * time.Hour

// clientCache holds the clients of destinations that use OAuth2 or a client certificate.
type clientCache struct {
	mu            sync.Mutex
	byDestination map[string]*cachedClient
	evictedAt     time.Time
}

type cachedClient struct {
	authClient
	// oauth2 and certificate are the credentials that the client was built from.
	oauth2      *endpoint.OAuth2
	certificate *endpoint.ClientCertificate
	usedAt      time.Time
}

// clientFor returns the cached client, or a new one if the credentials have changed, so that an edit applies to the
// very next attempt.
func (s *Sender) clientFor(destinationID string, credentials endpoint.Credentials) (authClient, error) {
	cache := &s.clients
	cache.mu.Lock()
	defer cache.mu.Unlock()
	now := s.config.Clock.Now()
	cache.evictUnused(now)

	cached := cache.byDestination[destinationID]
	if cached != nil && cached.matches(credentials) {
		cached.usedAt = now
		return cached.authClient, nil
	}
	if cached != nil {
		cached.close()
		delete(cache.byDestination, destinationID)
	}
	client, err := s.newAuthClient(credentials)
	if err == nil && (credentials.OAuth2 != nil || credentials.ClientCertificate != nil) {
		cache.byDestination[destinationID] = &cachedClient{
			authClient: client, oauth2: credentials.OAuth2, certificate: credentials.ClientCertificate, usedAt: now,
		}
	}
	return client, err
}

func (s *Sender) newAuthClient(credentials endpoint.Credentials) (authClient, error) {
	client := authClient{transports: s.shared}
	if credentials.ClientCertificate != nil {
		pair, err := credentials.ClientCertificate.Pair()
		if err != nil {
			return authClient{}, err
		}
		client.transports = newTransports(s.config, s.connect, &pair)
	}
	if credentials.OAuth2 == nil {
		return client, nil
	}
	var err error
	// Banks ask for the client certificate at the token's address too.
	client.tokens, err = newTokenSource(s.config, *credentials.OAuth2, client.transports)
	return client, err
}

func (c *cachedClient) matches(credentials endpoint.Credentials) bool {
	return reflect.DeepEqual(c.oauth2, credentials.OAuth2) &&
		reflect.DeepEqual(c.certificate, credentials.ClientCertificate)
}

func (c *cachedClient) close() {
	if c.certificate != nil {
		c.transports.closeIdle()
	}
}

// evictUnused drops clients that have been unused for clientTTL, at most once an hour. Their
// connections have timed out long before.
func (cache *clientCache) evictUnused(now time.Time) {
	if now.Sub(cache.evictedAt).Abs() < time.Hour {
		return
	}
	cache.evictedAt = now
	maps.DeleteFunc(cache.byDestination, func(_ string, cached *cachedClient) bool {
		return now.Sub(cached.usedAt) > clientTTL
	})
}

func (cache *clientCache) closeIdle() {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	for _, cached := range cache.byDestination {
		cached.close()
	}
}
