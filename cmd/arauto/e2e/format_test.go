package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestEveryReleasedFormatOpens(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/format*.sql")
	if err != nil || len(dumps) < 2 {
		t.Fatalf("the dumps are %v (%v)", dumps, err)
	}
	for _, path := range dumps {
		t.Run(filepath.Base(path), func(t *testing.T) { expectDumpToOpen(t, path) })
	}
}

var keysInDump = regexp.MustCompile(`-- API key: (\S+)\n-- Signing secret: (\S+)\n`)

// expectDumpToOpen loads a dump that TestMakeFixtures wrote, and serves it with this checkout's binary.
func expectDumpToOpen(t *testing.T, path string) {
	in, keys := loadDump(t, path, "")
	expectFixtureData(t, in, keys)
}

// loadDump makes an installation of a dump and of further statements in its format.
func loadDump(t *testing.T, path, statements string) (*harness.Installation, fixtureKeys) {
	in := harness.Install(t)
	driver := "sqlite"
	place := filepath.Join(in.DataDir, "arauto.db")
	harness.Must(t, os.Mkdir(in.DataDir, 0o700))
	if strings.HasSuffix(path, ".postgres.sql") {
		driver = "pgx"
		place = storetest.Postgres(t).URL()
		in.StorageFlags = []string{"--database-url", place}
	}
	dump, err := os.ReadFile(path)
	harness.Must(t, err)
	db := openDatabase(t, driver, place)
	_, err = db.ExecContext(t.Context(), string(dump)+statements)
	harness.Must(t, err)
	harness.Must(t, db.Close())
	keys := keysInDump.FindStringSubmatch(string(dump))
	return in, fixtureKeys{api: keys[1], signingSecret: keys[2]}
}

// serveDump keeps everything, so that however old a dump gets, nothing in it expires under the test.
func serveDump(in *harness.Installation, keys fixtureKeys) harness.APIClient {
	return in.Serve("--secret-key", fixtureSecretKey, "--retention", "1000000h").APIClient(keys.api)
}

func TestAnUpgradedSQLiteFileGivesNoSeqOutTwice(t *testing.T) {
	in, _ := loadDump(t, "testdata/format1.sqlite.sql", "")
	path := filepath.Join(in.DataDir, "arauto.db")
	upgraded, err := store.OpenSQLite(t.Context(), path)
	harness.Must(t, err)
	harness.Must(t, upgraded.Close())
	var last, next int64
	var integrity string
	db := openDatabase(t, "sqlite", path)
	harness.Must(t,
		db.QueryRow(`DELETE FROM deliveries WHERE seq = (SELECT max(seq) FROM deliveries) RETURNING seq`).Scan(&last))
	harness.Must(t, db.QueryRow(`
		INSERT INTO deliveries (workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at)
		VALUES (1, 1, 999, '', 0, 'failed', 0, 0) RETURNING seq`).Scan(&next))
	harness.Must(t, db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity))
	if next <= last || integrity != "ok" {
		t.Errorf("seq %d came after the deleted %d, and the integrity check says %s", next, last, integrity)
	}
}

func TestAChallengeThatFormat1StoredIsKnownAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	for engine, table := range map[string]string{"sqlite": "attempts", "postgres": "public.attempts"} {
		for answer, want := range map[string]bool{
			"response_headers = 'Server: nginx\nSg-Captcha: challenge\n'":                              true,
			"response_body = '\n<title>Request Rejected</title>The requested URL was rejected.'":       true,
			`response_body = '{"n":"<title>Request Rejected</title>The requested URL was rejected."}'`: false,
		} {
			t.Run(engine, func(t *testing.T) {
				api := serveDump(loadDump(t, "testdata/format1."+engine+".sql", "UPDATE "+table+" SET "+answer))
				deliverytest.Equal[any](t, "challenged after "+answer,
					api.AwaitDelivery("evt_a1", "succeeded")["challenged"], want)
			})
		}
	}
}

// expectFixtureData reads the history, and lets the paused destination's backlog go to a receiver of its own.
func expectFixtureData(t *testing.T, in *harness.Installation, keys fixtureKeys) {
	api := serveDump(in, keys)
	if !api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) {
		t.Error("the password no longer works")
	}
	repeat := http.Header{"Authorization": {"Bearer " + api.Key}, "Idempotency-Key": {"first"}}
	status, body := harness.RoundTrip(t, http.MethodPost, api.URL+"/v1/events",
		`{"type":"order.created",`+fixtureData+`}}}`, repeat)
	if status != http.StatusOK || !strings.Contains(body, fixtureData) {
		t.Errorf("repeating a key answered %d: %s", status, body)
	}
	repeat.Set("Idempotency-Key", "put")
	api.Call(http.StatusOK, http.MethodPatch, "/v1/objects/product/pro_1", `{"price":19.9}`)
	status, body = harness.RoundTrip(t, http.MethodPut, api.URL+"/v1/objects/product/pro_1", `{"price":19.90}`, repeat)
	if status != http.StatusOK || !strings.Contains(body, "19.90") {
		t.Errorf("repeating a write answered %d: %s", status, body)
	}
	deliverytest.Equal(t, "attempts of the delivered event",
		len(api.AwaitDelivery("evt_a1", "succeeded").List("attempts")), 1)
	deliverytest.Equal(t, "held deliveries", len(api.Get("/v1/deliveries?status=held").List("data")), 3)

	var fed []string
	for _, e := range api.Get("/v1/feed?limit=3").List("data") {
		fed = append(fed, e.Text("id"))
	}
	deliverytest.Equal(t, "the start of the feed", fed, []string{"evt_a1", "evt_a2", "evt_a3"})

	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	d := api.Get("/v1/destinations").List("data")[0]
	deliverytest.Equal(t, "the destination",
		fmt.Sprint(d["description"], d["event_types"], d["rate_limit"]), "ERP da loja[order.* product.created] 50")
	deliverytest.Equal(t, "its saved headers",
		credentialsOf(in, d.Text("id")).Headers, endpoint.Headers{"X-Api-Key": "chave-do-erp"})
	api.Call(http.StatusOK, http.MethodPatch, "/v1/destinations/"+d.Text("id"),
		fmt.Sprintf(`{"url":%q,"headers":{"X-Api-Key":"chave-do-erp"}}`, receiver.URL))
	api.Call(http.StatusOK, http.MethodPost, "/v1/destinations/"+d.Text("id")+"/resume", "")
	for _, request := range receiver.Await(3) {
		harness.Must(t,
			signature.Verify(keys.signingSecret, request.Body, request.Header.Get(signature.Header), time.Now()))
		deliverytest.Equal(t, "extra headers", []string{
			request.Header.Get("X-Api-Key"), request.Header.Get("Webhook-Id"),
		}, []string{"chave-do-erp", request.EventID()})
	}
	deliverytest.Equal(t, "attempts of the recovered event",
		len(api.AwaitDelivery("evt_a2", "succeeded").List("attempts")), 3)
	api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded")
}

// credentialsOf decrypts those of a destination in a dump's shop, which no route reads back.
func credentialsOf(in *harness.Installation, id string) endpoint.Credentials {
	s := in.OpenStore()
	defer s.Close()
	d, err := s.Destination(in.T.Context(), 1, id)
	harness.Must(in.T, err)
	key, err := secret.ParseKey(fixtureSecretKey)
	harness.Must(in.T, err)
	credentials, err := endpoint.OpenCredentials(secret.NewBox(key), d)
	harness.Must(in.T, err)
	return credentials
}
