package main

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// What the installation in testdata was made with.
const (
	fixtureSecretKey     = "Zml4dHVyZS1vbmx5LWtleS0wMTIzNDU2Nzg5YWJjZGU="
	fixtureAPIKey        = "sk_live_4231495d89e7ad85a55a880c7b5b394db10caf1cbe1303e6fe8f188b75ef578d"
	fixtureSigningSecret = "whsec_/I706t57Ti5uK7s86F1MhTq46hQR8VvwrPxcn0CFvPs="
)

func loadDump(t *testing.T, driver, place, name string) {
	dump, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	db, err := sql.Open(driver, place)
	must(t, err)
	_, err = db.ExecContext(t.Context(), string(dump))
	must(t, err)
	must(t, db.Close())
}

func TestFormat1OpensOnSQLite(t *testing.T) {
	in := install(t)
	must(t, os.Mkdir(in.data, 0o700))
	loadDump(t, "sqlite", filepath.Join(in.data, "arauto.db"), "format1.sqlite.sql")
	expectFormat1(t, in)
}

func TestFormat1OpensOnPostgres(t *testing.T) {
	in := install(t)
	database, _ := storetest.OwnPostgres(t)
	loadDump(t, "pgx", database.URL(), "format1.postgres.sql")
	in.storage = []string{"--database-url", database.URL()}
	expectFormat1(t, in)
}

// expectFormat1 reads the history, and lets the paused destination's backlog go
// to a receiver of its own.
func expectFormat1(t *testing.T, in *installation) {
	// However old the dump gets, nothing in it may expire under the test.
	api := caller{in.serve("--secret-key", fixtureSecretKey, "--retention", "1000000h"), fixtureAPIKey}
	if !api.canSignIn(ownerEmail, ownerPassword) {
		t.Error("the password no longer works")
	}
	const data = `"data":{"object":{"id":"ord_a1","name":"Ação <b>&</b> 🎓","n":9007199254740993,"p":19.90`
	repeat := http.Header{"Authorization": {"Bearer " + api.key}, "Idempotency-Key": {"first"}}
	if status, body := exchange(t, http.MethodPost, api.url+"/v1/events", `{"type":"order.created",`+data+`}}}`, repeat); status != http.StatusOK || !strings.Contains(body, data) {
		t.Errorf("repeating a key answered %d: %s", status, body)
	}
	repeat.Set("Idempotency-Key", "put")
	api.call(http.StatusOK, http.MethodPatch, "/v1/objects/product/pro_1", `{"price":19.9}`)
	if status, body := exchange(t, http.MethodPut, api.url+"/v1/objects/product/pro_1", `{"price":19.90}`, repeat); status != http.StatusOK || !strings.Contains(body, "19.90") {
		t.Errorf("repeating a write answered %d: %s", status, body)
	}
	deliverytest.Equal(t, "attempts of the delivered event", len(api.awaitDelivery("evt_a1", "succeeded").list("attempts")), 1)
	deliverytest.Equal(t, "held deliveries", len(api.get("/v1/deliveries?status=held").list("data")), 3)

	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusOK))
	d := api.get("/v1/destinations").list("data")[0]
	deliverytest.Equal(t, "the destination", fmt.Sprint(d["description"], d["event_types"], d["rate_limit"]), "ERP da loja[order.* product.created] 50")
	api.call(http.StatusOK, http.MethodPatch, "/v1/destinations/"+d.text("id"), fmt.Sprintf(`{"url":%q}`, receiver.URL))
	api.call(http.StatusOK, http.MethodPost, "/v1/destinations/"+d.text("id")+"/resume", "")
	for _, request := range receiver.Await(3) {
		must(t, signature.Verify(fixtureSigningSecret, request.Body, request.Header.Get(signature.Header), time.Now()))
		deliverytest.Equal(t, "extra headers", []string{request.Header.Get("X-Api-Key"), request.Header.Get("Webhook-Id")}, []string{"chave-do-erp", request.EventID()})
	}
	deliverytest.Equal(t, "attempts of the recovered event", len(api.awaitDelivery("evt_a2", "succeeded").list("attempts")), 3)
	api.awaitDelivery(api.publish(orderEvent), "succeeded")
}
