package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// onBothDatabases runs a test on one SQLite server, and on two PostgreSQL nodes.
func onBothDatabases(t *testing.T, test func(t *testing.T, in *harness.Installation, nodes []harness.APIClient)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		in := harness.Install(t)
		in.AddOwner()
		test(t, in, []harness.APIClient{in.Serve().APIClient(in.CreateKey())})
	})
	t.Run("postgres", func(t *testing.T) {
		c := startCluster(t, 2)
		test(t, c.Installation, c.nodes)
	})
}

func TestTheCommandsActAtTheNextRequestOnEveryNode(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *harness.Installation, nodes []harness.APIClient) {
		in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleDeveloper)
		developer := nodes[0].SignInByForm(harness.DeveloperEmail)
		expectKeysPage := func(want int) {
			t.Helper()
			for _, node := range nodes {
				deliverytest.Equal(t, "the keys page",
					harness.FormClient{Server: node.Server, HTTP: developer.HTTP}.Get(views.KeysPath).Status, want)
			}
		}
		expectKeysPage(http.StatusOK)
		developer.Post(views.KeysPath, url.Values{"name": {"Do ERP"}, "scope": {"read"}})
		in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleSupport)
		expectKeysPage(http.StatusForbidden)
		in.Run("", "owner", "add", "--workspace", harness.ShopName, "--email",
			harness.DeveloperEmail).ExpectFailure("already")
		expectKeysPage(http.StatusForbidden)
		in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleOwner)
		expectKeysPage(http.StatusOK)
		removal := in.Run("", "owner", "remove", "--workspace", harness.ShopName, "--email",
			harness.DeveloperEmail).ExpectSuccess()
		for _, node := range nodes {
			landed := harness.FormClient{Server: node.Server, HTTP: developer.HTTP}.Get(views.KeysPath).Path
			deliverytest.Equal(t, "where the keys page leads after the removal", landed, views.SignInPath)
		}
		in.Run("", "owner", "remove", "--workspace", harness.ShopName, "--email",
			harness.DeveloperEmail).ExpectFailure("not in this")
		in.Run("", "owner", "remove", "--workspace", harness.ShopName, "--email",
			harness.OwnerEmail).ExpectFailure("only owner")

		nodes[0].Get("/v1/events")
		lines := strings.Split(strings.TrimSpace(in.Run("", "key", "list", "--workspace",
			harness.ShopName).ExpectSuccess()), "\n")
		left := strings.Fields(lines[0])[0]
		used := strings.Fields(lines[1])[0]
		if len(lines) != 2 || !strings.Contains(lines[0], "by="+harness.DeveloperEmail) ||
			!strings.HasSuffix(lines[0], "Do ERP") ||
			!strings.Contains(lines[1], "used=20") || !strings.Contains(removal, left) {
			t.Errorf("the keys are %q, and the removal said %q", lines, removal)
		}
		// Requests keep coming while the key is revoked, so each node has just looked it up.
		revoking := in.Run("", "key", "revoke", "--workspace", harness.ShopName, used)
		header := http.Header{"Authorization": {"Bearer " + nodes[0].Key}}
		for i := 0; !revoking.HasExited(); i++ {
			harness.RoundTrip(t, http.MethodGet, nodes[i%len(nodes)].URL+"/v1/event-types", "", header)
		}
		for _, node := range nodes {
			node.Call(http.StatusUnauthorized, http.MethodGet, "/v1/events", "")
		}
		in.Run("", "key", "revoke", "--workspace", harness.ShopName, used).ExpectFailure("no key with that id")
	})
}

func TestOwnerAddSaysWhatItDidAndAsksOnlyForAPasswordThatItNeeds(t *testing.T) {
	in := harness.Install(t)
	created := in.AddMember("Agência", harness.DeveloperEmail, model.RoleOwner)
	id := strings.Trim(strings.Fields(created)[4], "().")
	in.AddOwner()
	added := in.Run("", "owner", "add", "--workspace", id, "--email", harness.OwnerEmail, "--role",
		"support").ExpectSuccess()
	deliverytest.Equal(t, "what it said", created+added, fmt.Sprintf(`Created the workspace "Agência" (%s).
%s can now sign in.
Their role in "Agência" is owner.
%s can now sign in.
Their role in "Agência" is support.
They keep the password that they had.
`, id, harness.DeveloperEmail, harness.OwnerEmail))
	in.Run("", "owner", "add", "--workspace", id, "--email", harness.OwnerEmail, "--role",
		"admin").ExpectFailure("role: must be one of")
}

func TestAnAuthenticatorIsSealedWithTheSecretKeyAndTheOperatorCanResetIt(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	server := in.Serve()
	appSecret := server.SignInByForm(harness.OwnerEmail).EnableTwoFactor()
	deliverytest.Equal(t, "with the password alone", server.SignInByForm(harness.OwnerEmail).Get(views.HomePath).Path,
		"/login")

	keyFile, err := os.ReadFile(filepath.Join(in.DataDir, "secret.key"))
	harness.Must(t, err)
	key, err := secret.ParseKey(string(keyFile))
	harness.Must(t, err)
	db := openDatabase(t, "sqlite", filepath.Join(in.DataDir, "arauto.db"))
	sealed := queryTexts(t, db, `SELECT secret FROM authenticators`)[0]
	opened, err := secret.NewBox(key).Open([]byte(sealed), "the authenticator of person 1")
	harness.Must(t, err)
	deliverytest.Equal(t, "the stored secret", string(opened), appSecret)

	in.Run("", "owner", "reset-two-factor", "--email", "ninguem@loja.example").ExpectFailure("no account")
	in.Run("", "owner", "reset-two-factor", "--email", harness.OwnerEmail).ExpectSuccess()
	deliverytest.Equal(t, "after the reset", server.SignInByForm(harness.OwnerEmail).Get(views.HomePath).Path,
		views.HomePath)
}
