package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Backlog is what becomes of held deliveries when their destination resumes.
type Backlog string

// The choices on resuming.
const (
	SendBacklog Backlog = "send"
	SkipBacklog Backlog = "skip"
)

// DestinationAction is an operation that needs only the destination's id, such as Pause.
type DestinationAction func(ctx context.Context, by model.Actor, id string) (model.Destination, error)

// Destination finds a destination that is not deleted.
func (s *Service) Destination(ctx context.Context, workspace int64, id string) (model.Destination, error) {
	d, err := s.Store.Destination(ctx, workspace, id)
	if err == nil && d.IsDeleted() {
		return d, model.ErrNotFound
	}
	return d, err
}

// Pause holds a destination's deliveries, those to come included.
func (s *Service) Pause(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(d *model.Destination, _ *endpoint.Credentials) (model.Change, error) {
		if d.IsPaused() {
			return model.Change{}, nil
		}
		d.PausedAt = s.now()
		return model.Change{Action: model.ActionPaused}, nil
	})
}

// Resume ends a pause. On an active destination it does nothing, so a repeated
// request cannot skip what came after the first.
func (s *Service) Resume(ctx context.Context, by model.Actor, id string, backlog Backlog) (model.Destination, error) {
	if backlog != SendBacklog && backlog != SkipBacklog {
		return model.Destination{}, problem.NotOneOf.At("backlog", "send, skip")
	}
	return s.change(ctx, by, id, func(d *model.Destination, _ *endpoint.Credentials) (model.Change, error) {
		if !d.IsPaused() {
			return model.Change{}, nil
		}
		d.PausedAt, d.ResumedAt = 0, s.now()
		if backlog == SendBacklog {
			return model.Change{Action: model.ActionResumed}, nil
		}
		d.SkipBacklog(s.now())
		return model.Change{Action: model.ActionResumedSkipping}, nil
	})
}

// DeleteDestination skips what is waiting and erases the credentials. The
// history stays readable until retention.
func (s *Service) DeleteDestination(ctx context.Context, by model.Actor, id string) (model.Destination, error) {
	return s.change(ctx, by, id, func(d *model.Destination, c *endpoint.Credentials) (model.Change, error) {
		d.PausedAt, d.DeletedAt, *c = 0, s.now(), endpoint.Credentials{}
		d.SkipBacklog(s.now())
		return model.Change{Action: model.ActionDeleted}, nil
	})
}
