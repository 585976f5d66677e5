package alert

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Report gathers what the message of an alert may speak of, and judges whether it
// should still go. It may have waited for days, so all is as things stand now.
func (w *Watcher) Report(ctx context.Context, alert model.Alert) (model.AlertReport, error) {
	report, err := w.gather(ctx, alert)
	if err != nil {
		return model.AlertReport{}, err
	}
	recipients, err := w.Store.AlertRecipients(ctx, alert.WorkspaceSeq)
	if err != nil {
		return model.AlertReport{}, err
	}
	reader := slices.IndexFunc(recipients, func(r model.Recipient) bool { return r.Address == alert.Recipient })
	if reader < 0 {
		report.Verdict = model.AlertIsMisaddressed
		return report, nil
	}
	report.Language = recipients[reader].Language
	report.IsForMember = recipients[reader].IsMember
	report.Verdict, err = w.judge(ctx, report)
	return report, err
}

func (w *Watcher) gather(ctx context.Context, alert model.Alert) (model.AlertReport, error) {
	now := w.Clock.Now()
	workspace, err := w.Store.Workspace(ctx, alert.WorkspaceSeq)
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

func (w *Watcher) judge(ctx context.Context, r model.AlertReport) (model.Verdict, error) {
	if r.Destination.IsDeleted() {
		return model.AlertIsStale, nil
	}
	history, err := w.Store.AlertHistory(ctx, r.Alert, r.Destination)
	if err != nil {
		return 0, err
	}
	switch r.Stage {
	case model.StageFailing:
		return judgeFailing(r), nil
	case model.StageExhausted:
		return judgeExhausted(r, history), nil
	case model.StageRecovered:
		return judgeRecovered(r, history), nil
	case model.StageStopped:
		return staleUnless(r.Destination.PausedAt == r.IncidentAt), nil
	case model.StageCertificate:
		return staleUnless(r.Destination.CertificateExpiresAt == r.IncidentAt), nil
	default:
		return w.judgeExpiring(ctx, r)
	}
}

func staleUnless(isTrue bool) model.Verdict {
	if isTrue {
		return model.AlertIsTrue
	}
	return model.AlertIsStale
}

// judgeFailing takes a pause for the end of the news, as the mail says that the attempts go on.
func judgeFailing(r model.AlertReport) model.Verdict {
	health := r.Destination.Health
	isOpen := health.IncidentAt == r.IncidentAt && health.FailingSince.IsSet()
	return staleUnless(isOpen && !r.Destination.IsHeld())
}

// judgeExhausted leaves the failures of an incident that is over to the mail about its end, which counts them.
func judgeExhausted(r model.AlertReport, history model.AlertHistory) model.Verdict {
	health := r.Destination.Health
	hasJustEnded := health.IncidentAt == r.IncidentAt && !health.FailingSince.IsSet()
	isOver := history.HasEnded || hasJustEnded
	return staleUnless(r.Undelivered.Failed > 0 && !isOver && !history.IsRepeated)
}

func judgeRecovered(r model.AlertReport, history model.AlertHistory) model.Verdict {
	health := r.Destination.Health
	isFailingAgain := health.FailingSince.IsSet()
	switch {
	case isFailingAgain && (health.IncidentAt.IsSet() || r.Destination.IsHeld()):
		return model.AlertIsStale
	case isFailingAgain:
		// This soon ends either in a success or in a new incident.
		return model.AlertIsUncertain
	case history.WasHeardOf:
		return model.AlertIsTrue
	}
	// An incident that came and went unheard of is news only for what it left behind.
	left := r.Undelivered.Waiting + r.Undelivered.Failed + r.Undelivered.Challenged
	return staleUnless(left > 0 && !history.IsRepeated)
}

// judgeExpiring asks the policy again. The alert's pause stands in for its incident.
func (w *Watcher) judgeExpiring(ctx context.Context, r model.AlertReport) (model.Verdict, error) {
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
