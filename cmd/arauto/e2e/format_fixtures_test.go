package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views"
)

var release = flag.String("release", "", "the commit of a release, whose dumps TestMakeFixtures writes to testdata")

const (
	fixtureSecretKey = "Zml4dHVyZS1vbmx5LWtleS0wMTIzNDU2Nzg5YWJjZGU="
	// fixtureData is the data of the first event. Encoding it anew would change its bytes.
	fixtureData = `"data":{"object":{"id":"ord_a1","name":"Ação <b>&</b> 🎓","n":9007199254740993,"p":19.90`
	// fixtureHeader starts each dump. It holds what the database keeps only hashed or encrypted.
	fixtureHeader = `-- Storage format %d, dumped from a real installation by
--   go test ./cmd/arauto/e2e -run TestMakeFixtures -release %s
-- Never edit this file: every later release must open it. Its keys and password exist only here.
-- API key: %s
-- Signing secret: %s
`
)

// TestMakeFixtures has a binary run writeFixtureData on each database, and dumps what it stored.
// With -release, that binary is built from the given commit and the dumps go to testdata.
// Without, it is this checkout's and they are thrown away, which keeps writeFixtureData itself working.
func TestMakeFixtures(t *testing.T) {
	t.Parallel()
	program := harness.Binary(t)
	folder := t.TempDir()
	if *release != "" {
		program = buildRelease(t, *release)
		folder = "testdata"
	}
	write := func(t *testing.T, engine string, db *sql.DB, keys fixtureKeys, dump string) string {
		format := expectRowsInEveryTable(t, engine, db)
		path := filepath.Join(folder, fmt.Sprintf("format%d.%s.sql", format, engine))
		header := fmt.Sprintf(fixtureHeader, format, *release, keys.api, keys.signingSecret)
		harness.Must(t, os.WriteFile(path, []byte(header+dump), 0o644))
		return path
	}

	t.Run("sqlite", func(t *testing.T) {
		in := harness.Install(t)
		in.Binary = program
		keys := writeFixtureData(in)
		db := openDatabase(t, "sqlite", filepath.Join(in.DataDir, "arauto.db"))
		path := write(t, "sqlite", db, keys, dumpSQLite(t, db))
		t.Run("opens", func(t *testing.T) { expectDumpToOpen(t, path) })
	})
	t.Run("postgres", func(t *testing.T) {
		in := harness.Install(t)
		in.Binary = program
		database, server := storetest.OwnPostgres(t)
		in.StorageFlags = []string{"--database-url", database.URL()}
		keys := writeFixtureData(in)
		dump, err := server.Dump(database.URL())
		harness.Must(t, err)
		path := write(t, "postgres", openDatabase(t, "pgx", database.URL()), keys, dump)
		t.Run("opens", func(t *testing.T) { expectDumpToOpen(t, path) })
	})
}

// buildRelease builds the binary of a commit, without touching the checkout.
func buildRelease(t *testing.T, commit string) string {
	source := t.TempDir()
	run := func(folder, program string, args ...string) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = folder
		command.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	archive := filepath.Join(source, "source.tar")
	run(harness.RepoRoot, "git", "archive", "--output", archive, commit)
	run(source, "tar", "-xf", archive)
	run(source, "go", "build", "-o", "arauto", "./cmd/arauto")
	return filepath.Join(source, "arauto")
}

type fixtureKeys struct{ api, signingSecret string }

// writeFixtureData leaves a row in every table: a paused destination with one delivered
// event and three held ones, of which one had failed and is being recovered. It needs only
// what the first release had, so it runs on every release.
func writeFixtureData(in *harness.Installation) fixtureKeys {
	t := in.T
	in.StorageFlags = append(in.StorageFlags, "--secret-key", fixtureSecretKey)
	in.AddOwner()
	mailServer := smtptest.New(t, "")
	const platformToken = "only for the fixtures, and nothing else"
	server := in.Serve("--retry-schedule", "1ms", "--platform-token", platformToken,
		"--smtp-url", mailServer.URL, "--mail-from", "arauto@loja.example")
	api := server.APIClient(in.CreateKey())
	writeWithKey := func(method, path, key, body string) {
		header := http.Header{"Authorization": {"Bearer " + api.Key}, "Idempotency-Key": {key}}
		if status, answer := harness.RoundTrip(t, method, api.URL+path, body, header); status != http.StatusCreated {
			t.Fatalf("%s %s answered %d: %s", method, path, status, answer)
		}
	}

	healthy := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	created := api.Call(http.StatusCreated, http.MethodPost, "/v1/destinations", fmt.Sprintf(`{
		"url": %q, "description": "ERP da loja", "event_types": ["order.*", "product.created"],
		"headers": {"X-Api-Key": "chave-do-erp"}, "rate_limit": 50, "standard_webhooks": true
	}`, healthy.URLFor("ana:senha-do-erp@127.0.0.1")+"/hooks"))
	destination := "/v1/destinations/" + created.Text("id")
	writeWithKey(http.MethodPost, "/v1/events", "first", `{"id":"evt_a1","type":"order.created",`+fixtureData+`}}}`)
	api.AwaitDelivery("evt_a1", "succeeded")

	broken := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusInternalServerError))
	brokenURL := broken.URLFor("ana:senha-do-erp@127.0.0.1") + "/hooks"
	api.Call(http.StatusOK, http.MethodPatch, destination,
		fmt.Sprintf(`{"url":%q,"headers":{"X-Api-Key":"chave-do-erp"}}`, brokenURL))
	api.Publish(`{"id":"evt_a2","type":"order.created","data":{"object":{"id":"ord_a2"}}}`)
	api.AwaitDelivery("evt_a2", "failed")
	// An alert's row lasts only if it was sent, as the pause makes it stale. Other mail has a row while it waits.
	mailServer.Next()
	mailServer.SetGate(func(string) error { return &smtp.SMTPError{Code: 451, Message: "try later"} })

	api.Call(http.StatusOK, http.MethodPost, destination+"/pause", "")
	api.Publish(`{"id":"evt_a3","type":"order.created","data":{"object":{"id":"ord_a3"}}}`)
	writeWithKey(http.MethodPut, "/v1/objects/product/pro_1", "put", `{"price":19.90}`)
	api.Call(http.StatusAccepted, http.MethodPost, destination+"/recover", `{"since":"2020-01-01T00:00:00Z"}`)
	api.AwaitDelivery("evt_a2", "held")

	owner := api.SignInByForm(harness.OwnerEmail)
	owner.Get(views.DestinationPath(created.Text("id")) + "/secret")
	// The first release has none of these pages, and no tables for them.
	owner.Post(views.ResendMatchingPath, url.Values{"counted": {"1.1a"}})
	owner.Post(views.TeamPath, url.Values{"email": {"convite@loja.example"}, "role": {"support"}})
	const partner = "socia@loja.example"
	in.Run(harness.OwnerPassword, "owner", "add", "--workspace", harness.ShopName, "--email", partner).ExpectSuccess()
	api.SignInByForm(partner).EnableTwoFactor()
	api.RequestPasswordLink(harness.OwnerEmail)
	platform := server.APIClient(platformToken)
	workspace := platform.Get("/v1/workspaces").List("data")[0].Text("id")
	platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/"+workspace+"/portal-links", "")
	if status, _ := harness.RoundTrip(t, http.MethodGet, api.URL+"/v1/incidents", "",
		http.Header{}); status != http.StatusNotFound {
		// A release that has this route also filters, erases, and has operators.
		api.Call(http.StatusOK, http.MethodPatch, destination, `{"filters":[{"field":"order.id","op":"exists"}]}`)
		api.Publish(`{"type":"price.created","data":{"object":{"id":"prc_1"}}}`)
		api.Call(http.StatusOK, http.MethodPost, "/v1/objects/price/prc_1/erase", "")
		header := http.Header{"Authorization": {"Bearer " + api.Key}, "Idempotency-Key": {"batch"}}
		harness.RoundTrip(t, http.MethodPost, api.URL+"/v1/events/batch",
			`{"events":[{"type":"price.created","data":{"object":{"id":"prc_2"}}}]}`, header)
		const operator = "operacao@plataforma.example"
		in.AddMember("platform", operator, model.RoleOwner)
		api.SignInByForm(operator).Post(views.EnterWorkspacePath(workspace), nil)
	}
	if status, _ := harness.RoundTrip(t, http.MethodGet, api.URL+"/v1/sending", "",
		http.Header{}); status != http.StatusNotFound {
		// These leave their rows, and change nothing else.
		const longAgo = `{"since":"2020-01-01T00:00:00Z","until":"2020-01-02T00:00:00Z"}`
		platform.Call(http.StatusAccepted, http.MethodPost, "/v1/recalls", longAgo)
		platform.Call(http.StatusAccepted, http.MethodPost, "/v1/recoveries", longAgo)
		platform.Call(http.StatusOK, http.MethodPost, "/v1/sending/hold", "")
		platform.Call(http.StatusOK, http.MethodPost, "/v1/sending/release", "")
	}
	server.Stop()
	return fixtureKeys{api: api.Key, signingSecret: created.Text("secret")}
}

// expectRowsInEveryTable makes a new table extend writeFixtureData, and returns the format's number.
func expectRowsInEveryTable(t *testing.T, engine string, db *sql.DB) (format int) {
	listTables := `SELECT name FROM sqlite_schema WHERE type = 'table'`
	if engine == "postgres" {
		listTables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`
	}
	for _, table := range queryTexts(t, db, listTables) {
		// An outage takes ten hosts that fail at once, and its rows matter for a few hours.
		if !strings.HasPrefix(table, "outage") && len(queryTexts(t, db, `SELECT 'a row' FROM `+table)) == 0 {
			t.Errorf("writeFixtureData leaves nothing in %s", table)
		}
	}
	harness.Must(t, db.QueryRowContext(t.Context(), `SELECT max(version_id) FROM goose_db_version`).Scan(&format))
	return format
}

// dumpSQLite returns statements that make the same database again.
func dumpSQLite(t *testing.T, db *sql.DB) string {
	statements := queryTexts(t, db, `SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%' ORDER BY rowid`)
	// SQLite's own table of sequences goes last, as inserting into the others fills it.
	tables := queryTexts(t, db,
		`SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence', rowid`)
	for _, table := range tables {
		if table == "sqlite_sequence" {
			statements = append(statements, `DELETE FROM sqlite_sequence`)
		}
		quoted := queryTexts(t, db, `SELECT 'quote(' || name || ')' FROM pragma_table_info('`+table+`')`)
		for _, values := range queryTexts(t, db, `SELECT concat_ws(', ', `+strings.Join(quoted, ", ")+`) FROM `+table) {
			statements = append(statements, `INSERT INTO `+table+` VALUES (`+values+`)`)
		}
	}
	return strings.Join(statements, ";\n") + ";\n"
}
