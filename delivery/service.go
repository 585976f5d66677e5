// Package delivery is what can be done in a workspace: publish, change an
// object, manage a destination, resend. The dashboard and the API both call it,
// so each rule exists once.
package delivery

import (
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
)

// Service carries out operations. Reads that have no rules go straight to Store.
type Service struct {
	Store   *store.Store
	Box     secret.Box
	Catalog *event.Catalog
	Guard   endpoint.Guard
	Clock   clock.Clock
}

func (s *Service) now() store.Millis { return store.At(s.Clock.Now()) }

// Explain returns the problems that err stands for, whether an operation or the
// store reported it, or none if it is a fault of the server's own.
func Explain(err error) []*problem.Problem {
	switch {
	case errors.Is(err, store.ErrStorage):
		err = problem.StorageDown.New()
	case errors.Is(err, store.ErrNotFound):
		err = problem.NotFound.New()
	case errors.Is(err, store.ErrDeleted):
		err = problem.DestinationDeleted.New()
	case errors.Is(err, store.ErrTestEvent):
		err = problem.TestElsewhere.New()
	case errors.Is(err, store.ErrKeyReused):
		err = problem.Reused.At(IdempotencyHeader)
	}
	return problem.All(err)
}
