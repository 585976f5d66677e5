package delivery

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Backlog is what becomes of waiting deliveries when their destination resumes, or moves to another host.
type Backlog string

// The choices. The empty one is SendBacklog too.
const (
	SendBacklog Backlog = "send"
	SkipBacklog Backlog = "skip"
)

func (b Backlog) check() error {
	if b != "" && b != SendBacklog && b != SkipBacklog {
		return problem.NotOneOf.At("backlog", "send, skip")
	}
	return nil
}

// DestinationAction is an operation that needs only the destination's id, such as Pause.
type DestinationAction func(ctx context.Context, actor model.Actor, id string) (model.Destination, error)

// Pause holds a destination's deliveries, including future ones.
func (s *Service) Pause(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	pause := func(d *model.Destination, _ *endpoint.Credentials) (model.Change, error) {
		if d.IsPaused() {
			return model.Change{}, nil
		}
		d.PausedAt = s.now()
		return model.Change{Action: model.ActionPaused}, nil
	}
	return s.changeDestination(ctx, actor, access.PauseDestinations, id, pause)
}

// BacklogSnapshot counts a destination's pending deliveries, for a confirmation to show and to be checked against.
func (s *Service) BacklogSnapshot(
	ctx context.Context, actor model.Actor, d model.Destination,
) (model.BacklogSnapshot, error) {
	if err := checkInWorkspace(actor, access.ManageDestinations, d.WorkspaceSeq); err != nil {
		return model.BacklogSnapshot{}, err
	}
	return s.store.Waiting(ctx, d)
}

// Resume ends a pause. On an active destination it does nothing, so a repeated request cannot skip deliveries that were
// created after the first request.
func (s *Service) Resume(
	ctx context.Context, actor model.Actor, id string, backlog Backlog,
) (model.Destination, error) {
	return s.ResumeSkippingOnly(ctx, actor, id, backlog, nil)
}

// ResumeSkippingOnly ends a pause. seen, if not nil, is the backlog that the user was shown: skipping more than that
// returns model.ErrBacklogGrew, and skipping once the destination has resumed returns model.ErrOutOfDate.
func (s *Service) ResumeSkippingOnly(
	ctx context.Context, actor model.Actor, id string, backlog Backlog, seen *model.BacklogSnapshot,
) (model.Destination, error) {
	if err := access.Check(actor, access.ManageDestinations); err != nil {
		return model.Destination{}, err
	}
	if err := backlog.check(); err != nil {
		return model.Destination{}, err
	}
	resume := func(d *model.Destination, _ *endpoint.Credentials) (model.Change, error) {
		if !d.IsPaused() && backlog == SkipBacklog && seen != nil {
			return model.Change{}, model.ErrOutOfDate
		}
		if !d.IsPaused() {
			return model.Change{}, nil
		}
		d.Resume(s.now())
		if backlog == SkipBacklog {
			d.SkipBacklog(s.now())
			return model.Change{Action: model.ActionResumedSkipping, SkipsOnly: seen}, nil
		}
		return model.Change{Action: model.ActionResumed}, nil
	}
	return s.changeDestination(ctx, actor, access.ManageDestinations, id, resume)
}

// DeleteDestination skips pending deliveries and erases the credentials. The history stays readable until it expires.
func (s *Service) DeleteDestination(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	return s.DeleteSkippingOnly(ctx, actor, id, nil)
}

// DeleteSkippingOnly deletes a destination. seen, if not nil, is the backlog that the user was shown, and skipping more
// than that returns model.ErrBacklogGrew.
func (s *Service) DeleteSkippingOnly(
	ctx context.Context, actor model.Actor, id string, seen *model.BacklogSnapshot,
) (model.Destination, error) {
	remove := func(d *model.Destination, credentials *endpoint.Credentials) (model.Change, error) {
		d.PausedAt = 0
		d.PauseReason = ""
		d.DeletedAt = s.now()
		d.SkipBacklog(s.now())
		*credentials = endpoint.Credentials{}
		return model.Change{Action: model.ActionDestinationDeleted, SkipsOnly: seen}, nil
	}
	return s.changeDestination(ctx, actor, access.ManageDestinations, id, remove)
}
