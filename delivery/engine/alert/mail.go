package alert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// alertTTL is how long an alert is retried: the five days of RFC 5321, section 4.5.4.1.
	alertTTL = 5 * 24 * time.Hour
	// An alert whose validity is uncertain is checked again when its age has doubled, within these limits.
	minUncertainWait = time.Second
	maxUncertainWait = 10 * time.Second
	// unreadableWait is the same for an alert whose report could not be read.
	unreadableWait = time.Minute

	// maxSeparateAlerts is how many alerts that are due together get a message each. More than that get one digest,
	// which waits until no alert has been added for digestDebounce, or the oldest has waited for maxDigestWait.
	maxSeparateAlerts = 3
	digestDebounce    = 3 * time.Second
	maxDigestWait     = time.Minute
	// messagesPerHour limits a workspace's messages to one recipient. Further alerts wait for the hour's end.
	messagesPerHour = 20
)

// Mail turns the alerts that wait in the database into messages for the outbox.
type Mail struct {
	Watcher *Watcher
	// Compose writes one message for one recipient, about alerts that are all still valid.
	Compose       func(...model.AlertReport) model.Email
	ComposeOutage func(model.OutageMail) model.Email

	// workspaces are those with due alerts that are still to be served in this round.
	workspaces []int64
	backoff    jobs.Backoff
}

// Due is a mail.Source. It serves workspaces round-robin, and one recipient in each call. So a
// report is fresh when it is mailed, and other kinds of mail never wait long behind alerts.
func (m *Mail) Due(ctx context.Context) (due []mail.Message, more bool, err error) {
	if len(m.workspaces) == 0 {
		m.workspaces, err = m.Watcher.Store.WorkspacesWithDueAlerts(ctx, m.now())
	}
	for err == nil && len(m.workspaces) > 0 && len(due) == 0 && !more {
		workspace := m.workspaces[0]
		m.workspaces = m.workspaces[1:]
		due, more, err = m.dueIn(ctx, workspace)
	}
	return due, more || len(m.workspaces) > 0, err
}

// dueIn returns the messages for one of a workspace's recipients. It reports whether it
// has dropped or moved an alert that is not to be mailed, which may have made another one due.
func (m *Mail) dueIn(ctx context.Context, workspace int64) (due []mail.Message, hasChanged bool, err error) {
	alerts, err := m.Watcher.Store.DueAlerts(ctx, workspace, m.now())
	if err != nil || m.isStillGrowing(alerts) {
		return nil, false, err
	}
	var reports []model.AlertReport
	var items []jobs.Item
	for _, alert := range alerts {
		check := func(ctx context.Context) (bool, error) {
			report, err := m.Watcher.Report(ctx, alert)
			if err != nil {
				// While this is the oldest due alert, it would block the workspace's other recipients.
				return false, errors.Join(err, m.postpone(ctx, alert, unreadableWait))
			}
			if report.Validity != model.AlertIsValid {
				return true, m.handleUnsendable(ctx, report)
			}
			reports = append(reports, report)
			return false, nil
		}
		items = append(items, jobs.Item{Name: nameOf(alert), Run: check})
	}
	hasChanged, err = m.backoff.RunAll(ctx, m.Watcher.Clock.Now(), items)
	if len(reports) > maxSeparateAlerts {
		return []mail.Message{m.message(reports)}, hasChanged, err
	}
	for single := range slices.Chunk(reports, 1) {
		due = append(due, m.message(single))
	}
	return due, hasChanged, err
}

func nameOf(alert model.Alert) string {
	return fmt.Sprint("alert ", alert.Seq, " about ", alert.DestinationID)
}

// isStillGrowing reports whether a digest should wait for further alerts. due is sorted oldest first.
func (m *Mail) isStillGrowing(due []model.Alert) bool {
	age := func(alert model.Alert) time.Duration { return m.now().Time().Sub(alert.CreatedAt.Time()).Abs() }
	return len(due) > maxSeparateAlerts && age(due[len(due)-1]) < digestDebounce && age(due[0]) < maxDigestWait
}

// handleUnsendable readdresses, postpones or drops an alert that cannot be mailed as it is.
func (m *Mail) handleUnsendable(ctx context.Context, r model.AlertReport) error {
	s := m.Watcher.Store
	switch r.Validity {
	case model.AlertIsMisaddressed:
		return s.ReaddressAlert(ctx, r.Alert, r.Destination, m.now())
	case model.AlertIsUncertain:
		age := m.now().Time().Sub(r.CreatedAt.Time())
		return m.postpone(ctx, r.Alert, min(max(age, minUncertainWait), maxUncertainWait))
	}
	return s.DropAlert(ctx, r.Alert)
}

func (m *Mail) postpone(ctx context.Context, alert model.Alert, wait time.Duration) error {
	return m.Watcher.Store.PostponeAlerts(ctx, []model.Alert{alert}, alert.Tries, m.now().Add(wait))
}

// message builds one message for the reports. Its tries and expiry are the newest alert's, so none is given up early.
func (m *Mail) message(reports []model.AlertReport) mail.Message {
	s := m.Watcher.Store
	alerts := make([]model.Alert, len(reports))
	for i, report := range reports {
		alerts[i] = report.Alert
	}
	newest := reports[len(reports)-1]
	return mail.Message{
		Name:        nameOf(newest.Alert),
		Tries:       newest.Tries,
		GiveUpAt:    newest.CreatedAt.Add(alertTTL),
		Quota:       quotaOf(newest),
		QuotaWindow: time.Hour,
		Compose:     func(context.Context) (model.Email, error) { return m.Compose(reports...), nil },
		Postpone: func(ctx context.Context, tries int, until model.Millis) error {
			return s.PostponeAlerts(ctx, alerts, tries, until)
		},
		Finish: func(ctx context.Context, result mail.Result) error {
			if result.IsSent {
				return s.MarkAlertsSent(ctx, alerts, m.now())
			}
			return s.GiveUpAlerts(ctx, alerts, result.Refusal, m.now())
		},
	}
}

// quotaOf returns the hourly quota of a report's recipient. Addresses outside the team share one, or each new alert
// address would start a fresh quota.
func quotaOf(r model.AlertReport) []model.Throttle {
	name := fmt.Sprint("alerts ", r.WorkspaceSeq)
	if r.IsForMember {
		name += " " + r.Recipient
	}
	return []model.Throttle{{MaxTries: messagesPerHour, NameHash: ident.Hash(name)}}
}

func (m *Mail) now() model.Millis { return model.At(m.Watcher.Clock.Now()) }
