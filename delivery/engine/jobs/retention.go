package jobs

import (
	"context"
	"slices"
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
	// choresInAStep spares small chores a pause each, as a pass can have one for every workspace.
	choresInAStep = 50
	// figuresInAChore is how many destinations have their figures pruned together.
	figuresInAChore = 50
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

// pruner works in passes. A pass is a list of chores, and a step goes through them until one has much to do.
type pruner struct {
	store     *store.Store
	clock     clock.Clock
	retention Retention
	chores    []chore
}

// chore does one batch, and reports whether it may have more.
type chore func(context.Context) (more bool, err error)

// runBatches does several without a pause, or pruning could not keep up with publishers at full speed.
func (c chore) runBatches(ctx context.Context) (more bool, err error) {
	const batchesInARow = 10
	for range batchesInARow {
		more, err = c(ctx)
		if err != nil || !more {
			break
		}
	}
	return more, err
}

func (p *pruner) step(ctx context.Context) (more bool, err error) {
	if len(p.chores) == 0 {
		p.chores, err = p.planPass(ctx)
		if err != nil {
			return false, err
		}
	}
	for range min(len(p.chores), choresInAStep) {
		choreHasMore, err := p.chores[0].runBatches(ctx)
		if err != nil || choreHasMore {
			return choreHasMore, err
		}
		p.chores = p.chores[1:]
	}
	return len(p.chores) > 0, nil
}

// planPass gives a chore only to the workspaces and destinations that have something old.
func (p *pruner) planPass(ctx context.Context) ([]chore, error) {
	now := model.At(p.clock.Now())
	cutoff := now.Add(-p.retention.Period)
	longCutoff := now.Add(-keptAtLeast)
	if err := p.store.MarkKeptHistory(ctx, cutoff, p.retention.KeepPaused); err != nil {
		return nil, err
	}
	overdue, err := p.store.OverdueQueues(ctx, cutoff)
	if err != nil {
		return nil, err
	}
	workspaces, err := p.store.WorkspacesWithOldEvents(ctx, cutoff)
	if err != nil {
		return nil, err
	}
	withOldFigures, err := p.store.DestinationsWithOldFigures(ctx, longCutoff)
	if err != nil {
		return nil, err
	}

	chores := []chore{p.store.MarkSkippedBacklogs}
	for _, destination := range overdue {
		chores = append(chores, p.skipOverdue(destination, cutoff, now))
	}
	for _, workspace := range workspaces {
		chores = append(chores, p.pruneHistory(workspace, cutoff))
	}
	for destinations := range slices.Chunk(withOldFigures, figuresInAChore) {
		chores = append(chores, p.pruneFigures(destinations, longCutoff))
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
		p.prune(store.DeletedDestinations, cutoff),
	), nil
}

func (p *pruner) skipOverdue(destination int64, cutoff, now model.Millis) chore {
	return func(ctx context.Context) (bool, error) { return p.store.SkipOverdue(ctx, destination, cutoff, now) }
}

func (p *pruner) pruneFigures(destinations []int64, before model.Millis) chore {
	return func(ctx context.Context) (bool, error) { return p.store.PruneFigures(ctx, destinations, before) }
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
