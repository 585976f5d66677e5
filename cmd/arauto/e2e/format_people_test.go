package e2e

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/securecookie"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/views"
)

// withFormat1Cookie returns a browser that holds a sign-in's token as the first release wrote it.
func withFormat1Cookie(s harness.Server, token string) harness.FormClient {
	key, err := secret.ParseKey(fixtureSecretKey)
	harness.Must(s.T, err)
	value, err := securecookie.New(key.Derive("cookie signature"), key.Derive("cookie encryption")).
		Encode("arauto", map[any]any{"token": token})
	harness.Must(s.T, err)
	jar, err := cookiejar.New(nil)
	harness.Must(s.T, err)
	address, err := url.Parse(s.URL)
	harness.Must(s.T, err)
	jar.SetCookies(address, []*http.Cookie{{Name: "arauto", Value: value}})
	client := s.FormClient()
	client.HTTP.Jar = jar
	return client
}

func TestFormat1OwnersBecomeMembersWithTheirSignInsAndActivity(t *testing.T) {
	t.Parallel()
	for engine, dialect := range map[string]struct{ schema, bytes string }{
		"sqlite":   {"", "x'%x'"},
		"postgres": {"public.", `'\x%x'`},
	} {
		t.Run(engine, func(t *testing.T) {
			hash := func(token string) string { return fmt.Sprintf(dialect.bytes, ident.Hash(token)) }
			// The dump's own activity is moved to today, or it would one day be older than the log reaches.
			statements := fmt.Sprintf(`
				INSERT INTO %[1]sowners VALUES (7, 1, 'socia@loja.example', 'no hash', 'en', 1);
				INSERT INTO %[1]ssign_ins VALUES (%[2]s, 1, 1, %[5]d + 86400000),
					(%[3]s, 1, 7, %[5]d + 86400000), (%[4]s, 1, 0, %[5]d + 3600000);
				UPDATE %[1]sdestinations SET description = '', url = 'https://token:@erp.example/@a?key=1';
				UPDATE %[1]sactivities SET created_at = %[5]d - 1000;
				INSERT INTO %[1]sactivities VALUES
					(90, 1, 'owner', 'socia@loja.example', 'edited', 'headers url', %[5]d),
					(91, 1, 'portal', '', 'rotated', '', %[5]d);`,
				dialect.schema, hash("owner"), hash("partner"), hash("portal"), time.Now().UnixMilli())
			in, keys := loadDump(t, "testdata/format1."+engine+".sql", statements)
			api := serveDump(in, keys)
			destination := api.Get("/v1/destinations").List("data")[0].Text("id")
			expectPage := func(token, path string, status int, texts ...string) {
				t.Helper()
				got := withFormat1Cookie(api.Server, token).Get(path)
				for _, text := range texts {
					if !strings.Contains(got.HTML, text) {
						t.Errorf("%s does not say %q to the %s", path, text, token)
					}
				}
				deliverytest.Equal(t, path+" for the "+token, got.Status, status)
			}
			expectPage("owner", views.TeamPath, http.StatusOK, "socia@loja.example", "Proprietário")
			expectPage("partner", views.AccountPath, http.StatusOK, "Where you are signed in", "29 days ago")
			expectPage("partner", views.AlertsPath, http.StatusOK, "checked")
			expectPage("owner", views.KeysPath, http.StatusOK, "Usada")
			expectPage("portal", views.DestinationPath(destination)+"/activity", http.StatusOK, "cabeçalhos",
				"1 entrega")
			expectPage("portal", views.TeamPath, http.StatusForbidden)

			var log []string
			for _, e := range api.Get("/v1/audit").List("data") {
				actor, _ := e["actor"].(map[string]any)
				target, _ := e["target"].(map[string]any)
				deliverytest.Equal(t, "the target", target["name"], "erp.example")
				log = append(log, fmt.Sprint(e["action"], " ", actor["type"], " ", e["changes"]))
			}
			deliverytest.Equal(t, "the log", log, []string{
				"secret.rotated portal map[]",
				"destination.updated member map[headers:map[new:<nil> old:<nil>] url:map[new:<nil> old:<nil>]]",
				"recovery.started key map[]", "destination.paused key map[]",
				"destination.updated key map[url:map[new:<nil> old:<nil>]]", "destination.created key map[]",
			})

			in.StorageFlags = append(in.StorageFlags, "--secret-key", fixtureSecretKey)
			in.Run("", "owner", "remove", "--workspace", harness.ShopName, "--email",
				"socia@loja.example").ExpectSuccess()
			expectPage("owner", views.TeamPath, http.StatusOK, "Segredos para trocar")
			in.Run("another password", "owner", "add", "--workspace", "Outra", "--email",
				harness.OwnerEmail).ExpectSuccess()
			deliverytest.Equal(t, "her password is kept", api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword),
				true)
		})
	}
}
