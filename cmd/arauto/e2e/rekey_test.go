package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/views"
)

func TestRekeyKeepsSignInsSecretsAndTheKeyFileRight(t *testing.T) {
	in, keys := loadDump(t, "testdata/format1.sqlite.sql", "")
	keyFile := filepath.Join(in.DataDir, "secret.key")
	harness.Must(t, os.WriteFile(keyFile, []byte(fixtureSecretKey+"\r\n"), 0o600))
	server := in.Serve("--retention", "1000000h")
	owner := server.SignInByForm(harness.OwnerEmail)
	server.Stop()
	backup := filepath.Join(t.TempDir(), "before.db")
	in.Run("", "backup", backup).ExpectSuccess()

	newKey := secret.NewKey().Encode()
	in.Run("", "rekey", "--secret-key", newKey, "--previous-secret-key", secret.NewKey().Encode()).ExpectFailure("wrong secret key")
	in.Run("", "rekey", "--secret-key", newKey).ExpectSuccess()
	in.Run("", "rekey", "--secret-key", newKey).ExpectSuccess()
	kept, err := filepath.Glob(keyFile + "*")
	harness.Must(t, err)
	var contents []string
	for _, path := range kept {
		content, err := os.ReadFile(path)
		harness.Must(t, err)
		contents = append(contents, strings.TrimSpace(string(content)))
	}
	deliverytest.Equal(t, "the key files", contents, []string{newKey, fixtureSecretKey})
	in.StartServe("--secret-key", fixtureSecretKey).ExpectFailure("wrong secret key")

	api := in.Serve("--retention", "1000000h").APIClient(keys.api)
	owner.Server = api.Server
	page := owner.Get(views.DestinationPath(api.Get("/v1/destinations").List("data")[0].Text("id")) + "/secret")
	deliverytest.Equal(t, "the old sign-in sees the old secret", strings.Contains(page.HTML, keys.signingSecret), true)

	restore := []string{"restore", backup, "--data", t.TempDir(), "--secret-key", newKey}
	in.Start("", restore...).ExpectFailure("wrong secret key")
	in.Start("", append(restore, "--previous-secret-key", fixtureSecretKey)...).ExpectSuccess()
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
				erased := api.Call(http.StatusOK, http.MethodPost, "/v1/objects/"+object+"/erase", "")
				deliverytest.Equal(t, "erased events", erased.Text("erased_events"), "1")
			}
			for _, key := range []string{"first", "put", "unchanged"} {
				header := http.Header{"Authorization": {"Bearer " + api.Key}, "Idempotency-Key": {key}}
				status, _ := harness.RoundTrip(t, http.MethodPut, api.URL+"/v1/objects/product/pro_1", `{}`, header)
				deliverytest.Equal(t, "a repeat of "+key, status, http.StatusGone)
			}
			harness.Eventually(t, "the text to leave the files", func() bool {
				file, _ := os.ReadFile(filepath.Join(in.DataDir, "arauto.db")) // PostgreSQL has neither.
				log, _ := os.ReadFile(filepath.Join(in.DataDir, "arauto.db-wal"))
				stored := string(file) + string(log)
				return !strings.Contains(stored, "sigiloso") && !strings.Contains(stored, "9007199254740993")
			})
		})
	}
}
