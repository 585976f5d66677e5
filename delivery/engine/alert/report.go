package alert

import (
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Report loads the data for an alert's message, and checks whether the alert should still be sent. The alert may have
// waited for days, so the data is the current state.
func (w *Watcher) Report(ctx context.Context, alert model.Alert) (model.AlertReport, error) {
	report, err := w.loadReport(ctx, alert)
	if err != nil {
		return model.AlertReport{}, err
	}
	recipients, err := w.Store.People.AlertRecipients(ctx, alert.WorkspaceSeq)
	if err != nil {
		return model.AlertReport{}, err
	}
	reader := slices.IndexFunc(recipients, func(r model.Recipient) bool { return r.Address == alert.Recipient })
	if reader < 0 {
		report.Validity = model.AlertIsMisaddressed
		return report, nil
	}
	report.Language = recipients[reader].Language
	report.IsForMember = recipients[reader].IsMember
	report.Validity, err = w.validate(ctx, report)
	return report, err
}

func (w *Watcher) loadReport(ctx context.Context, alert model.Alert) (model.AlertReport, error) {
	now := w.Clock.Now()
	workspace, err := w.Store.People.Workspace(ctx, alert.WorkspaceSeq)
	if err != nil {
		return model.AlertReport{}, err
	}
	destination, err := w.Store.Destination(ctx, alert.WorkspaceSeq, alert.DestinationID)
	if err != nil {
		return model.AlertReport{}, err
	}
	outlook, err := w.Store.Outlook(ctx, destination, model.At(now))
	if err != nil {
		return model.AlertReport{}, err
	}
	failed, err := w.failedEvent(ctx, alert.WorkspaceSeq, outlook.LastFailure)
	if err != nil {
		return model.AlertReport{}, err
	}
	return model.AlertReport{
		FailedEvent: failed,
		Alert:       alert,
		Workspace:   workspace,
		Destination: destination,
		Outlook:     outlook,
		Retention:   w.Policy.Retention,
		Now:         now,
	}, nil
}

// failedEvent returns the event of a failed attempt, or nil if either is gone.
func (w *Watcher) failedEvent(ctx context.Context, workspace int64, failure *model.Attempt) (*model.Event, error) {
	if failure == nil {
		return nil, nil
	}
	e, err := w.Store.Event(ctx, workspace, failure.EventID())
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil
	}
	return &e, err
}

func (w *Watcher) validate(ctx context.Context, r model.AlertReport) (model.AlertValidity, error) {
	if r.Destination.IsDeleted() {
		return model.AlertIsStale, nil
	}
	history, err := w.Store.AlertHistory(ctx, r.Alert, r.Destination)
	if err != nil {
		return 0, err
	}
	switch r.Stage {
	case model.StageFailing:
		return validateFailing(r), nil
	case model.StageExhausted:
		return validateExhausted(r, history), nil
	case model.StageRecovered:
		return w.validateRecovered(ctx, r, history)
	case model.StageNeedsTest:
		return staleUnless(r.Outlook.CatchUp.Step == model.CatchUpAfterTest), nil
	case model.StageBlocking:
		return w.validateBlocking(ctx, r)
	case model.StageStopped:
		return staleUnless(r.Destination.PausedAt == r.IncidentAt), nil
	case model.StageCertificate:
		return staleUnless(r.Destination.CertificateExpiresAt == r.IncidentAt), nil
	default:
		return w.validateExpiring(ctx, r)
	}
}

func staleUnless(isTrue bool) model.AlertValidity {
	if isTrue {
		return model.AlertIsValid
	}
	return model.AlertIsStale
}

// validateFailing keeps an open incident's alert unless the destination is held, since its mail says attempts go on.
func validateFailing(r model.AlertReport) model.AlertValidity {
	health := r.Destination.Health
	isOpen := health.IncidentAt == r.IncidentAt && health.FailingSince.IsSet()
	return staleUnless(isOpen && !r.Destination.IsHeld())
}

// validateExhausted keeps an alert about failed deliveries unless a newer one repeats it or the incident is over. The
// mail about the incident's end counts those failures.
func validateExhausted(r model.AlertReport, history model.AlertHistory) model.AlertValidity {
	health := r.Destination.Health
	hasJustEnded := health.IncidentAt == r.IncidentAt && !health.FailingSince.IsSet()
	isOver := history.HasEnded || hasJustEnded
	return staleUnless(r.Outlook.ToCatchUp+r.Outlook.NeedResend > 0 && !isOver && !history.IsRepeated)
}

// validateRecovered holds an incident's last mail back until all that was missing has had an attempt, so that it can
// say what has arrived.
func (w *Watcher) validateRecovered(
	ctx context.Context, r model.AlertReport, history model.AlertHistory,
) (model.AlertValidity, error) {
	d := r.Destination
	isFailingAgain := d.Health.FailingSince.IsSet()
	wasCaughtUp, err := w.Store.HasCatchUpSince(ctx, d, r.IncidentAt)
	if err != nil {
		return 0, err
	}
	// After a catch-up, a failure or two are likely to be events that the receiver refuses, which the mail then counts.
	isInDoubt := isFailingAgain && (!wasCaughtUp || d.Health.Failures >= model.FailingThreshold)
	isCatchingUp, err := w.Store.IsCatchingUp(ctx, d, r.CreatedAt, model.At(r.Now))
	switch {
	case err != nil:
		return 0, err
	case isFailingAgain && (d.Health.IncidentAt.IsSet() || d.IsHeld()):
		return model.AlertIsStale, nil
	case isInDoubt, isCatchingUp && !d.IsHeld():
		return model.AlertIsUncertain, nil
	case history.WasMailed:
		return model.AlertIsValid, nil
	}
	// An incident that ended before anyone was mailed is worth a mail only for what it left undelivered.
	return staleUnless(r.Outlook.Missing() > 0 && !history.IsRepeated), nil
}

func (w *Watcher) validateBlocking(ctx context.Context, r model.AlertReport) (model.AlertValidity, error) {
	oldest, err := w.Store.OldestBlocker(ctx, r.Destination)
	return staleUnless(w.Policy.IsBlockerExpiring(oldest, model.At(r.Now))), err
}

// validateExpiring asks the policy whether held deliveries are still expiring. Here IncidentAt is when the hold began.
func (w *Watcher) validateExpiring(ctx context.Context, r model.AlertReport) (model.AlertValidity, error) {
	now := model.At(r.Now)
	candidates, err := w.Store.AlertCandidates(ctx, r.WorkspaceSeq, now)
	if err != nil {
		return 0, err
	}
	isStillExpiring := func(c model.AlertCandidate) bool {
		return c.Seq == r.Destination.Seq && c.PausedAt == r.IncidentAt && w.Policy.IsExpiring(c, now)
	}
	return staleUnless(slices.ContainsFunc(candidates, isStillExpiring)), nil
}
