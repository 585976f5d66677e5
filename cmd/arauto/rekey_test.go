package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/views"
)

func TestRekeyKeepsSignInsSecretsAndTheKeyFileRight(t *testing.T) {
	in, keys := loadDump(t, "testdata/format1.sqlite.sql", "")
	keyFile := filepath.Join(in.data, "secret.key")
	must(t, os.WriteFile(keyFile, []byte(fixtureSecretKey+"\r\n"), 0o600))
	server := in.serve("--retention", "1000000h")
	owner := server.signInByForm(ownerEmail)
	server.stop()
	backup := filepath.Join(t.TempDir(), "before.db")
	in.run("", "backup", backup).succeeds()

	newKey := secret.NewKey().Encode()
	in.run("", "rekey", "--secret-key", newKey, "--previous-secret-key", secret.NewKey().Encode()).failsWith("wrong secret key")
	in.run("", "rekey", "--secret-key", newKey).succeeds()
	in.run("", "rekey", "--secret-key", newKey).succeeds()
	kept, err := filepath.Glob(keyFile + "*")
	must(t, err)
	var contents []string
	for _, path := range kept {
		content, err := os.ReadFile(path)
		must(t, err)
		contents = append(contents, strings.TrimSpace(string(content)))
	}
	deliverytest.Equal(t, "the key files", contents, []string{newKey, fixtureSecretKey})
	in.startServe("--secret-key", fixtureSecretKey).failsWith("wrong secret key")

	api := caller{in.serve("--retention", "1000000h"), keys.api}
	owner.running = api.running
	page := owner.open(views.DestinationPath(api.get("/v1/destinations").list("data")[0].text("id")) + "/secret")
	deliverytest.Equal(t, "the old sign-in sees the old secret", strings.Contains(page.html, keys.signingSecret), true)

	restore := []string{"restore", backup, "--data", t.TempDir(), "--secret-key", newKey}
	in.start("", restore...).failsWith("wrong secret key")
	in.start("", append(restore, "--previous-secret-key", fixtureSecretKey)...).succeeds()
}

func TestWhatFormat1StoredCanBeErased(t *testing.T) {
	t.Parallel()
	// A write that changed nothing has no event to say which object it was about.
	const unchanged = `{"buyer":"sigiloso\u0000","id":"pro_1","object":"product"}`
	for engine, statements := range map[string]string{
		"sqlite": `
			INSERT INTO idempotency_keys VALUES (3, 1, 'unchanged', '', X'00', CAST('` + unchanged + `' AS BLOB), 1);
			INSERT INTO objects VALUES (9, 1, 'order', 'old', 1, 1, 0, replace(hex(zeroblob(9000)), '00', 'sigiloso'));
			DELETE FROM objects WHERE seq = 9`,
		"postgres": `
			INSERT INTO public.idempotency_keys VALUES (3, 1, 'unchanged', '', '', convert_to('` + unchanged + `', 'UTF8'), 1)`,
	} {
		t.Run(engine, func(t *testing.T) {
			in, keys := loadDump(t, "testdata/format1."+engine+".sql", statements)
			api := serveDump(in, keys)
			for _, object := range []string{"product/pro_1", "order/ord_a1"} {
				erased := api.call(http.StatusOK, http.MethodPost, "/v1/objects/"+object+"/erase", "")
				deliverytest.Equal(t, "erased events", erased.text("erased_events"), "1")
			}
			for _, key := range []string{"first", "put", "unchanged"} {
				header := http.Header{"Authorization": {"Bearer " + api.key}, "Idempotency-Key": {key}}
				status, _ := exchange(t, http.MethodPut, api.url+"/v1/objects/product/pro_1", `{}`, header)
				deliverytest.Equal(t, "a repeat of "+key, status, http.StatusGone)
			}
			eventually(t, "the text to leave the files", func() bool {
				file, _ := os.ReadFile(filepath.Join(in.data, "arauto.db")) // PostgreSQL has neither.
				log, _ := os.ReadFile(filepath.Join(in.data, "arauto.db-wal"))
				stored := string(file) + string(log)
				return !strings.Contains(stored, "sigiloso") && !strings.Contains(stored, "9007199254740993")
			})
		})
	}
}
