package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// PausedHistory is how many deliveries a paused destination keeps past retention.
	PausedHistory = 100_000
	// minRetention is the shortest retention of the charts' tallies; of alerts, which must outlast an outage of the
	// mail server; and of the records that recognise a late retry of something erased.
	minRetention = model.TallyRetention
	// itemsPerStep avoids a pause after each small item, since a pass can have one for every workspace.
	itemsPerStep = 50
	// batchesPerStep is how many batches an item gets without a pause.
	// With one, pruning could not keep up with publishers at full speed.
	batchesPerStep = 10
	// destinationsPerItem is how many destinations have their tallies pruned together.
	destinationsPerItem = 50
)

// Retention says how long history is kept.
type Retention struct {
	Period time.Duration
	// KeepPaused is how many deliveries a paused destination keeps past Period.
	KeepPaused int
}

// Pruning removes what has outlived its retention. Like every job it waits before its first step, so after a long
// downtime overdue deliveries get an attempt before they can expire.
func Pruning(s *store.Store, c clock.Clock, retention Retention) Job {
	p := &pruner{store: s, clock: c, retention: retention}
	every := min(max(retention.Period/10, time.Second), 10*time.Minute)
	return Job{Name: "retention", Every: every, Step: p.step}
}

// pruner works in passes. A pass is a list of items, and a step goes through them until one has much to do.
// An item that fails is left for a later pass.
type pruner struct {
	store     *store.Store
	clock     clock.Clock
	retention Retention
	backoff   Backoff
	pass      []Item
}

func (p *pruner) step(ctx context.Context) (more bool, err error) {
	if len(p.pass) == 0 {
		p.pass, err = p.planPass(ctx)
		if err != nil {
			return false, err
		}
	}
	for range min(len(p.pass), itemsPerStep) {
		itemHasMore, err := p.runBatches(ctx, p.pass[0])
		if itemHasMore {
			return true, nil
		}
		p.pass = p.pass[1:]
		if err != nil {
			return len(p.pass) > 0, err
		}
	}
	return len(p.pass) > 0, nil
}

func (p *pruner) runBatches(ctx context.Context, item Item) (more bool, err error) {
	for range batchesPerStep {
		more, err = p.backoff.RunAll(ctx, p.clock.Now(), []Item{item})
		if !more {
			break
		}
	}
	return more, err
}

// planPass lists the items of a pass. Only workspaces and destinations that have old data get an item.
func (p *pruner) planPass(ctx context.Context) ([]Item, error) {
	now := model.At(p.clock.Now())
	cutoff := now.Add(-p.retention.Period)
	longCutoff := now.Add(-minRetention)
	pauses, err := p.store.OutdatedKeepFroms(ctx, cutoff, p.retention.KeepPaused)
	if err != nil {
		return nil, err
	}
	unmarked, err := p.store.UnmarkedBacklogs(ctx, 0)
	if err != nil {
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
	withOldFigures, err := p.store.DestinationsWithOldTallies(ctx, longCutoff)
	if err != nil {
		return nil, err
	}

	holds, err := p.store.Holds(ctx)
	if err != nil {
		return nil, err
	}
	cutoffOf := func(workspace int64) model.Millis { return holds.Rewind(workspace, now, p.retention.Period) }

	pass := markBacklogs(p.store, unmarked)
	for _, keepFrom := range pauses {
		pass = append(pass, p.saveKeepFrom(keepFrom))
	}
	for _, queue := range overdue {
		pass = append(pass, p.skipOverdue(queue.DestinationSeq, cutoffOf(queue.WorkspaceSeq), now))
	}
	for _, workspace := range workspaces {
		pass = append(pass, p.pruneHistory(workspace, cutoffOf(workspace), now))
	}
	for destinations := range slices.Chunk(withOldFigures, destinationsPerItem) {
		pass = append(pass, p.pruneTallies(destinations, longCutoff))
	}
	return append(pass,
		p.pruneIdempotencyKeys(cutoff),
		p.prune(store.ExpiredSignIns, now),
		p.prune(store.ExpiredLinks, now),
		p.prune(store.ExpiredThrottles, now),
		p.prune(store.ExpiredSubmissions, now),
		p.prune(store.ExpiredInvitations, now),
		p.prune(store.ExpiredOperatorVisits, now),
		p.prune(store.EndedErasures, now.Add(-24*time.Hour)),
		p.prune(store.OldErasedNames, min(cutoff, longCutoff)),
		p.prune(store.OldAuditEntries, now.Add(-model.AuditRetention)),
		// A pause can retain an event long past the cut-off, and the event's page needs the old subscriptions.
		p.prune(store.OldSubscriptions, min(cutoff, now.Add(-model.AuditRetention))),
		p.prune(store.DeletedObjects, cutoff),
		p.prune(store.RecoveredDeliveries, cutoff),
		p.prune(store.RecoveryChoices, cutoff),
		p.prune(store.FinishedRecoveries, cutoff),
		p.prune(store.FinishedMassRecoveries, cutoff),
		p.prune(store.OldOutages, longCutoff),
		p.prune(store.OldAlerts, min(cutoff, longCutoff)),
		p.prune(store.DeletedDestinations, cutoff),
	), nil
}

func (p *pruner) saveKeepFrom(keepFrom store.KeepFrom) Item {
	return Item{
		Name: fmt.Sprint("the kept history of destination ", keepFrom.DestinationSeq),
		Run:  func(ctx context.Context) (bool, error) { return false, p.store.SaveKeepFrom(ctx, keepFrom) },
	}
}

func (p *pruner) skipOverdue(destination int64, cutoff, now model.Millis) Item {
	return Item{
		Name: fmt.Sprint("the overdue deliveries of destination ", destination),
		Run:  func(ctx context.Context) (bool, error) { return p.store.SkipOverdue(ctx, destination, cutoff, now) },
	}
}

func (p *pruner) pruneTallies(destinations []int64, before model.Millis) Item {
	return Item{
		Name: fmt.Sprint("the figures of destinations from ", destinations[0]),
		Run:  func(ctx context.Context) (bool, error) { return p.store.PruneTallies(ctx, destinations, before) },
	}
}

func (p *pruner) pruneHistory(workspace int64, cutoff, now model.Millis) Item {
	var reached model.Position
	return Item{
		Name: fmt.Sprint("the history of workspace ", workspace),
		Run: func(ctx context.Context) (bool, error) {
			return p.store.PruneHistory(ctx, workspace, cutoff, now, &reached)
		},
	}
}

func (p *pruner) pruneIdempotencyKeys(cutoff model.Millis) Item {
	var reached model.Position
	return Item{
		Name: "idempotency keys",
		Run:  func(ctx context.Context) (bool, error) { return p.store.PruneIdempotencyKeys(ctx, cutoff, &reached) },
	}
}

func (p *pruner) prune(expiry store.Expiry, at model.Millis) Item {
	return Item{
		Name: expiry.Name,
		Run:  func(ctx context.Context) (bool, error) { return p.store.Prune(ctx, expiry, at) },
	}
}
