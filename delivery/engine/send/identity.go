package send

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

// identity is how a destination's requests prove who sends them, beyond their signature. One with
// a client certificate has transports of its own, so no connection or TLS session of that serves another.
type identity struct {
	transports transports
	// tokens is nil without OAuth2.
	tokens *tokenSource
}

// exchange sends a request, with a token if the destination takes one. If a token that was not fetched for this very
// request gets 401, it may simply have been revoked, so the request is made once more with a new one.
func (i identity) exchange(ctx context.Context, request Request) exchange {
	if i.tokens == nil {
		return i.transports.exchange(ctx, request.signed, request.IsWanted)
	}
	token, isNew, err := i.tokens.get(ctx, request)
	if err != nil {
		return i.withoutToken(request, err)
	}
	done := i.exchangeWith(ctx, request, token, isNew)
	if isNew || !done.isUnauthorized() {
		return done
	}
	next, isNew, err := i.tokens.get(ctx, request)
	if next == token && !isNew {
		return done
	}
	_ = done.response.Body.Close()
	if err != nil {
		return i.withoutToken(request, err)
	}
	return i.exchangeWith(ctx, request, next, true)
}

func (i identity) withoutToken(request Request, cause error) exchange {
	done := exchange{sent: request.signed, err: cause}
	done.retryAfter, done.backoff = i.tokens.waits()
	return done
}

func (i identity) exchangeWith(ctx context.Context, request Request, token string, hasWaited bool) exchange {
	if hasWaited && !request.IsWanted() {
		return exchange{err: errUnwanted}
	}
	done := i.transports.exchange(ctx, request.signed.WithToken(token), request.IsWanted)
	if done.err == nil {
		i.tokens.noteAnswer(token, done.isUnauthorized())
	}
	return done
}

// identityKeptFor is how long an identity outlasts its last use. Many tokens are good for a day, and some are rationed.
const identityKeptFor = 24 * time.Hour

// identities keeps the identities of the destinations that have one of their own.
type identities struct {
	mu            sync.Mutex
	byDestination map[string]*keptIdentity
	sweptAt       time.Time
}

type keptIdentity struct {
	identity
	// oauth2 and certificate are what it was made from.
	oauth2      *endpoint.OAuth2
	certificate *endpoint.ClientCertificate
	usedAt      time.Time
}

// identityOf makes the identity anew once its credentials have changed, so that an edit
// applies to the very next attempt.
func (s *Sender) identityOf(destinationID string, credentials endpoint.Credentials) (identity, error) {
	all := &s.identities
	all.mu.Lock()
	defer all.mu.Unlock()
	now := s.config.Clock.Now()
	all.sweep(now)

	kept := all.byDestination[destinationID]
	if kept != nil && kept.isMadeFrom(credentials) {
		kept.usedAt = now
		return kept.identity, nil
	}
	if kept != nil {
		kept.close()
		delete(all.byDestination, destinationID)
	}
	made, err := s.newIdentity(credentials)
	if err == nil && (credentials.OAuth2 != nil || credentials.ClientCertificate != nil) {
		all.byDestination[destinationID] = &keptIdentity{
			identity: made, oauth2: credentials.OAuth2, certificate: credentials.ClientCertificate, usedAt: now,
		}
	}
	return made, err
}

func (s *Sender) newIdentity(credentials endpoint.Credentials) (identity, error) {
	made := identity{transports: s.shared}
	if credentials.ClientCertificate != nil {
		pair, err := credentials.ClientCertificate.Pair()
		if err != nil {
			return identity{}, err
		}
		made.transports = newTransports(s.config, s.route, &pair)
	}
	if credentials.OAuth2 == nil {
		return made, nil
	}
	var err error
	// Banks ask for the client certificate at the token's address too.
	made.tokens, err = newTokenSource(s.config, *credentials.OAuth2, made.transports)
	return made, err
}

func (k *keptIdentity) isMadeFrom(credentials endpoint.Credentials) bool {
	return reflect.DeepEqual(k.oauth2, credentials.OAuth2) &&
		reflect.DeepEqual(k.certificate, credentials.ClientCertificate)
}

func (k *keptIdentity) close() {
	if k.certificate != nil {
		k.transports.closeIdle()
	}
}

// sweep forgets, once an hour, the identities that are no longer used. Their connections have timed out long before.
func (all *identities) sweep(now time.Time) {
	if now.Sub(all.sweptAt).Abs() < time.Hour {
		return
	}
	all.sweptAt = now
	maps.DeleteFunc(all.byDestination, func(_ string, kept *keptIdentity) bool {
		return now.Sub(kept.usedAt) > identityKeptFor
	})
}

func (all *identities) closeIdle() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, kept := range all.byDestination {
		kept.close()
	}
}
