package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// PausedHistory is how many deliveries a paused destination keeps past retention.
	PausedHistory = 100_000
	// keptAtLeast is for what charts are drawn from; for alerts, which must outlast an
	// outage of the mail server; and for what recognises a late retry of something erased.
	keptAtLeast = model.HoursKeptFor
)

// Retention says how long history is kept.
type Retention struct {
	Period time.Duration
	// KeepPaused is how many deliveries a paused destination keeps past Period.
	KeepPaused int
}

// Pruning removes what has outlived its retention. Like every job it waits before its
// first step, so after a long stop what is overdue gets an attempt before it can expire.
func Pruning(s *store.Store, c clock.Clock, retention Retention) Job {
	p := &pruner{store: s, clock: c, retention: retention}
	every := min(max(retention.Period/10, time.Second), 10*time.Minute)
	return Job{Name: "retention", Every: every, Step: p.step}
}

// pruner works in passes. A pass is a list of chores, and each step does one batch of the first.
type pruner struct {
	store     *store.Store
	clock     clock.Clock
	retention Retention
	chores    []chore
}

// chore does one batch, and reports whether it may have more.
type chore func(context.Context) (more bool, err error)

func (p *pruner) step(ctx context.Context) (more bool, err error) {
	if len(p.chores) == 0 {
		p.chores, err = p.planPass(ctx)
		if err != nil {
			return false, err
		}
	}
	choreHasMore, err := p.chores[0](ctx)
	if err != nil {
		return false, err
	}
	if !choreHasMore {
		p.chores = p.chores[1:]
	}
	return len(p.chores) > 0, nil
}

func (p *pruner) planPass(ctx context.Context) ([]chore, error) {
	now := model.At(p.clock.Now())
	cutoff := now.Add(-p.retention.Period)
	longCutoff := now.Add(-keptAtLeast)
	if err := p.store.MarkKeptHistory(ctx, cutoff, p.retention.KeepPaused); err != nil {
		return nil, err
	}
	workspaces, err := p.store.WorkspaceSeqs(ctx)
	if err != nil {
		return nil, err
	}

	chores := []chore{p.skipOverdue(cutoff, now)}
	for _, workspace := range workspaces {
		chores = append(chores, p.pruneHistory(workspace, cutoff))
	}
	return append(chores,
		p.pruneIdempotencyKeys(cutoff),
		p.prune(store.ExpiredSignIns, now),
		p.prune(store.ExpiredLinks, now),
		p.prune(store.ExpiredThrottles, now),
		p.prune(store.ExpiredSubmissions, now),
		p.prune(store.ExpiredInvitations, now),
		p.prune(store.ExpiredOperatorVisits, now),
		p.prune(store.EndedErasures, now.Add(-24*time.Hour)),
		p.prune(store.OldErasedNames, min(cutoff, longCutoff)),
		p.prune(store.OldAuditEntries, now.Add(-model.AuditKeptFor)),
		// A pause can keep an event, whose page needs these, long past the cut-off.
		p.prune(store.OldSubscriptions, min(cutoff, now.Add(-model.AuditKeptFor))),
		p.prune(store.DeletedObjects, cutoff),
		p.prune(store.RecoveredDeliveries, cutoff),
		p.prune(store.RecoveryChoices, cutoff),
		p.prune(store.FinishedRecoveries, cutoff),
		p.prune(store.OldAlerts, min(cutoff, longCutoff)),
		p.prune(store.OldRollups, longCutoff),
		p.prune(store.OldTallies, longCutoff),
		p.prune(store.RollupsOfDeletedDestinations, cutoff),
		p.prune(store.DeletedDestinations, cutoff),
	), nil
}

func (p *pruner) skipOverdue(cutoff, now model.Millis) chore {
	return func(ctx context.Context) (bool, error) { return p.store.SkipOverdue(ctx, cutoff, now) }
}

func (p *pruner) pruneHistory(workspace int64, cutoff model.Millis) chore {
	var reached model.Position
	return func(ctx context.Context) (bool, error) { return p.store.PruneHistory(ctx, workspace, cutoff, &reached) }
}

func (p *pruner) pruneIdempotencyKeys(cutoff model.Millis) chore {
	var reached model.Position
	return func(ctx context.Context) (bool, error) { return p.store.PruneIdempotencyKeys(ctx, cutoff, &reached) }
}

func (p *pruner) prune(expiry store.Expiry, at model.Millis) chore {
	return func(ctx context.Context) (bool, error) { return p.store.Prune(ctx, expiry, at) }
}
