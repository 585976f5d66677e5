package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

// eachFormat1 runs test on the dump of each database, after statements in which %[1]s stands before a table's name.
func eachFormat1(t *testing.T, statements string, test func(*testing.T, *harness.Installation, fixtureKeys)) {
	for engine, schema := range map[string]string{"sqlite": "main.", "postgres": "public."} {
		t.Run(engine, func(t *testing.T) {
			in, keys := loadDump(t, "testdata/format1."+engine+".sql", fmt.Sprintf(statements, schema))
			test(t, in, keys)
		})
	}
}

func statsInDump(t *testing.T, in *harness.Installation) model.DestinationStats {
	s := in.OpenStore()
	defer s.Close()
	destinations, err := s.AllDestinations(t.Context(), 1)
	harness.Must(t, err)
	standings, err := s.DestinationStats(t.Context(), destinations, 0, model.At(time.Now()))
	harness.Must(t, err)
	return standings[0]
}

func TestFiguresAreRightForWhatFormat1Stored(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `
		UPDATE %[1]sdeliveries SET status = 'failed' WHERE seq = 3;
		UPDATE %[1]sdeliveries SET status = 'skipped', skip_reason = 'backlog_skipped' WHERE seq = 4`,
		func(t *testing.T, in *harness.Installation, _ fixtureKeys) {
			stats := statsInDump(t, in)
			want := model.DeliveryCounts{Delivered: 1, OnTheWay: 1, NotDelivered: 2}
			deliverytest.Equal(t, "kept, by the hour, owed and untried",
				[]any{stats.Retained, model.SumOf(stats.Hours), stats.NeedResend, stats.Health.UntriedSince.IsSet()},
				[]any{want, want, 1, false})
		})
}

func TestAnAddressThatFormat1NeverTriedIsUntried(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `UPDATE %[1]sdestinations SET url = 'https://novo.example/'`,
		func(t *testing.T, in *harness.Installation, _ fixtureKeys) {
			deliverytest.Equal(t, "untried", statsInDump(t, in).Health.UntriedSince.IsSet(), true)
		})
}

func recoveryInDump(api harness.APIClient) (path string, recovery harness.Object) {
	path = "/v1/destinations/" + api.Get("/v1/destinations").List("data")[0].Text("id") + "/recoveries"
	recovery = api.Get(path).List("data")[0]
	return path + "/" + recovery.Text("id"), recovery
}

func TestARecoveryOfFormat1SaysWhatArrived(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `
		UPDATE %[1]sdeliveries SET recovery_seq = 1, attempts = 1 WHERE seq IN (1, 2);
		UPDATE %[1]srecoveries SET total = 2, queued = 2, sent = 2, phase = 'done', finished_at = created_at`,
		func(t *testing.T, in *harness.Installation, keys fixtureKeys) {
			_, recovery := recoveryInDump(serveDump(in, keys))
			deliverytest.Equal(t, "delivered and not delivered",
				[]string{recovery.Text("delivered"), recovery.Text("not_delivered")}, []string{"1", "1"})
		})
}

func TestARecoveryThatRanAtTheUpgradeCancelsAsBefore(t *testing.T) {
	t.Parallel()
	eachFormat1(t, `SELECT 1 FROM %[1]srecoveries`, func(t *testing.T, in *harness.Installation, keys fixtureKeys) {
		api := serveDump(in, keys)
		path, _ := recoveryInDump(api)
		deliverytest.Equal(t, "sent", api.Call(http.StatusOK, http.MethodPost, path+"/cancel", "").Text("sent"), "0")
		deliverytest.Equal(t, "the reason",
			api.AwaitDelivery("evt_a2", "skipped").Text("skip_reason"), "recovery_cancelled")
	})
}
