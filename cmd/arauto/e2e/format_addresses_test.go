package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/upgrade"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

// eachFormat11 loads a dump for each engine, and runs statements on it.
func eachFormat11(t *testing.T, statements string, test func(*harness.Installation, fixtureKeys)) {
	t.Parallel()
	for engine, start := range map[string]string{"sqlite": "", "postgres": "SET search_path = public;"} {
		t.Run(engine, func(t *testing.T) { test(loadDump(t, "testdata/format11."+engine+".sql", start+statements)) })
	}
}

// sqlSettingAddress gives the dump's destination an address, wherever format 11 kept that.
func sqlSettingAddress(address string) string {
	_, name, _ := strings.Cut(address, "://")
	return fmt.Sprintf(`
		UPDATE destinations SET url = '%[1]s';
		UPDATE attempts SET url = '%[1]s';
		UPDATE audit_entries SET target_name = '%[2]s', changes = '[{"field":"url","new":"%[1]s"}]'
		WHERE target_kind = 'destination';
		UPDATE events SET body = '{"data":{"object":{"url":"%[1]s"},"previous_attributes":{"url":"%[1]s"}}}'
		WHERE workspace_seq = -1;`, address, name)
}

// No server runs here, so nothing can be sent to the service.
func TestAKnownServicesAddressIsSealedInEverythingThatFormat11Kept(t *testing.T) {
	const address = "https://hooks.slack.com/triggers/T1/2/SEGREDO"
	eachFormat11(t, sqlSettingAddress(address), func(in *harness.Installation, _ fixtureKeys) {
		t := in.T
		key, err := secret.ParseKey(fixtureSecretKey)
		harness.Must(t, err)
		s := in.OpenStore()
		defer s.Close()
		harness.Must(t, upgrade.Finish(t.Context(), s, secret.NewBox(key)))

		driver, place := "sqlite", filepath.Join(in.DataDir, "arauto.db")
		if in.StorageFlags[0] == "--database-url" {
			driver, place = "pgx", in.StorageFlags[1]
		}
		db := openDatabase(t, driver, place)
		kept := queryTexts(t, db, `
			SELECT url FROM destinations UNION ALL SELECT url FROM attempts
			UNION ALL SELECT target_name || changes FROM audit_entries`)
		feed, err := deliverytest.ReadFeed(t.Context(), s, model.PlatformSeq, model.FeedRequest{Limit: 100})
		harness.Must(t, err)
		if all := fmt.Sprintf("%s %s", kept, feed.Bodies); strings.Contains(all, "SEGREDO") || len(feed.Bodies) == 0 {
			t.Errorf("what is kept: %s", all)
		}
		credentials := credentialsOf(in, queryTexts(t, db, `SELECT id FROM destinations`)[0])
		deliverytest.Equal(t, "the address that is sent to", credentials.SealedURL, address)
	})
}

func TestAServerMasksOldRecordsAndHonoursOldCursors(t *testing.T) {
	const address = "https://127.0.0.1:1/bot123:SEGREDO/sendMessage"
	eachFormat11(t, sqlSettingAddress(address), func(in *harness.Installation, keys fixtureKeys) {
		t := in.T
		api := serveDump(in, keys)
		deliverytest.Equal(t, "the address", api.Get("/v1/destinations").List("data")[0].Text("url"), address)
		deliverytest.Equal(t, "the log has the token", strings.Contains(fmt.Sprint(api.Get("/v1/audit")), "SEGREDO"),
			false)

		cursor, _ := model.ParseFeedCursor(api.Get("/v1/feed?limit=1").NextCursor())
		want := api.Get("/v1/feed?cursor=" + cursor.String()).List("data")
		cursor.Mark = ""
		deliverytest.Equal(t, "what follows a cursor without a mark",
			api.Get("/v1/feed?cursor="+cursor.String()).List("data"), want)
		cursor.AfterSeq += 1000
		api.Call(http.StatusGone, http.MethodGet, "/v1/feed?cursor="+cursor.String(), "")
	})
}

func TestAnOldNameLosesThePasswordThatCutItsHostShort(t *testing.T) {
	const named = `UPDATE audit_entries SET target_name = 'conta.loja:2024/verde@hooks.example/a'
		WHERE target_kind = 'destination';`
	eachFormat11(t, named, func(in *harness.Installation, keys fixtureKeys) {
		audit := fmt.Sprint(serveDump(in, keys).Get("/v1/audit"))
		if strings.Contains(audit, "conta.loja:2024") || !strings.Contains(audit, "name:hooks.example") {
			in.T.Errorf("the audit log: %s", audit)
		}
	})
}
