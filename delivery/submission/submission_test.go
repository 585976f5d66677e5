package submission_test

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

func TestARepeatLearnsHowTheFirstRequestEnded(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		ctx := t.Context()
		ledger := r.Service.Submissions
		expiresAt := model.At(r.Clock.Now().Add(time.Hour))
		for name, c := range map[string]struct {
			end  func(submission.ID) error
			want *submission.Outcome
		}{
			"it acted": {
				func(id submission.ID) error { return ledger.Finish(ctx, id, []byte("answer"), expiresAt) },
				&submission.Outcome{Confirmed: true, Response: []byte("answer")},
			},
			"it was refused": {func(id submission.ID) error { return ledger.Release(ctx, id) }, nil},
			"it met a fault": {
				func(id submission.ID) error { return ledger.Fail(ctx, id, expiresAt) }, &submission.Outcome{},
			},
			"its node died": {
				func(submission.ID) error { r.Clock.Advance(time.Minute); return nil }, &submission.Outcome{},
			},
		} {
			id := submission.NewID(name)
			first, err := ledger.Begin(ctx, id, expiresAt)
			r.Must(err)
			deliverytest.Equal(t, "what the first request finds", first, nil)
			ended := make(chan error)
			go func() { ended <- c.end(id) }()
			second, err := ledger.Begin(ctx, id, expiresAt)
			r.Must(err)
			r.Must(<-ended)
			deliverytest.Equal(t, "what a repeat finds after "+name, second, c.want)
		}
	})
}

func TestTextsThatRunTogetherAlikeHaveDifferentIDs(t *testing.T) {
	deliverytest.Equal(t, "the same", submission.NewID("1", "23") == submission.NewID("12", "3"), false)
}
