package alert_test

import (
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	wording "github.com/arauto-webhooks/arauto/views/mail"
)

// The subjects for a destination named ERP.
const (
	failing   = "“ERP” não está recebendo eventos"
	exhausted = "Entregas para “ERP” esgotaram as tentativas"
	expiring  = "As entregas retidas de “ERP” vão expirar"
	recovered = "“ERP” voltou a receber eventos"
)

const (
	alertAfter = 15 * time.Minute
	day        = 24 * time.Hour
	sender     = "Arauto <alerts@arauto.example>"
)

// watched is a rig with an alert address, a mail server, and a destination that answers 500.
type watched struct {
	*deliverytest.Rig
	mail     *smtptest.Server
	mailer   *mail.Mailer
	receiver *deliverytest.Receiver
	d        model.Destination
}

func eachWatched(t *testing.T, test func(*testing.T, *watched)) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) { test(t, newWatched(t, r)) })
}

func newWatched(t *testing.T, r *deliverytest.Rig) *watched {
	w := &watched{Rig: r, mail: smtptest.New(t, "")}
	var err error
	w.mailer, err = mail.NewMailer(w.mail.URL, sender)
	r.Must(err)
	w.alertAddress("ti@loja.example")
	w.receiver, w.d = r.Receiving(deliverytest.RespondWith(500))
	r.Edit(w.d, option.Description.To("ERP"))
	return w
}

func (w *watched) alertAddress(address string) {
	w.Must(w.Accounts.SavePreferences(w.T.Context(), w.Owner, account.Preferences{AlertEmail: new(address)}))
}

func (w *watched) watcher() *alert.Watcher {
	alerts := policy.Alerts{After: alertAfter, Retention: 30 * day, Schedule: w.Schedule}
	return &alert.Watcher{
		Store: w.Store, Box: w.Sending.Box, Clock: w.Clock, Policy: alerts, SendsMail: true, Log: w.Log,
	}
}

func (w *watched) outbox() *mail.Outbox {
	site := wording.Site{PublicURL: "https://arauto.example", Catalog: w.Catalog}
	alerts := &alert.Mail{Watcher: w.watcher(), Compose: site.Alert, ComposeOutage: site.Outage}
	return w.Outbox(w.mailer, alerts.Due, alerts.DueAboutOutages)
}

// look runs both jobs twice, as a second look must add nothing.
func (w *watched) look() []smtptest.Message {
	w.T.Helper()
	for range 2 {
		w.Finish(w.watcher().Watch)
		w.Finish(w.outbox().SendDue)
	}
	return w.mail.Take()
}

func (w *watched) expectMail(subjects ...string) []smtptest.Message {
	w.T.Helper()
	letters := w.look()
	var got []string
	for _, l := range letters {
		got = append(got, l.Subject)
	}
	if strings.Join(got, "|") != strings.Join(subjects, "|") {
		w.T.Fatalf("mailed %q, want %q", got, subjects)
	}
	return letters
}

func (w *watched) failForLong() {
	w.receiver.Handle(deliverytest.RespondWith(500))
	w.Deliver()
	w.Advance(alertAfter)
}

func (w *watched) exhaust() {
	for _, wait := range w.Schedule {
		w.Advance(wait)
	}
}

func (w *watched) mend() model.Event {
	w.receiver.Handle(deliverytest.RespondWith(200))
	return w.Deliver()
}

func (w *watched) banner() model.Stage {
	now := model.At(w.Clock.Now())
	candidates, err := w.Store.AlertCandidates(w.T.Context(), w.Owner.WorkspaceSeq, now.Add(-policy.ExhaustionShownFor))
	w.Must(err)
	for _, candidate := range candidates {
		if banner, shown := w.watcher().Policy.Banner(candidate, now); shown {
			return banner.Stage
		}
	}
	return ""
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %q", part, text)
		}
	}
}

func TestEachStageOfAnIncidentIsMailedOnceAndNothingIsDisabled(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.PublishMany("order.created", 10)
		w.Advance(alertAfter - time.Millisecond)
		w.expectMail()
		deliverytest.Equal(t, "early banner", w.banner(), "")
		w.Advance(time.Millisecond)
		expectText(t, w.expectMail(failing)[0].Body, "Loja Exemplo", "09:00", "500",
			"https://arauto.example"+views.DestinationPath(w.d.ID))
		deliverytest.Equal(t, "banner", w.banner(), model.StageFailing)
		w.Restart()
		w.expectMail()
		w.exhaust()
		w.expectMail(exhausted)
		w.Deliver()
		w.exhaust()
		w.expectMail()

		w.Expect(w.mend(), w.d, "succeeded 1.1=200")
		w.expectMail(recovered)
		deliverytest.Equal(t, "banner with failures left", w.banner(), model.StageExhausted)
		w.Advance(policy.ExhaustionShownFor)
		deliverytest.Equal(t, "banner a week on", w.banner(), "")

		w.failForLong()
		w.expectMail(failing)
		w.mend()
		w.expectMail(recovered)
	})
}

func TestABriefFailureIsNotMailed(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.Deliver()
		w.expectMail()
		w.mend()
		w.Advance(time.Hour)
		w.expectMail()
	})
}

func TestAPauseDoesNotCountAsTimeSpentFailing(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.Deliver()
		w.Act(w.Service.Pause, w.d)
		w.Advance(day)
		w.Resume(w.d, delivery.SendBacklog)
		w.expectMail()
		w.Advance(alertAfter)
		w.expectMail(failing)

		w.Act(w.Service.Pause, w.d)
		w.Resume(w.d, delivery.SendBacklog)
		deliverytest.Equal(t, "banner of the open incident", w.banner(), model.StageFailing)
	})
}

func TestOneRefusedEventAmongGoodOnesIsNoOutage(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.Deliver()
		for _, wait := range w.Schedule {
			w.mend()
			w.expectMail()
			w.receiver.Handle(deliverytest.RespondWith(500))
			w.Advance(wait)
		}
		w.expectMail(exhausted)
		w.mend()
		w.expectMail()
	})
}

func TestHeldDeliveriesAreMailedOfBeforeTheyExpire(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.Deliver()
		for range 2 {
			w.Act(w.Service.Pause, w.d)
			w.Publish("order.created")
			w.Advance(24*day - time.Millisecond)
			w.expectMail()
			w.Advance(time.Millisecond)
			w.expectMail(expiring)
			deliverytest.Equal(t, "banner", w.banner(), model.StageExpiring)
			w.Advance(day)
			w.expectMail()
			w.Resume(w.d, delivery.SkipBacklog)
		}
		w.Act(w.Service.Pause, w.d)
		w.Advance(29 * day)
		w.expectMail()
	})
}

func TestAlertsGoToTheAlertAddressOrElseToEachOwnerInTheirLanguage(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		for _, owner := range []account.NewMember{
			{Workspace: w.Workspace.Name, Email: "ana@loja.example", Language: model.Portuguese},
			{Workspace: w.Workspace.Name, Email: "bob@loja.example", Language: model.English},
			{Workspace: "Outra", Email: "eva@outra.example", Language: model.English},
		} {
			owner.Password = "pão de queijo"
			_, err := w.Accounts.AddMember(t.Context(), model.CommandLine(), owner)
			w.Must(err)
		}
		w.failForLong()
		deliverytest.Equal(t, "recipient", w.expectMail(failing)[0].To, "ti@loja.example")
		w.alertAddress("")
		w.mend()
		got := map[string]string{}
		for _, l := range w.look() {
			got[l.To] += l.Subject
		}
		deliverytest.Equal(t, "mail", got,
			map[string]string{"ana@loja.example": recovered, "bob@loja.example": "“ERP” is receiving events again"})
	})
}

func TestADestinationsNameStaysText(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		const name = `<b>%s</b> "; Bcc: x@loja.example =?utf-8?q?=0D=0ABcc:_x@loja.example?= \r\n`
		w.Edit(w.d, option.Description.To(name))
		w.failForLong()
		got := w.expectMail(strings.Replace(failing, "ERP", name, 1))[0]
		deliverytest.Equal(t, "recipients", []string{got.To, got.Header.Get("Bcc")}, []string{"ti@loja.example", ""})
		expectText(t, got.Header.Get("Content-Type"), "text/plain")
		expectText(t, got.Body, name)
	})
}

func TestWithoutMailNothingPilesUpForLater(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.failForLong()
		silent := w.watcher()
		silent.SendsMail = false
		w.Finish(silent.Watch)
		deliverytest.Equal(t, "banner", w.banner(), model.StageFailing)
		w.expectMail()
	})
}
