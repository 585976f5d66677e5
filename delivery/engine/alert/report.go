package alert

import (
	"context"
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
	undelivered, err := w.Store.Undelivered(ctx, destination)
	if err != nil {
		return model.AlertReport{}, err
	}
	catchUp, err := w.Store.CatchUpAfter(ctx, destination, alert.IncidentAt)
	if err != nil {
		return model.AlertReport{}, err
	}
	return model.AlertReport{
		Alert:       alert,
		Workspace:   workspace,
		Destination: destination,
		Undelivered: undelivered,
		CatchUp:     catchUp,
		Retention:   w.Policy.Retention,
		Now:         now,
	}, nil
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
		return validateRecovered(r, history), nil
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
	return staleUnless(r.Undelivered.Failed > 0 && !isOver && !history.IsRepeated)
}

func validateRecovered(r model.AlertReport, history model.AlertHistory) model.AlertValidity {
	health := r.Destination.Health
	isFailingAgain := health.FailingSince.IsSet()
	switch {
	case isFailingAgain && (health.IncidentAt.IsSet() || r.Destination.IsHeld()):
		return model.AlertIsStale
	case isFailingAgain:
		// This soon ends either in a success or in a new incident.
		return model.AlertIsUncertain
	case history.WasMailed:
		return model.AlertIsValid
	}
	// An incident that ended before anyone was mailed is worth a mail only for what it left undelivered.
	left := r.Undelivered.Waiting + r.Undelivered.Failed + r.Undelivered.Challenged
	return staleUnless(left > 0 && !history.IsRepeated)
}

// validateExpiring asks the policy whether held deliveries are still expiring. Here IncidentAt is when the hold began.
func (w *Watcher) validateExpiring(ctx context.Context, r model.AlertReport) (model.AlertValidity, error) {
	now := model.At(r.Now)
	candidates, err := w.Store.AlertCandidates(ctx, r.WorkspaceSeq, now)
	if err != nil {
		return 0, err
	}
	isStillExpiring := func(c model.AlertCandidate) bool {
		return c.Seq == r.Destination.Seq && c.HeldSince == r.IncidentAt && w.Policy.IsExpiring(c, now)
	}
	return staleUnless(slices.ContainsFunc(candidates, isStillExpiring)), nil
}
