package mail_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestAMessageOrASourceThatFailsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	server := smtptest.New(t, "")
	mailer, err := mail.NewMailer(server.URL, "arauto@loja.example")
	r.Must(err)
	var sent []string
	message := func(name string, composeErr error) mail.Message {
		return mail.Message{
			Name: name,
			Compose: func(context.Context) (model.Email, error) {
				return model.Email{To: "ana@loja.example", Subject: name}, composeErr
			},
			Finish: func(_ context.Context, result mail.Result) error {
				deliverytest.Equal(t, "the result", result, mail.Result{IsSent: true})
				sent = append(sent, name)
				return nil
			},
		}
	}
	unreadable := func(context.Context) ([]mail.Message, bool, error) { return nil, false, errors.New("unreadable") }
	partlyDamaged := func(context.Context) ([]mail.Message, bool, error) {
		return []mail.Message{message("first", errors.New("damaged")), message("second", nil)}, false, nil
	}

	_, err = r.Outbox(mailer, unreadable, partlyDamaged).SendDue(t.Context())
	deliverytest.Equal(t, "errors", strings.Split(err.Error(), "\n"), []string{"unreadable", "first: damaged"})
	deliverytest.Equal(t, "sent", sent, []string{"second"})
	deliverytest.Equal(t, "letters", len(server.Take()), 1)
}
