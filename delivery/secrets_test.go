package delivery_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

func preparedSecret(r *deliverytest.Rig, d model.Destination) string {
	credentials := r.Credentials(r.Act(r.PrepareSecret, d))
	return credentials.NextSecret
}

func TestAPreparedSecretSignsOnlyOnceActivated(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		signedWith := func(attempt int, secret string) {
			t.Helper()
			request := receiver.Await(attempt)[attempt-1]
			header := request.Header.Get(signature.Header)
			deliverytest.Equal(t, header+" has a single v1",
				regexp.MustCompile(`^t=\d+,v1=[0-9a-f]{64}$`).MatchString(header), true)
			deliverytest.ErrorIs(t, "verifying", signature.Verify(secret, request.Body, header, r.Clock.Now()), nil)
		}
		old := r.Secret(d)
		next := preparedSecret(r, d)
		deliverytest.Equal(t, "prepared again", preparedSecret(r, d), next)
		deliverytest.Equal(t, "the secrets differ", next != old, true)
		r.Deliver()
		signedWith(1, old)
		r.Act(r.Service.ActivateSecret, d)
		r.Advance(time.Minute)
		signedWith(2, next)
	})
}

func TestAPreparedSecretIsGoneAfterAnyOtherStep(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200))
		for name, step := range map[string]delivery.DestinationAction{
			"discard":  r.Service.DiscardSecret,
			"rotate":   r.Service.RotateSecret,
			"activate": r.Service.ActivateSecret,
		} {
			old := r.Secret(d)
			next := preparedSecret(r, d)
			r.Act(step, d)
			deliverytest.Equal(t, name+": old and next in force",
				[]bool{r.Secret(d) == old, r.Secret(d) == next}, []bool{name == "discard", name == "activate"})
			_, err := r.Service.ActivateSecret(t.Context(), r.Owner, d.ID)
			deliverytest.ErrorIs(t, "activating after "+name, err, problem.NoNextSecret)
		}
	})
}

func TestTheActivityLogHasWhatChangedSomething(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		missed := r.Publish("order.created")
		_, d := r.Receiving(deliverytest.RespondWith(200))
		r.Advance(time.Minute)
		r.Edit(d, option.Description.To("ERP"))
		for _, twice := range []delivery.DestinationAction{
			r.Service.Pause, r.PrepareSecret, r.Service.DiscardSecret,
		} {
			r.Act(twice, r.Act(twice, d))
		}
		r.Resume(d, delivery.SkipBacklog)
		r.Act(r.Service.RotateSecret, d)
		_, err := r.Service.SendEvent(t.Context(), r.Owner, missed.ID, d.ID, false)
		r.Must(err)
		r.Resend(missed, d, 1)
		r.Resend(missed, d, 1)
		_, err = r.Service.CancelRecovery(t.Context(), r.Owner, d.ID, startRecovery(r, d, model.Selection{}).ID)
		r.Must(err)

		log, err := r.Store.DestinationAuditLog(t.Context(), d, model.Page{Limit: 50})
		r.Must(err)
		var actions []model.Action
		for _, line := range slices.Backward(log.Rows) {
			actions = append(actions, line.Action)
			deliverytest.Equal(t, "actor", line.Actor,
				model.Actor{Kind: r.Owner.Kind, Name: r.Owner.Name, WorkspaceSeq: r.Workspace.Seq})
			deliverytest.Equal(t, string(line.Action)+" is dated now",
				line.At == model.At(r.Clock.Now()), line.Action != model.ActionDestinationCreated)
		}
		deliverytest.Equal(t, "actions", actions, []model.Action{
			model.ActionDestinationCreated, model.ActionDestinationEdited, model.ActionPaused,
			model.ActionSecretPrepared, model.ActionSecretRevealed, model.ActionSecretDiscarded,
			model.ActionResumedSkipping,
			model.ActionRotated, model.ActionSentEvent, model.ActionResent, model.ActionRecovered,
			model.ActionRecoveryCancelled,
		})
	})
}
