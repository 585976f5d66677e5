package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// MaxRecoveries limits the recoveries that run at once for one destination.
	MaxRecoveries = 10
	// recoveryShownFor is how long a recovery that has ended still counts as recent.
	recoveryShownFor = 10 * time.Minute
)

// CountRecoverable counts what Recover would send now. An exact count takes time in proportion to the history. A quick
// one stops at a limit, and its result says whether it did.
func (s *Service) CountRecoverable(
	ctx context.Context, actor model.Actor, d model.Destination, selection model.Selection, quick bool,
) (model.Recoverable, error) {
	if err := checkInWorkspace(actor, access.Resend, d.WorkspaceSeq); err != nil {
		return model.Recoverable{}, err
	}
	selection.OptIn = s.CatalogOf(actor).OptIn
	return s.store.CountRecoverable(ctx, d, selection, s.now(), quick, filter.Matcher)
}

// Recover starts sending a selection to a destination, in the background.
func (s *Service) Recover(
	ctx context.Context, actor model.Actor, destinationID string, selection model.Selection,
) (model.Recovery, error) {
	recovery, _, err := s.RecoverOnce(ctx, actor, destinationID, selection, model.IdempotencyKey{})
	return recovery, err
}

// RecoverOnce starts a recovery idempotently: a repeated key returns the earlier recovery.
func (s *Service) RecoverOnce(
	ctx context.Context, actor model.Actor, destinationID string, selection model.Selection, key model.IdempotencyKey,
) (recovery model.Recovery, isNew bool, err error) {
	if err := access.Check(actor, access.Resend); err != nil {
		return model.Recovery{}, false, err
	}
	d, err := s.Destination(ctx, actor, destinationID)
	if err != nil {
		return model.Recovery{}, false, err
	}
	if d.WritesToPeople() && !selection.PastRecipients {
		if selection.Missed {
			// An import's events are among the missed ones, and nothing tells them apart.
			return model.Recovery{}, false, problem.MissedRecipients.At("missed")
		}
		selection.Since = max(selection.Since, s.now().Add(-model.MaxMessageAge))
	}
	counts, err := s.CountRecoverable(ctx, actor, d, selection, false)
	if err != nil {
		return model.Recovery{}, false, err
	}
	total := counts.Total()
	if selection.CountedAt.IsSet() {
		total = min(total, selection.Counted)
	}
	return s.startRecovery(ctx, actor, destinationID, model.Recovery{Selection: selection, Total: total}, nil, key)
}

// RecoverChosen resends deliveries in the background, with one recovery per destination, and returns how many
// deliveries those recoveries cover.
func (s *Service) RecoverChosen(ctx context.Context, actor model.Actor, chosen []model.Delivery) (int, error) {
	if err := access.Check(actor, access.Resend); err != nil {
		return 0, err
	}
	byDestination := map[string][]int64{}
	for _, d := range chosen {
		byDestination[d.Destination.ID] = append(byDestination[d.Destination.ID], d.Seq)
	}
	started := 0
	for destinationID, seqs := range byDestination {
		selection := model.Selection{Kind: model.RecoverChosen, PastRecipients: true}
		recovery := model.Recovery{Selection: selection, Total: len(seqs)}
		_, _, err := s.startRecovery(ctx, actor, destinationID, recovery, seqs, model.IdempotencyKey{})
		switch {
		case errors.Is(err, model.ErrDestinationDeleted):
			// A destination that was deleted since the choice must not hold up the others.
		case err != nil:
			return started, err
		default:
			started += len(seqs)
		}
	}
	return started, nil
}

func (s *Service) startRecovery(
	ctx context.Context, actor model.Actor, destinationID string, recovery model.Recovery, chosen []int64,
	key model.IdempotencyKey,
) (started model.Recovery, isNew bool, err error) {
	recovery.ID = ident.New("rec", s.Clock.Now())
	recovery.CreatedAt = s.now()
	started, err = s.store.StartRecovery(ctx, actor, destinationID, recovery, chosen, MaxRecoveries, key)
	if errors.Is(err, model.ErrLimitReached) {
		return model.Recovery{}, false, problem.TooManyRecoveries.New(MaxRecoveries)
	}
	return started, started.ID == recovery.ID, err
}

// CancelRecovery stops a recovery. The deliveries that it has not sent return to their earlier state.
func (s *Service) CancelRecovery(
	ctx context.Context, actor model.Actor, destinationID, id string,
) (model.Recovery, error) {
	if err := access.Check(actor, access.Resend); err != nil {
		return model.Recovery{}, err
	}
	return s.store.CancelRecovery(ctx, actor, destinationID, id, s.now())
}

// Recovery finds one of a destination's recoveries.
func (s *Service) Recovery(ctx context.Context, actor model.Actor, destinationID, id string) (model.Recovery, error) {
	d, err := s.Destination(ctx, actor, destinationID)
	if err != nil {
		return model.Recovery{}, err
	}
	return s.store.Recovery(ctx, d, id)
}

// Recoveries lists a destination's recoveries, those that Arauto started included.
func (s *Service) Recoveries(
	ctx context.Context, actor model.Actor, destinationID string, page model.Page,
) (model.List[model.Recovery], error) {
	d, err := s.Destination(ctx, actor, destinationID)
	if err != nil {
		return model.List[model.Recovery]{}, err
	}
	return s.store.Recoveries(ctx, d, page)
}

// RecentRecoveries returns a destination's running recoveries, and its latest one if that has just ended.
func (s *Service) RecentRecoveries(
	ctx context.Context, actor model.Actor, d model.Destination,
) ([]model.Recovery, error) {
	if err := checkInWorkspace(actor, access.ReadDeliveries, d.WorkspaceSeq); err != nil {
		return nil, err
	}
	return s.store.RecentRecoveries(ctx, d, s.now().Add(-recoveryShownFor))
}
