package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store"
)

// Backlog is what becomes of held deliveries when their destination resumes.
type Backlog string

// The choices on resuming.
const (
	SendBacklog Backlog = "send"
	SkipBacklog Backlog = "skip"
)

// DestinationAction is an operation that needs only the destination's id, such as Pause.
type DestinationAction func(ctx context.Context, by store.Actor, id string) (store.Destination, error)

// Destination finds a destination that is not deleted.
func (s *Service) Destination(ctx context.Context, workspace int64, id string) (store.Destination, error) {
	d, err := s.Store.Destination(ctx, workspace, id)
	if err == nil && d.DeletedAt.IsSet() {
		return d, store.ErrNotFound
	}
	return d, err
}

// Pause holds a destination's deliveries, those to come included.
func (s *Service) Pause(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(d *store.Destination, _ *endpoint.Credentials) (store.Action, string, error) {
		if d.PausedAt.IsSet() {
			return "", "", nil
		}
		d.PausedAt = s.now()
		return store.ActionPaused, "", nil
	})
}

// Resume ends a pause. On an active destination it does nothing, so a repeated
// request cannot skip what came after the first.
func (s *Service) Resume(ctx context.Context, by store.Actor, id string, backlog Backlog) (store.Destination, error) {
	if backlog != SendBacklog && backlog != SkipBacklog {
		return store.Destination{}, problem.NotOneOf.At("backlog", "send, skip")
	}
	return s.change(ctx, by, id, func(d *store.Destination, _ *endpoint.Credentials) (store.Action, string, error) {
		if !d.PausedAt.IsSet() {
			return "", "", nil
		}
		d.PausedAt, d.ResumedAt = 0, s.now()
		if backlog == SendBacklog {
			return store.ActionResumed, "", nil
		}
		d.SkipBacklog(s.now())
		return store.ActionResumedSkipping, "", nil
	})
}

// DeleteDestination skips what is waiting and erases the credentials. The
// history stays readable until retention.
func (s *Service) DeleteDestination(ctx context.Context, by store.Actor, id string) (store.Destination, error) {
	return s.change(ctx, by, id, func(d *store.Destination, c *endpoint.Credentials) (store.Action, string, error) {
		d.PausedAt, d.DeletedAt, *c = 0, s.now(), endpoint.Credentials{}
		d.SkipBacklog(s.now())
		return store.ActionDeleted, "", nil
	})
}
