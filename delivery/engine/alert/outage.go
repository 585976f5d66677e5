package alert

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Most destinations do not go down together by chance. If they do, the fault is probably in the platform's own network.
const (
	minOutageWorkspaces = 20
	// minOutageHosts rules out one provider that many shops use.
	minOutageHosts = 10
	// outageOnset is the time within which the failures have to begin. They are compared with the destinations that
	// have responded within responsiveFor, which is longer so that a quiet spell cannot tip the balance.
	outageOnset   = 10 * time.Minute
	responsiveFor = 15 * time.Minute
	// alertsPostponedFor is a fixed time, since retries take hours to show that a destination is reachable again.
	alertsPostponedFor = 4 * time.Hour
	// outageCheckInterval applies while no alert is about to be raised.
	outageCheckInterval = 5 * time.Second
)

// checkForOutage starts an outage if most destinations have just stopped responding.
func (w *Watcher) checkForOutage(ctx context.Context, now model.Millis) error {
	w.outageCheckedAt = now.Time()
	unresponsive, err := w.Store.NewlyUnresponsive(ctx, now.Add(-outageOnset), now)
	if err != nil {
		return err
	}
	outage := model.Outage{AlertsResumeAt: now.Add(alertsPostponedFor)}
	workspaces := map[int64]bool{}
	hosts := map[string]bool{}
	for _, d := range unresponsive {
		workspaces[d.WorkspaceSeq] = true
		address := url.URL{Host: model.SplitURLToShow(d.URL).HostPort}
		hosts[address.Hostname()] = true
		outage.StartedAt = model.Earliest(outage.StartedAt, d.Health.FailingSince)
	}
	outage.Workspaces = len(workspaces)
	outage.Hosts = len(hosts)
	if outage.Workspaces < minOutageWorkspaces || outage.Hosts < minOutageHosts {
		return nil
	}
	responsive, err := w.Store.CountResponsive(ctx, now.Add(-responsiveFor), len(unresponsive))
	if err != nil || responsive == len(unresponsive) {
		return err
	}
	if err := w.Store.StartOutage(ctx, outage, w.SendsMail, now); err != nil {
		return err
	}
	w.Log.Error("most destinations have stopped responding, so the fault is probably in this installation's network; "+
		"their owners' alerts are postponed",
		"workspaces", outage.Workspaces, "hosts", outage.Hosts, "since", outage.StartedAt.Time(),
		"until", outage.AlertsResumeAt.Time())
	return nil
}

// DueAboutOutages is a mail.Source of the messages that tell operators of an outage.
func (m *Mail) DueAboutOutages(ctx context.Context) (due []mail.Message, more bool, err error) {
	s := m.Watcher.Store
	waiting, err := s.DueOutageMails(ctx, m.now())
	for i, stored := range waiting {
		due = append(due, mail.Message{
			Name:     fmt.Sprint("message ", i+1, " about outage ", stored.Outage.Seq),
			Tries:    stored.Tries,
			GiveUpAt: stored.Outage.StartedAt.Add(alertTTL),
			Compose:  func(context.Context) (model.Email, error) { return m.ComposeOutage(stored), nil },
			Postpone: func(ctx context.Context, tries int, until model.Millis) error {
				return s.PostponeOutageMail(ctx, stored, tries, until)
			},
			Finish: func(ctx context.Context, _ mail.Result) error { return s.FinishOutageMail(ctx, stored) },
		})
	}
	return due, false, err
}
