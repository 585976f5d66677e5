// Package alert decides when owners are alerted about a destination, by e-mail or by a banner in the
// dashboard. It never disables anything.
package alert

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/announce"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Watcher opens and closes incidents, and starts the catch-up that follows an outage.
type Watcher struct {
	Store *store.Store
	// Box opens the credentials of a destination whose incident is announced to the platform.
	Box    secret.Box
	Clock  clock.Clock
	Policy policy.Alerts
	// SendsMail puts an alert into the outbox for each stage of an incident. It is false without a mail server, or old
	// alerts would pile up until one is configured.
	SendsMail bool
	Log       *slog.Logger

	expiryCheckedAt time.Time
	outageCheckedAt time.Time
	backoff         jobs.Backoff
}

// candidatesAtOnce bounds what the watcher holds in memory when many destinations fail together.
const candidatesAtOnce = 200

// Watch is the step of a job. It checks every destination that may need it, and so never has more to do.
func (w *Watcher) Watch(ctx context.Context) (more bool, err error) {
	destinations, blockers, err := w.findDestinationsToCheck(ctx)
	if err != nil {
		return false, err
	}
	var errs []error
	if now := w.Clock.Now(); len(destinations) > 0 || now.Sub(w.outageCheckedAt).Abs() >= outageCheckInterval {
		errs = append(errs, w.checkForOutage(ctx, model.At(now)))
	}
	for some := range slices.Chunk(destinations, candidatesAtOnce) {
		candidates, err := w.Store.AlertCandidatesAmong(ctx, some)
		if err != nil {
			return false, err
		}
		var items []jobs.Item
		for _, candidate := range candidates {
			candidate.OldestBlocker = blockers[candidate.Seq]
			check := func(ctx context.Context) (bool, error) { return false, w.check(ctx, candidate) }
			items = append(items, jobs.Item{Name: "destination " + candidate.ID, Run: check})
		}
		_, err = w.backoff.RunAll(ctx, w.Clock.Now(), items)
		errs = append(errs, err)
	}
	return false, errors.Join(errs...)
}

// findDestinationsToCheck returns the destinations about which the policy may have something to decide, and the
// OldestBlocker of those where it is expiring.
func (w *Watcher) findDestinationsToCheck(
	ctx context.Context,
) (destinations []int64, blockers map[int64]model.Millis, err error) {
	now := model.At(w.Clock.Now())
	destinations, err = w.Store.DestinationsToCheckForAlerts(ctx, now.Add(-w.Policy.After), now)
	if err != nil {
		return nil, nil, err
	}
	unalerted, err := w.Store.UnalertedStopsAndCertificates(ctx, now.Add(model.CertificateNotice))
	if err != nil {
		return nil, nil, err
	}
	destinations = append(destinations, unalerted...)
	// What expires is found by reading destinations one by one. Its warning comes a fifth of the retention ahead, so it
	// is not urgent.
	isExpiryDue := now.Time().Sub(w.expiryCheckedAt).Abs() >= min(w.Policy.Retention/100, 10*time.Minute)
	if w.SendsMail && isExpiryDue {
		held, err := w.Store.UnalertedHolds(ctx, w.Policy.ExpiringBy(now))
		if err != nil {
			return nil, nil, err
		}
		blockers, err = w.Store.OldestBlockers(ctx, w.Policy.ExpiringBy(now))
		if err != nil {
			return nil, nil, err
		}
		destinations = slices.AppendSeq(append(destinations, held...), maps.Keys(blockers))
		w.expiryCheckedAt = now.Time()
	}
	slices.Sort(destinations)
	return slices.Compact(destinations), blockers, nil
}

func (w *Watcher) check(ctx context.Context, candidate model.AlertCandidate) error {
	now := model.At(w.Clock.Now())
	// The catch-up comes first, so that the mail about the incident's end can mention it.
	if candidate.Health.EndedOutageAt.IsSet() && candidate.Health.CatchUpClock <= now {
		id := ident.New("rec", now.Time())
		if err := w.Store.CatchUp(ctx, candidate.Seq, id, w.Policy.Schedule.CatchUpSpacing(), now); err != nil {
			return err
		}
	}
	decision := w.Policy.Decide(candidate, now)
	// Every change to an incident has a stage, so without one there is nothing to save.
	if len(decision.Stages) == 0 {
		return nil
	}
	return w.Store.SaveAlertDecision(ctx, candidate.Destination, decision, w.SendsMail, announce.With(w.Box), now)
}
