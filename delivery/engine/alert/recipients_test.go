package alert_test

import (
	"database/sql"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// recipient returns the first of those who get the alerts.
func (w *watched) recipient() model.Recipient {
	recipients, err := w.Accounts.AlertRecipients(w.T.Context(), w.Owner)
	w.Must(err)
	return recipients[0]
}

func (w *watched) addOwner(email string) model.Actor {
	owner, err := w.Accounts.AddMember(w.T.Context(), model.CommandLine(),
		account.NewMember{Workspace: w.Workspace.Name, Email: email, Password: "pão de queijo"})
	w.Must(err)
	return owner.Actor()
}

// answerMail has the mail server give one reply to every recipient, and counts the times.
func (w *watched) answerMail(code int, words string) *atomic.Int32 {
	tries := new(atomic.Int32)
	w.mail.SetGate(func(string) error {
		tries.Add(1)
		return &smtp.SMTPError{Code: code, Message: words}
	})
	return tries
}

func TestAnAlertThatWaitedGoesToThoseWhoGetAlertsByThen(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.failForLong()
		w.mailGoesDown()
		w.alertAddress("suporte@loja.example")
		w.mailComesBack()
		deliverytest.Equal(t, "recipient", w.expectMail(failing)[0].To, "suporte@loja.example")

		w.mend()
		w.mailGoesDown()
		w.alertAddress("")
		w.mailComesBack()
		w.expectMail()
	})
}

func TestAnAlertIsInTheLanguageThatItsReaderHasByThen(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		ana := w.addOwner("ana@loja.example")
		w.failForLong()
		w.mailGoesDown()
		w.Must(w.Accounts.SetLanguage(t.Context(), ana, model.English))
		w.mailComesBack()
		deliverytest.Equal(t, "recipient", w.expectMail("“ERP” is not receiving events")[0].To, "ti@loja.example")

		w.addOwner("bia@loja.example")
		deliverytest.Equal(t, "with two owners", w.recipient().Language, model.Portuguese)
		w.alertAddress("ana@loja.example")
		deliverytest.Equal(t, "at an owner's own address", w.recipient().Language, model.English)
	})
}

func TestARefusalIsFinalAndShownUntilMailGoesThroughOrTheAddressChanges(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		tries := w.answerMail(550, "no such user")
		w.failForLong()
		w.expectMail()
		refusal := model.Refusal{Code: 550, At: model.At(w.Clock.Now())}
		w.Advance(time.Hour)
		w.expectMail()
		w.alertAddress("ti@loja.example")
		deliverytest.Equal(t, "tries", tries.Load(), 1)
		deliverytest.Equal(t, "recipient", w.recipient(),
			model.Recipient{Address: "ti@loja.example", Language: model.Portuguese, Refusal: refusal})

		w.mail.SetGate(nil)
		w.exhaust()
		w.expectMail(exhausted)
		deliverytest.Equal(t, "refusal after mail went through", w.recipient().Refusal, model.Refusal{})

		w.answerMail(550, "no such user")
		w.mend()
		w.expectMail()
		deliverytest.Equal(t, "second refusal", w.recipient().Refusal.Code, 550)
		w.alertAddress("suporte@loja.example")
		deliverytest.Equal(t, "refusal of a new address", w.recipient().Refusal, model.Refusal{})
	})
}

func TestTroubleWithTheServerIsTriedAgainForFiveDays(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.mend()
		w.Act(w.Service.Pause, w.d)
		w.Publish("order.created")
		w.Advance(24 * day)
		tries := w.answerMail(550, "relay not permitted")
		for _, wait := range []time.Duration{0, time.Second, time.Second, 3 * time.Second, 4 * day} {
			w.Advance(wait)
			w.expectMail()
		}
		deliverytest.Equal(t, "tries", tries.Load(), 3)
		deliverytest.Equal(t, "recipient", w.recipient(),
			model.Recipient{Address: "ti@loja.example", Language: model.Portuguese, IsDelayed: true})

		w.Advance(day)
		w.expectMail()
		expectText(t, w.Logged.String(), "given up")
		w.Advance(time.Hour)
		w.expectMail()
		deliverytest.Equal(t, "tries in all", tries.Load(), 4)
	})
}

func TestAnAlertThatCannotBeReadHoldsUpNoOtherRecipient(t *testing.T) {
	t.Parallel()
	w := newWatched(t, deliverytest.New(t, storetest.SQLite(t)))
	w.alertAddress("")
	w.addOwner("ana@loja.example")
	w.addOwner("bia@loja.example")
	damaged := w.d
	_, sound := w.Receiving(deliverytest.RespondWith(500))
	w.Edit(sound, option.Description.To("ERP"))
	w.failForLong()
	w.Finish(w.watcher().Watch)
	file, err := sql.Open("sqlite", w.Database.Path()+"?_pragma=busy_timeout(10000)")
	w.Must(err)
	defer file.Close()
	_, err = file.Exec(`UPDATE destinations SET rotated_at = 'damaged' WHERE seq = ?`, damaged.Seq)
	w.Must(err)

	outbox := w.outbox()
	var errs []error
	for more := true; more; {
		more, err = outbox.SendDue(t.Context())
		errs = append(errs, err)
	}
	if errors.Join(errs...) == nil {
		t.Error("the damaged destination caused no error")
	}
	var mailed []string
	for _, letter := range w.mail.Take() {
		mailed = append(mailed, letter.To+" "+letter.Subject)
	}
	slices.Sort(mailed)
	deliverytest.Equal(t, "mailed", mailed, []string{"ana@loja.example " + failing, "bia@loja.example " + failing})
}
