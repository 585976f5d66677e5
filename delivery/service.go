// Package delivery is what can be done in a workspace: publish, change an object,
// manage a destination, resend, and read what came of it. The dashboard and the API
// call the same operations, so each rule exists once.
//
// Every operation takes its actor, asks package access before anything else, and
// reaches only the actor's workspace.
//
// An event's summary is worked out from its body when a page is read, and never stored. A node
// caches those of large bodies, so that a page which refreshes itself reads them once.
package delivery

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// Config is what a Service is made from.
type Config struct {
	Store   *store.Store
	Box     secret.Box
	Guard   endpoint.Guard
	Catalog *event.LiveCatalog
	Clock   clock.Clock
	// Renderer makes what is sent in an event's place.
	Renderer format.Renderer
}

// Service carries out operations. The store and the key stay private, so that nothing gets past an operation's check.
type Service struct {
	Clock clock.Clock
	// Submissions is what makes the dashboard's forms act once.
	Submissions *submission.Ledger

	catalog  *event.LiveCatalog
	store    *store.Store
	box      secret.Box
	guard    endpoint.Guard
	renderer format.Renderer

	largeSummaries summaryCache
	filters        filterCache
	feedWaiters    *share.Pool
	eventLimits    eventLimits
}

// New returns the service.
func New(config Config) *Service {
	return &Service{
		Clock:       config.Clock,
		Submissions: submission.NewLedger(config.Store, config.Clock),
		catalog:     config.Catalog,
		store:       config.Store,
		box:         config.Box,
		guard:       config.Guard,
		renderer:    config.Renderer,
		feedWaiters: share.NewPool(maxFeedWaiters),
	}
}

// CatalogOf returns the kinds and types of the actor's workspace.
func (s *Service) CatalogOf(actor model.Actor) *event.Catalog {
	return s.catalog.Of(actor.WorkspaceSeq)
}

func (s *Service) now() model.Millis { return model.At(s.Clock.Now()) }

// checkInWorkspace checks a permission, and that a row belongs to the actor's workspace. It is for operations that are
// passed a loaded row, where no query of the store checks the workspace.
func checkInWorkspace(actor model.Actor, permission access.Permission, workspace int64) error {
	if err := access.Check(actor, permission); err != nil {
		return err
	}
	if workspace != actor.WorkspaceSeq {
		return model.ErrNotFound
	}
	return nil
}

// CheckHealth reports whether events can be stored. Anyone may ask.
func (s *Service) CheckHealth(ctx context.Context) error { return s.store.CheckHealth(ctx) }

// Explain returns the problems that err stands for, whether an operation or the
// store reported it, or none if it is a fault of the server's own.
func Explain(err error) []*problem.Problem {
	switch {
	case errors.Is(err, model.ErrStorage):
		err = problem.StorageDown.New()
	case errors.Is(err, secret.ErrUnknownKey), errors.Is(err, model.ErrKeyRetired):
		err = problem.KeyIsChanging.New()
	case errors.Is(err, model.ErrBusy), errors.Is(err, model.ErrFeedUnsettled):
		err = problem.Overloaded.New()
	case errors.Is(err, model.ErrNotFound):
		err = problem.NotFound.New()
	case errors.Is(err, model.ErrRoleChanged):
		err = problem.BeyondRole.New()
	case errors.Is(err, model.ErrDestinationDeleted):
		err = problem.DestinationDeleted.New()
	case errors.Is(err, model.ErrNothingToSkip):
		err = problem.NothingToSkip.New()
	case errors.Is(err, model.ErrRecalled):
		err = problem.Recalled.New()
	case errors.Is(err, model.ErrPlatformRecovery):
		err = problem.PlatformRecovery.New()
	case errors.Is(err, model.ErrTestEvent):
		err = problem.TestElsewhere.New()
	case errors.Is(err, model.ErrCursorExpired):
		err = problem.CursorExpired.At("cursor")
	case errors.Is(err, model.ErrErased):
		err = problem.Erased.New()
	case errors.Is(err, model.ErrKeyReused):
		err = problem.Reused.At(IdempotencyHeader)
	}
	return problem.All(err)
}
