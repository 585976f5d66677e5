package e2e

import (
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
	in.Run("", "rekey", "--secret-key", newKey, "--previous-secret-key",
		secret.NewKey().Encode()).ExpectFailure("wrong secret key")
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
