package main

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

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// checkSays runs check on a site, and wants its exit code and some of its words.
func (in *installation) checkSays(site string, flags []string, wantCode int, texts ...string) string {
	in.t.Helper()
	p := in.run("", append([]string{"check", "--public-url", site}, flags...)...)
	code := p.wait()
	said := strings.Join(strings.Fields(p.stdout.String()), " ")
	deliverytest.Equal(in.t, "exit code after "+said, code, wantCode)
	for _, text := range texts {
		if !strings.Contains(said, text) {
			in.t.Errorf("check does not say %q in: %s", text, said)
		}
	}
	return said
}

// siteAnswering stands in for what a public URL may lead to.
func siteAnswering(t *testing.T, status int, body string, header ...string) string {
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
	return siteAnswering(t, 200, `{"status":"ok"}`, "X-Request-Id", "req_1")
}

func TestCheckPassesBesideARunningServerAndNamesEachFault(t *testing.T) {
	in := install(t)
	site := in.serve().url
	proxy := deliverytest.NewProxy(t)
	mailServer := smtptest.New(t, "s3nha")
	mailWith := func(password string) []string {
		address := strings.Replace(mailServer.URL, "//", "//arauto:"+password+"@", 1)
		return []string{"--smtp-url", address, "--mail-from", "avisos@loja.example", "--mail-to", ownerEmail}
	}
	in.checkSays(site, append(mailWith("s3nha"), "--egress-proxy", proxy.URL), 0,
		"ok storage", "ok secret key", "ok public URL", "ok egress proxy", "ok mail")
	deliverytest.Equal(t, "recipient", mailServer.Next().To, ownerEmail)

	wrongProxy := strings.Replace(proxy.URL, deliverytest.ProxyPassword, "errada", 1)
	said := in.checkSays(site, append(mailWith("errada"),
		"--egress-proxy", wrongProxy, "--secret-key", secret.NewKey().Encode(), "--brand-color", "verde"), 1,
		"WRONG secret key wrong secret key", "WRONG flags --brand-color", "HTTP 407 Give the right user",
		"Check the user and password in --smtp-url")
	if strings.Contains(said, "errada") {
		t.Errorf("check shows a password: %s", said)
	}
	in.checkSays(site, []string{"--mail-to", ownerEmail}, 1, "WRONG mail there is no mail server")

	untrusted := deliverytest.NewReceiverWith(t, nil, deliverytest.SelfSigned(time.Now().Add(time.Hour)))
	for other, want := range map[string]string{
		site + "/webhooks":                          "with no path",
		strings.Replace(site, "http:", "https:", 1): "That port speaks plain http",
		untrusted.URL:                               "a current certificate for this name",
		siteAnswering(t, 200, `{"status":"ok"}`):    "not as Arauto does",
		siteAnswering(t, 502, ""):                   "does not reach Arauto",
		siteAnswering(t, 308, "", "Location", "https://a.example/healthz"): "redirects to https://a.example",
	} {
		in.checkSays(other, nil, 1, "WRONG public URL", want)
	}

	must(t, os.Remove(filepath.Join(in.data, "secret.key")))
	in.checkSays(site, nil, 1, "WRONG secret key it is missing")
}

func TestCheckNeitherCreatesNorMigratesSQLite(t *testing.T) {
	in := install(t)
	site := healthySite(t)
	in.checkSays(site, nil, 1, "has no database")
	_, err := os.Stat(in.data)
	deliverytest.ErrorIs(t, "the folder", err, os.ErrNotExist)

	in.addOwner()
	database, err := sql.Open("sqlite", filepath.Join(in.data, "arauto.db"))
	must(t, err)
	defer database.Close()
	checkFormats(in, site, database)
}

func TestCheckNeitherCreatesNorMigratesPostgres(t *testing.T) {
	in := install(t)
	site := healthySite(t)
	address := storetest.Postgres(t).URL()
	in.storage = []string{"--database-url", address, "--secret-key", secret.NewKey().Encode()}
	// The second time would find whatever the first had made.
	in.checkSays(site, nil, 1, "has no database")
	in.checkSays(site, nil, 1, "has no database")

	in.addOwner()
	in.checkSays(site, nil, 0, "ok storage PostgreSQL", "ok secret key")
	database, err := sql.Open("pgx", address)
	must(t, err)
	defer database.Close()
	checkFormats(in, site, database)
}

func checkFormats(in *installation, site string, database *sql.DB) {
	_, err := database.Exec(`DELETE FROM goose_db_version WHERE version_id > 1`)
	must(in.t, err)
	in.checkSays(site, nil, 0, "has format 1, which this Arauto will upgrade")
	var format int
	must(in.t, database.QueryRow(`SELECT max(version_id) FROM goose_db_version`).Scan(&format))
	deliverytest.Equal(in.t, "format", format, 1)

	_, err = database.Exec(`UPDATE goose_db_version SET version_id = 999 WHERE version_id = 1`)
	must(in.t, err)
	in.checkSays(site, nil, 1, "has format 999", "Run a newer release")
}
