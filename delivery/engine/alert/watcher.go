// Package alert decides when owners are alerted about a destination, by e-mail or by a banner in the
// dashboard. It never disables anything.
package alert

import (
	"context"
	"errors"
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

	pausesCheckedAt time.Time
	backoff         jobs.Backoff
}

// candidatesAtOnce bounds what the watcher holds in memory when many destinations fail together.
const candidatesAtOnce = 200

// Watch is the step of a job. It checks every destination that may need it, and so never has more to do.
func (w *Watcher) Watch(ctx context.Context) (more bool, err error) {
	destinations, err := w.findDestinationsToCheck(ctx)
	if err != nil {
		return false, err
	}
	var errs []error
	for some := range slices.Chunk(destinations, candidatesAtOnce) {
		candidates, err := w.Store.AlertCandidatesAmong(ctx, some)
		if err != nil {
			return false, err
		}
		var items []jobs.Item
		for _, candidate := range candidates {
			check := func(ctx context.Context) (bool, error) { return false, w.check(ctx, candidate) }
			items = append(items, jobs.Item{Name: "destination " + candidate.ID, Run: check})
		}
		_, err = w.backoff.RunAll(ctx, w.Clock.Now(), items)
		errs = append(errs, err)
	}
	return false, errors.Join(errs...)
}

// findDestinationsToCheck returns the destinations about which the policy may have something to decide.
func (w *Watcher) findDestinationsToCheck(ctx context.Context) ([]int64, error) {
	now := model.At(w.Clock.Now())
	destinations, err := w.Store.DestinationsToCheckForAlerts(ctx, now.Add(-w.Policy.After))
	if err != nil {
		return nil, err
	}
	unalerted, err := w.Store.UnalertedStopsAndCertificates(ctx, now.Add(model.CertificateNotice))
	if err != nil {
		return nil, err
	}
	destinations = append(destinations, unalerted...)
	// Held destinations are read one by one. Their warning comes a fifth of the retention ahead, so it is not urgent.
	pausesAreDue := now.Time().Sub(w.pausesCheckedAt).Abs() >= min(w.Policy.Retention/100, 10*time.Minute)
	if w.SendsMail && pausesAreDue {
		held, err := w.Store.UnalertedHolds(ctx, w.Policy.ExpiringBy(now))
		if err != nil {
			return nil, err
		}
		destinations = append(destinations, held...)
		w.pausesCheckedAt = now.Time()
	}
	slices.Sort(destinations)
	return slices.Compact(destinations), nil
}

func (w *Watcher) check(ctx context.Context, candidate model.AlertCandidate) error {
	now := model.At(w.Clock.Now())
	// The catch-up comes first, so that the mail about the incident's end can mention it.
	if candidate.Health.EndedOutageAt.IsSet() {
		if err := w.Store.CatchUp(ctx, candidate.Seq, ident.New("rec", now.Time()), now); err != nil {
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
