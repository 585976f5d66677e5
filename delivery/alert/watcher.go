package alert

import (
	"cmp"
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/announce"
	"github.com/arauto-webhooks/arauto/delivery/clock"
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
	Policy Policy
	// SendsMail has each stage of an incident put into the outbox. Without a mail
	// server nothing is, or old news would pile up for the day that one is set.
	SendsMail bool
}

// Watch is the step of a job. It looks at every destination that may need attention, and so never has more to do.
func (w *Watcher) Watch(ctx context.Context) (more bool, err error) {
	now := model.At(w.Clock.Now())
	candidates, err := w.Store.AllAlertCandidates(ctx, now)
	if err != nil {
		return false, err
	}
	for _, candidate := range candidates {
		// The catch-up comes first, so that the mail about the incident's end can tell of it.
		if candidate.Health.EndedOutageAt.IsSet() {
			if err := w.Store.CatchUp(ctx, candidate.Seq, ident.New("rec", now.Time()), now); err != nil {
				return false, err
			}
		}
		decision := w.Policy.decide(candidate, now)
		// An incident never changes without a stage to tell of, so there is nothing to save either.
		if len(decision.Stages) == 0 {
			continue
		}
		announcer := announce.With(w.Box)
		// One destination's fault must not keep the incidents of all others from being told.
		saveErr := w.Store.SaveAlertDecision(ctx, candidate.Destination, decision, w.SendsMail, announcer, now)
		if errors.Is(saveErr, model.ErrStorage) {
			return false, saveErr
		}
		err = cmp.Or(err, saveErr)
	}
	return false, err
}
