// Package account manages who has access: workspaces, their teams, sign-ins, single-use links and API keys.
//
// An operation takes its actor and asks package access, as in package delivery. The exceptions are the operations that
// sign someone in or out, which take a password or a token instead.
//
// Passwords are hashed with argon2id, one at a time, and tries are rate-limited. API keys, links, invitations and
// sign-ins are 256 random bits, stored as SHA-256. Signing out revokes a sign-in, and a new password revokes all, even
// one whose password is still being checked. Every way of signing in ends in one function of the store, so none can
// bypass two-factor sign-in. An authenticator's secret is encrypted like a signing secret, and recovery codes are 80
// random bits, stored as SHA-256.
package account

import (
	"net/mail"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

const (
	// MaxNameLength limits the names of workspaces and keys.
	MaxNameLength  = 100
	maxEmailLength = 254
)

// Service carries out operations on accounts.
type Service struct {
	people *people.Store
	// store is for deleting a workspace, which reaches beyond its people.
	store  *store.Store
	clock  clock.Clock
	box    secret.Box
	hasher *hasher
	keys   keyCache
}

// New returns the service. Only turning on two-factor sign-in and checking its codes use the box.
func New(s *store.Store, c clock.Clock, box secret.Box) *Service {
	return &Service{people: s.People, store: s, clock: c, box: box, hasher: newHasher()}
}

func (s *Service) now() model.Millis { return model.At(s.clock.Now()) }

// cleanEmail returns an address in the one form that is stored and compared.
func cleanEmail(field, typed string) (string, error) {
	typed = input.Trim(typed)
	if err := input.RequireText(field, typed, maxEmailLength); err != nil {
		return "", err
	}
	address, err := mail.ParseAddress(typed)
	// Quoting makes these legal in an address, but one that needs it is far more likely a mistake.
	if err != nil || strings.ContainsAny(address.Address, " \",;<>") {
		return "", problem.BadEmail.At(field)
	}
	return strings.ToLower(address.Address), nil
}
