package e2e

import (
	"bytes"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/views"
)

func TestBackupWhileServingRestoresToAServerThatDelivers(t *testing.T) {
	in := harness.Install(t)
	before := harness.NewPublisher(t)
	during := harness.NewLoadClient(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api := in.ServeWithKey(warningsOnly...)
	destination := api.Subscribe(receiver.URL, "order.*")
	path := "/v1/destinations/" + destination.Text("id")
	api.Call(http.StatusOK, http.MethodPost, path+"/pause", "")
	before.PublishAll(api, 100)

	file := filepath.Join(t.TempDir(), "cópia de segurança.db")
	backup := in.Run("", "backup", file)
	var writing sync.WaitGroup
	writing.Go(func() {
		for i := 0; i < 2000 && !backup.HasExited(); i++ {
			deliverytest.Equal(t, "publishing during the backup", during.Send(api.URL+"/v1/events", api.AuthHeader(),
				strings.NewReader(harness.OrderEvent)).Status, http.StatusCreated)
		}
	})
	writing.Wait()
	if out := backup.ExpectSuccess(); !strings.Contains(out, "Keep the secret key too") {
		t.Errorf("backup printed %q", out)
	}
	in.Run("", "backup", file).ExpectFailure("already exists")
	info, err := os.Stat(file)
	harness.Must(t, err)
	deliverytest.Equal(t, "the backup's mode", info.Mode().Perm(), 0o600)

	restored := in.WithEmptyDataDir("--secret-key",
		strings.TrimSpace(string(harness.ReadFile(t, in.DataDir, "secret.key"))))
	restored.Run("", "restore", file).ExpectSuccess()
	api.Server = restored.Serve(warningsOnly...)
	api.Call(http.StatusOK, http.MethodPost, path+"/resume", "")
	deliverytest.Equal(t, "repeats", before.AwaitDelivered(api, receiver), 0)
	deliverytest.Equal(t, "signed with the old secret",
		harness.SignedWith(destination.Text("secret"), receiver.Await(1)[0]), true)
	deliverytest.Equal(t, "the owner can sign in", api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword), true)
}

func TestRestoreRefusesAndLeavesTheFolderAsItWas(t *testing.T) {
	in := harness.Install(t)
	in.Run("", "backup", filepath.Join(t.TempDir(), "none.db")).ExpectFailure("there is no database")
	api := in.ServeWithKey()
	file := filepath.Join(t.TempDir(), "backup.db")
	in.Run("", "backup", file).ExpectSuccess()
	later := api.Publish(harness.OrderEvent)
	in.Run("", "restore", file).ExpectFailure("already running")
	api.Stop()
	in.Run("", "restore", file).ExpectFailure("restore into an empty --data")
	api.Server = in.Serve()
	api.Get("/v1/events/" + later)

	whole := harness.ReadFile(t, file)
	empty := in.WithEmptyDataDir()
	scribbled := append(bytes.Clone(whole[:len(whole)-8192]), bytes.Repeat([]byte{0xff}, 8192)...)
	for _, content := range [][]byte{nil, []byte("not a database"), whole[:len(whole)/2], scribbled} {
		empty.Run("", "restore", harness.WriteTempFile(t, content)).ExpectFailure("damaged")
	}
	empty.Run("", "restore", file, "--secret-key", secret.NewKey().Encode()).ExpectFailure("wrong secret key")
	// The refusals left nothing in the way.
	empty.Run("", "restore", file).ExpectSuccess()
	empty.StartServe().ExpectFailure("the secret key is missing")
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	path := filepath.Join(in.DataDir, "arauto.db")
	db, err := sql.Open("sqlite", path)
	harness.Must(t, err)
	_, err = db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	harness.Must(t, err)
	harness.Must(t, db.Close())
	before := harness.ReadFile(t, path)

	const advice = "run a newer release"
	in.StartServe().ExpectFailure(advice)
	in.Run("", "key", "create", "--workspace", harness.ShopName).ExpectFailure(advice)
	in.WithEmptyDataDir().Run("", "restore", path).ExpectFailure(advice)
	deliverytest.Equal(t, "the file is untouched", bytes.Equal(harness.ReadFile(t, path), before), true)
}

func TestAfterARestoreNoCursorSkipsEventsAndNobodyIsSignedIn(t *testing.T) {
	in := harness.Install(t)
	api := in.ServeWithKey()
	publishAndReadOn := func(count int) (path string) {
		for range count {
			api.Publish(harness.OrderEvent)
		}
		return "/v1/feed?cursor=" + api.Get("/v1/feed").NextCursor()
	}
	owner := api.SignInByForm(harness.OwnerEmail)
	beforeBackup := publishAndReadOn(1)
	file := filepath.Join(t.TempDir(), "backup.db")
	in.Run("", "backup", file).ExpectSuccess()
	afterBackup := publishAndReadOn(5)

	key := strings.TrimSpace(string(harness.ReadFile(t, in.DataDir, "secret.key")))
	copied := in.WithEmptyDataDir("--secret-key", key)
	harness.Must(t, os.Mkdir(copied.DataDir, 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(copied.DataDir, "arauto.db"), harness.ReadFile(t, file), 0o600))
	restored := in.WithEmptyDataDir("--secret-key", key)
	output := restored.Run("", "restore", file).ExpectSuccess()
	for _, words := range []string{"last change is from 20", "key revoke", "erasures"} {
		deliverytest.Equal(t, "restore says "+words, strings.Contains(output, words), true)
	}

	for _, place := range []*harness.Installation{copied, restored} {
		api.Server = place.Serve()
		api.Call(http.StatusGone, http.MethodGet, afterBackup, "")
		publishAndReadOn(7)
		api.Call(http.StatusGone, http.MethodGet, afterBackup, "")
		deliverytest.Equal(t, "events after a cursor that is still true", len(api.Get(beforeBackup).List("data")), 7)
	}
	owner.Server = api.Server
	deliverytest.Equal(t, "where an old sign-in leads", owner.Get(views.TeamPath).Path, views.SignInPath)
}

func TestRestoringAnEmptyInstallationSaysSo(t *testing.T) {
	in := harness.Install(t)
	in.Serve().Stop()
	backup := filepath.Join(t.TempDir(), "backup.db")
	in.Run("", "backup", backup).ExpectSuccess()
	expectInOutput(t, in.WithEmptyDataDir().Run("", "restore", backup).ExpectSuccess(), "of an empty installation")
}
