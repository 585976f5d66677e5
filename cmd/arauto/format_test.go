package main

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func openDatabase(t *testing.T, driver, place string) *sql.DB {
	db, err := sql.Open(driver, place)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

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
	expectTheStory(t, in, keys)
}

// loadDump makes an installation of a dump and of further statements in its format.
func loadDump(t *testing.T, path, statements string) (*installation, fixtureKeys) {
	in := install(t)
	driver := "sqlite"
	place := filepath.Join(in.data, "arauto.db")
	must(t, os.Mkdir(in.data, 0o700))
	if strings.HasSuffix(path, ".postgres.sql") {
		database, _ := storetest.OwnPostgres(t)
		driver = "pgx"
		place = database.URL()
		in.storage = []string{"--database-url", place}
	}
	dump, err := os.ReadFile(path)
	must(t, err)
	db := openDatabase(t, driver, place)
	_, err = db.ExecContext(t.Context(), string(dump)+statements)
	must(t, err)
	must(t, db.Close())
	keys := keysInDump.FindStringSubmatch(string(dump))
	return in, fixtureKeys{api: keys[1], signingSecret: keys[2]}
}

// serveDump keeps everything, so that however old a dump gets, nothing in it expires under the test.
func serveDump(in *installation, keys fixtureKeys) caller {
	return caller{in.serve("--secret-key", fixtureSecretKey, "--retention", "1000000h"), keys.api}
}

func TestAnUpgradedSQLiteFileGivesNoSeqOutTwice(t *testing.T) {
	in, _ := loadDump(t, "testdata/format1.sqlite.sql", "")
	path := filepath.Join(in.data, "arauto.db")
	upgraded, err := store.OpenSQLite(t.Context(), path)
	must(t, err)
	must(t, upgraded.Close())
	var last, next int64
	var integrity string
	db := openDatabase(t, "sqlite", path)
	must(t, db.QueryRow(`DELETE FROM deliveries WHERE seq = (SELECT max(seq) FROM deliveries) RETURNING seq`).Scan(&last))
	must(t, db.QueryRow(`
		INSERT INTO deliveries (workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at)
		VALUES (1, 1, 999, '', 0, 'failed', 0, 0) RETURNING seq`).Scan(&next))
	must(t, db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity))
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
					api.awaitDelivery("evt_a1", "succeeded")["challenged"], want)
			})
		}
	}
}

// expectTheStory reads the history, and lets the paused destination's backlog go to a receiver of its own.
func expectTheStory(t *testing.T, in *installation, keys fixtureKeys) {
	api := serveDump(in, keys)
	if !api.canSignIn(ownerEmail, ownerPassword) {
		t.Error("the password no longer works")
	}
	repeat := http.Header{"Authorization": {"Bearer " + api.key}, "Idempotency-Key": {"first"}}
	status, body := exchange(t, http.MethodPost, api.url+"/v1/events",
		`{"type":"order.created",`+fixtureData+`}}}`, repeat)
	if status != http.StatusOK || !strings.Contains(body, fixtureData) {
		t.Errorf("repeating a key answered %d: %s", status, body)
	}
	repeat.Set("Idempotency-Key", "put")
	api.call(http.StatusOK, http.MethodPatch, "/v1/objects/product/pro_1", `{"price":19.9}`)
	status, body = exchange(t, http.MethodPut, api.url+"/v1/objects/product/pro_1", `{"price":19.90}`, repeat)
	if status != http.StatusOK || !strings.Contains(body, "19.90") {
		t.Errorf("repeating a write answered %d: %s", status, body)
	}
	deliverytest.Equal(t, "attempts of the delivered event",
		len(api.awaitDelivery("evt_a1", "succeeded").list("attempts")), 1)
	deliverytest.Equal(t, "held deliveries", len(api.get("/v1/deliveries?status=held").list("data")), 3)

	var fed []string
	for _, e := range api.get("/v1/feed?limit=3").list("data") {
		fed = append(fed, e.text("id"))
	}
	deliverytest.Equal(t, "the start of the feed", fed, []string{"evt_a1", "evt_a2", "evt_a3"})

	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusOK))
	d := api.get("/v1/destinations").list("data")[0]
	deliverytest.Equal(t, "the destination",
		fmt.Sprint(d["description"], d["event_types"], d["rate_limit"]), "ERP da loja[order.* product.created] 50")
	deliverytest.Equal(t, "its saved headers",
		in.credentialsOf(d.text("id")).Headers, endpoint.Headers{"X-Api-Key": "chave-do-erp"})
	api.call(http.StatusOK, http.MethodPatch, "/v1/destinations/"+d.text("id"),
		fmt.Sprintf(`{"url":%q,"headers":{"X-Api-Key":"chave-do-erp"}}`, receiver.URL))
	api.call(http.StatusOK, http.MethodPost, "/v1/destinations/"+d.text("id")+"/resume", "")
	for _, request := range receiver.Await(3) {
		must(t, signature.Verify(keys.signingSecret, request.Body, request.Header.Get(signature.Header), time.Now()))
		deliverytest.Equal(t, "extra headers", []string{
			request.Header.Get("X-Api-Key"), request.Header.Get("Webhook-Id"),
		}, []string{"chave-do-erp", request.EventID()})
	}
	deliverytest.Equal(t, "attempts of the recovered event",
		len(api.awaitDelivery("evt_a2", "succeeded").list("attempts")), 3)
	api.awaitDelivery(api.publish(orderEvent), "succeeded")
}

// credentialsOf decrypts those of a destination in a dump's shop, which no route reads back.
func (in *installation) credentialsOf(id string) endpoint.Credentials {
	s := in.openStore()
	defer s.Close()
	d, err := s.Destination(in.t.Context(), 1, id)
	must(in.t, err)
	key, err := secret.ParseKey(fixtureSecretKey)
	must(in.t, err)
	credentials, err := endpoint.OpenCredentials(secret.NewBox(key), d)
	must(in.t, err)
	return credentials
}
