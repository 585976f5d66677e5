package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestTransferMovesAnInstallationToPostgres(t *testing.T) {
	in := harness.Install(t)
	database := storetest.Postgres(t)
	transfer := func() *harness.Process { return in.Run("", "transfer", "--database-url", database.URL()) }
	transfer().ExpectFailure("there is no database")

	in.AddOwner()
	// Far more retries than can be used up before the move.
	schedule := []string{"--retry-schedule", strings.Repeat("1s,", 300)}
	api := in.Serve(schedule...).APIClient(in.CreateKey())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusServiceUnavailable))
	signingSecret := api.Subscribe(strings.Replace(receiver.URL, "://", "://ana:segredo@", 1), "").Text("secret")
	waiting := api.Publish(harness.OrderEvent)
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/product/pro_1", `{"price":19.90}`)
	receiver.Await(2)
	in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleDeveloper)
	appSecret := api.SignInByForm(harness.DeveloperEmail).EnableTwoFactor()
	owner := api.SignInByForm(harness.OwnerEmail)
	owner.Post(views.TeamPath, url.Values{"email": {"convite@loja.example"}, "role": {"support"}})
	feedCursor := api.Get("/v1/feed?limit=1").NextCursor()
	transfer().ExpectFailure("already running")
	api.Stop()
	in.Run("", "sending", "hold").ExpectSuccess()

	output := transfer().ExpectSuccess()
	if !strings.Contains(output, "every count matches") || !strings.Contains(output, "2 of 2 rows") {
		t.Errorf("transfer printed %q", output)
	}
	transfer().ExpectFailure("not empty")
	in.StartServe().ExpectFailure("has been transferred to PostgreSQL")
	in.Run("", "backup", "stale.db").ExpectFailure("has been transferred to PostgreSQL")
	in.Run("", "key", "create", "--workspace", harness.ShopName).ExpectFailure("has been transferred to PostgreSQL")

	key, err := os.ReadFile(filepath.Join(in.DataDir, "secret.key"))
	harness.Must(t, err)
	in.StorageFlags = []string{"--database-url", database.URL()}
	in.StartServe().ExpectFailure("--secret-key is required")
	in.StartServe("--secret-key", secret.NewKey().Encode()).ExpectFailure("wrong secret key")
	in.StorageFlags = append(in.StorageFlags, "--secret-key", string(key))
	in.Run("", "backup", "copy.db").ExpectFailure("pg_dump")

	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	api.Server = in.Serve(schedule...)
	api.AwaitDelivery(waiting, "held")
	in.Run("", "sending", "release").ExpectSuccess()
	attempts := api.AwaitDelivery(waiting, "succeeded").List("attempts")
	if len(attempts) < 2 || attempts[0].Text("status_code") != "503" {
		t.Errorf("the attempts are %v, want those from before the move too", attempts)
	}
	deliverytest.Equal(t, "what follows a cursor from before the move",
		api.Get("/v1/feed?cursor=" + feedCursor).List("data")[0].Text("type"), "product.created")
	// New rows must be numbered after the copied ones.
	api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded")
	api.Call(http.StatusOK, http.MethodPatch, "/v1/objects/product/pro_1", `{"price":21}`)
	for _, request := range receiver.Requests() {
		harness.Must(t, signature.Verify(signingSecret, request.Body, request.Header.Get(signature.Header), time.Now()))
		if _, password, _ := request.BasicAuth(); password != "segredo" {
			t.Errorf("a request has the password %q", password)
		}
	}
	if !api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) {
		t.Error("the owner's password no longer works")
	}
	signedIn := api.SignInByForm(harness.DeveloperEmail).Post(views.CodePath,
		url.Values{"code": {harness.TOTPCode(t, appSecret, 1)}})
	deliverytest.Equal(t, "where the developer's code leads", signedIn.Path, views.HomePath)
	owner.Server = api.Server
	owner.Post(views.TeamPath, url.Values{"email": {"outro@loja.example"}, "role": {"support"}})
	deliverytest.Equal(t, "open invitations", strings.Count(owner.Get(views.TeamPath).HTML, `id="inv_`), 2)
	deliverytest.Equal(t, "invitations in the log", len(api.Get("/v1/audit?action=invitation.created").List("data")), 2)
}

func TestADatabasePasswordIsNeverPrinted(t *testing.T) {
	in := harness.Install(t)
	p := in.StartServe("--database-url", "postgres://ana:s3gr3do@127.0.0.1:no-port/db", "--secret-key",
		secret.NewKey().Encode())
	p.ExpectFailure("the database URL must look like")
	if strings.Contains(p.Stderr.String(), "s3gr3do") {
		t.Errorf("stderr has the password: %s", p.Stderr.String())
	}
}
