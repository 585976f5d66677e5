package e2e

import (
	"database/sql"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// expectCheckOutput runs check on a site, and wants its exit code and some of its words.
func expectCheckOutput(in *harness.Installation, site string, flags []string, wantCode int, texts ...string) string {
	in.T.Helper()
	p := in.Run("", append([]string{"check", "--public-url", site}, flags...)...)
	code := p.Wait()
	said := strings.Join(strings.Fields(p.Stdout.String()), " ")
	deliverytest.Equal(in.T, "exit code after "+said, code, wantCode)
	for _, text := range texts {
		if !strings.Contains(said, text) {
			in.T.Errorf("check does not say %q in: %s", text, said)
		}
	}
	return said
}

// stubSite stands in for what a public URL may lead to.
func stubSite(t *testing.T, status int, body string, header ...string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func healthySite(t *testing.T) string {
	return stubSite(t, 200, `{"status":"ok"}`, "X-Request-Id", "req_1")
}

func TestCheckPassesBesideARunningServerAndNamesEachFault(t *testing.T) {
	in := harness.Install(t)
	site := in.Serve().URL
	proxy := deliverytest.NewProxy(t)
	mailServer := smtptest.New(t, "s3nha")
	mailWith := func(password string) []string {
		address := strings.Replace(mailServer.URL, "//", "//arauto:"+password+"@", 1)
		return []string{"--smtp-url", address, "--mail-from", "avisos@loja.example", "--mail-to", harness.OwnerEmail}
	}
	expectCheckOutput(in, site, append(mailWith("s3nha"), "--egress-proxy", proxy.URL), 0,
		"ok storage", "ok secret key", "ok public URL", "ok egress proxy", "ok mail")
	deliverytest.Equal(t, "recipient", mailServer.Next().To, harness.OwnerEmail)

	wrongProxy := strings.Replace(proxy.URL, deliverytest.ProxyPassword, "errada", 1)
	said := expectCheckOutput(in, site, append(mailWith("errada"),
		"--egress-proxy", wrongProxy, "--secret-key", secret.NewKey().Encode(), "--brand-color", "verde"), 1,
		"WRONG secret key wrong secret key", "WRONG flags --brand-color", "HTTP 407 Give the right user",
		"Check the user and password in --smtp-url")
	if strings.Contains(said, "errada") {
		t.Errorf("check shows a password: %s", said)
	}
	expectCheckOutput(in, site, []string{"--mail-to", harness.OwnerEmail}, 1, "WRONG mail there is no mail server")

	untrusted := deliverytest.NewReceiverWith(t, nil, deliverytest.SelfSigned(time.Now().Add(time.Hour)))
	for other, want := range map[string]string{
		site + "/webhooks":                          "with no path",
		strings.Replace(site, "http:", "https:", 1): "That port speaks plain http",
		untrusted.URL:                               "a current certificate for this name",
		stubSite(t, 200, `{"status":"ok"}`):         "not as Arauto does",
		stubSite(t, 502, ""):                        "does not reach Arauto",
		stubSite(t, 308, "", "Location", "https://a.example/healthz"): "redirects to https://a.example",
	} {
		expectCheckOutput(in, other, nil, 1, "WRONG public URL", want)
	}

	harness.Must(t, os.Remove(filepath.Join(in.DataDir, "secret.key")))
	expectCheckOutput(in, site, nil, 1, "WRONG secret key it is missing")
}

func TestCheckNeitherCreatesNorMigratesSQLite(t *testing.T) {
	in := harness.Install(t)
	site := healthySite(t)
	expectCheckOutput(in, site, nil, 1, "has no database")
	_, err := os.Stat(in.DataDir)
	deliverytest.ErrorIs(t, "the folder", err, os.ErrNotExist)

	in.AddOwner()
	database, err := sql.Open("sqlite", filepath.Join(in.DataDir, "arauto.db"))
	harness.Must(t, err)
	defer database.Close()
	checkFormats(in, site, database)
}

func TestCheckNeitherCreatesNorMigratesPostgres(t *testing.T) {
	in := harness.Install(t)
	site := healthySite(t)
	address := storetest.Postgres(t).URL()
	in.StorageFlags = []string{"--database-url", address, "--secret-key", secret.NewKey().Encode()}
	// The second time would find whatever the first had made.
	expectCheckOutput(in, site, nil, 1, "has no database")
	expectCheckOutput(in, site, nil, 1, "has no database")

	in.AddOwner()
	expectCheckOutput(in, site, nil, 0, "ok storage PostgreSQL", "ok secret key")
	database, err := sql.Open("pgx", address)
	harness.Must(t, err)
	defer database.Close()
	checkFormats(in, site, database)
}

func checkFormats(in *harness.Installation, site string, database *sql.DB) {
	_, err := database.Exec(`DELETE FROM goose_db_version WHERE version_id > 1`)
	harness.Must(in.T, err)
	expectCheckOutput(in, site, nil, 0, "has format 1, which this Arauto will upgrade")
	var format int
	harness.Must(in.T, database.QueryRow(`SELECT max(version_id) FROM goose_db_version`).Scan(&format))
	deliverytest.Equal(in.T, "format", format, 1)

	_, err = database.Exec(`UPDATE goose_db_version SET version_id = 999 WHERE version_id = 1`)
	harness.Must(in.T, err)
	expectCheckOutput(in, site, nil, 1, "has format 999", "Run a newer release")
}
