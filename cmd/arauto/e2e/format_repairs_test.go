package e2e

import (
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestTheHourlyAttemptsOfFormat1AreInTheTallies(t *testing.T) {
	t.Parallel()
	// The old table had no foreign key, so it can have a row of a destination that is gone.
	eachFormat1(t, `INSERT INTO %[1]srollups VALUES (999, 3600000, 1, 1, 1, 1);
		UPDATE %[1]srollups SET succeeded = 5, failed = 2, answered = 6, answer_ms = 240 WHERE destination_seq = 1`,
		func(t *testing.T, in *harness.Installation, _ fixtureKeys) {
			s := in.OpenStore()
			defer s.Close()
			stats, err := s.ResponseStats(t.Context(), model.Destination{Seq: 1}, 0)
			harness.Must(t, err)
			deliverytest.Equal(t, "attempts", stats, model.ResponseStats{Succeeded: 5, Failed: 2, Responses: 6, ResponseMS: 240})
		})
}

func TestARecoveryWhoseBacklogFormat1SkippedIsCancelled(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `UPDATE %[1]sdestinations SET epoch = 1, cutoff_at = created_at`,
		func(t *testing.T, in *harness.Installation, keys fixtureKeys) {
			_, recovery := recoveryInDump(serveDump(in, keys))
			deliverytest.Equal(t, "its status", recovery.Text("status"), "cancelled")
		})
}

func TestARunningRecoveryTakesWhatACancelOfFormat1Skipped(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `
		UPDATE %[1]srecoveries SET phase = 'resending', total = 2;
		UPDATE %[1]sdeliveries SET
			status = 'skipped', skip_reason = 'recovery_cancelled',
			finished_at = (SELECT created_at + 1000 FROM %[1]srecoveries)
		WHERE event_seq = (SELECT seq FROM %[1]sevents WHERE id = 'evt_a3')`,
		func(t *testing.T, in *harness.Installation, keys fixtureKeys) {
			deliverytest.Equal(t, "its cycle", serveDump(in, keys).AwaitDelivery("evt_a3", "held").Text("cycle"), "2")
		})
}

func TestAnOutageThatFormat11LeftIsProbed(t *testing.T) {
	eachFormat11(t, `
		UPDATE destinations SET paused_at = 0, catch_up = TRUE WHERE seq = 1;
		DELETE FROM recoveries;
		DELETE FROM deliveries WHERE seq IN (3, 4);
		UPDATE deliveries SET status = 'failed', cycle = 1, attempts = 2, finished_at = due_at WHERE seq = 2;
		UPDATE destination_health SET failing_since = 1, failures = 2, untried_since = 0 WHERE destination_seq = 1`,
		func(in *harness.Installation, keys fixtureKeys) {
			// The guard refuses the dump's address, so the probe fails without a connection.
			api := in.StartServe("--secret-key", fixtureSecretKey, "--retention", "1000000h").AwaitListening().
				APIClient(keys.api)
			harness.Eventually(in.T, "a probe", func() bool {
				attempts := api.AwaitDelivery("evt_a2", "failed").List("attempts")
				return attempts[len(attempts)-1]["probe"] == true
			})
		})
}

func TestAnEventThatFormat11ResentAfterItArrivedCountsAsArrived(t *testing.T) {
	eachFormat11(t, `
		UPDATE deliveries SET status = 'failed', cycle = 2, last_status_code = 500 WHERE seq = 1;
		DELETE FROM tallies WHERE kind = 'owed' AND destination_seq = 1;
		UPDATE tallies SET kind = 'owed' WHERE kind = 'delivered' AND destination_seq = 1`,
		func(in *harness.Installation, keys fixtureKeys) {
			api := serveDump(in, keys)
			deliverytest.Equal[any](in.T, "arrived", api.AwaitDelivery("evt_a1", "failed")["arrived"], true)
			api.Stop()
			s := in.OpenStore()
			defer s.Close()
			counts, err := s.CountDeliveries(in.T.Context(), 1, model.DeliveryFilter{}, 0)
			harness.Must(in.T, err)
			deliverytest.Equal(in.T, "figures", counts, model.DeliveryCounts{Delivered: 1, OnTheWay: 3})
		})
}

func TestARecoveryOfMissedEventsThatFormat11BeganGoesOn(t *testing.T) {
	for _, phase := range []string{"'missing'", "'resending', cursor_at = created_at, cursor_seq = 99"} {
		t.Run(phase, func(t *testing.T) {
			eachFormat11(t, `
				DELETE FROM recoveries WHERE seq = 2;
				UPDATE destinations SET event_types = '*', filters = '' WHERE seq = 1;
				UPDATE recoveries SET created_at = created_at + 1000, missed = TRUE, phase = `+phase,
				func(in *harness.Installation, keys fixtureKeys) {
					api := serveDump(in, keys)
					missed := api.AwaitDelivery(api.Get("/v1/events?type=price.created").List("data")[0].Text("id"), "held")
					deliverytest.Equal(in.T, "its cycle", missed.Text("cycle"), "1")
				})
		})
	}
}
