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
