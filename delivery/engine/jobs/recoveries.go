package jobs

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// recheckInterval is how often stalled recoveries are checked anyway, because their deliveries can also leave the queue
// without an attempt, by expiry or erasure.
const recheckInterval = 5 * time.Minute

// Recoveries hands running recoveries to the dispatcher: in each step, one batch for each destination.
//
// The same step starts or cancels a mass recovery's next few recoveries. So those are started only as fast as the
// earlier ones get their turn, and neither the dispatcher nor an owner's own recovery waits behind thousands.
func Recoveries(s *store.Store, c clock.Clock, catalog *event.LiveCatalog) Job {
	r := &recoverer{store: s, clock: c, catalog: catalog}
	return Job{Name: "recoveries", Every: 200 * time.Millisecond, Step: r.step}
}

// recoverer leaves a stalled recovery alone until its destination has had another attempt.
// One that waits for a hold, a Retry-After or a low rate limit therefore costs no write.
type recoverer struct {
	store   *store.Store
	clock   clock.Clock
	catalog *event.LiveCatalog
	backoff Backoff

	// stalled holds recoveries as they were listed when they last had no room to queue more.
	stalled     map[store.RunningRecovery]bool
	recheckedAt time.Time
}

func (r *recoverer) step(ctx context.Context) (more bool, err error) {
	now := r.clock.Now()
	if now.Sub(r.recheckedAt).Abs() >= recheckInterval {
		r.stalled = nil
		r.recheckedAt = now
	}
	running, err := r.store.OldestRunningRecoveries(ctx, model.At(now.Add(-time.Hour)).Truncate(time.Hour))
	if err != nil {
		return false, err
	}
	massRecoveries, err := r.store.MassRecoveriesWithWork(ctx)
	if err != nil {
		return false, err
	}
	wasStalled := r.stalled
	r.stalled = make(map[store.RunningRecovery]bool, len(running))
	var items []Item
	for _, recovery := range running {
		if wasStalled[recovery] {
			r.stalled[recovery] = true
			continue
		}
		advance := func(ctx context.Context) (bool, error) { return r.advance(ctx, recovery) }
		items = append(items, Item{Name: "recovery " + recovery.ID, Run: advance})
	}
	newID := func() string { return ident.New("rec", r.clock.Now()) }
	for _, id := range massRecoveries {
		advance := func(ctx context.Context) (bool, error) {
			_, err := r.store.AdvanceMassRecovery(ctx, id, newID, model.At(r.clock.Now()))
			// Even its last step leaves recoveries to hand over.
			return err == nil, err
		}
		items = append(items, Item{Name: "mass recovery " + id, Run: advance})
	}
	return r.backoff.RunAll(ctx, now, items)
}

func (r *recoverer) advance(ctx context.Context, running store.RunningRecovery) (moved bool, err error) {
	recovery := model.Recovery{ID: running.ID, DestinationSeq: running.DestinationSeq}
	recovery.OptIn = r.catalog.Load().OptIn
	moved, err = r.store.AdvanceRecovery(ctx, recovery, model.At(r.clock.Now()), filter.Matcher)
	r.stalled[running] = !moved && err == nil
	return moved, err
}
