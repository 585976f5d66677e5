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
	"github.com/arauto-webhooks/arauto/store/model"
)

// Service carries out operations. Reads that have no rules go straight to Store.
type Service struct {
	Store   *store.Store
	Box     secret.Box
	Catalog *event.Catalog
	Guard   endpoint.Guard
	Clock   clock.Clock
}

func (s *Service) now() model.Millis { return model.At(s.Clock.Now()) }

// Explain returns the problems that err stands for, whether an operation or the
// store reported it, or none if it is a fault of the server's own.
func Explain(err error) []*problem.Problem {
	switch {
	case errors.Is(err, model.ErrStorage):
		err = problem.StorageDown.New()
	case errors.Is(err, model.ErrNotFound):
		err = problem.NotFound.New()
	case errors.Is(err, model.ErrDestinationDeleted):
		err = problem.DestinationDeleted.New()
	case errors.Is(err, model.ErrTestEvent):
		err = problem.TestElsewhere.New()
	case errors.Is(err, model.ErrKeyReused):
		err = problem.Reused.At(IdempotencyHeader)
	}
	return problem.All(err)
}
