package db_test

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func startNode(t *testing.T, url string, migrations fs.FS) error {
	node, err := db.OpenPostgres(t.Context(), url, migrations)
	if err != nil {
		return err
	}
	return node.Close()
}

func (a adminSession) run(statements string) {
	a.t.Helper()
	_, err := a.pool.ExecContext(a.t.Context(), statements)
	must(a.t, err)
}

// newRole returns a role that has no privileges, and the URL by which it connects.
func newRole(admin adminSession, database storetest.Database) (name, url string) {
	name = "role_" + strings.ToLower(rand.Text())
	admin.run(`CREATE ROLE ` + name + ` LOGIN`)
	return name, strings.Replace(database.URL(), "//arauto@", "//"+name+"@", 1)
}

func TestAPoolerThatSharesSessionsIsRefusedWithTheCure(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	for _, settings := range [][]string{
		{"pool_mode=transaction"},
		{"pool_mode=transaction", "default_pool_size=1"},
		{"pool_mode=statement"},
	} {
		expectRefusal(t, database.Pooled(t, settings...).URL())
	}

	// Two transactions at once leave the pooler with two idle sessions, which it lends in turn.
	url := database.Pooled(t, "pool_mode=transaction", "server_round_robin=1").URL()
	first, err := newAdminSession(t, url).pool.Begin()
	must(t, err)
	second, err := newAdminSession(t, url).pool.Begin()
	must(t, err)
	must(t, errors.Join(first.Commit(), second.Commit()))
	expectRefusal(t, url)
}

func expectRefusal(t *testing.T, url string) {
	t.Helper()
	if err := startNode(t, url, namesTable); err == nil || !strings.Contains(err.Error(), "pool_mode = session") {
		t.Errorf("the error is %v", err)
	}
}

func TestAPoolerInSessionModeWorks(t *testing.T) {
	t.Parallel()
	pooled := storetest.Postgres(t).Pooled(t, "pool_mode=session")
	must(t, startNode(t, pooled.URL(), namesTable))
	d := open(t, pooled)
	must(t, addName(t, d, "a"))
	expectNames(t, d.ForPages, "a")
}

var fixInMessage = regexp.MustCompile(`have an administrator run ((GRANT|CREATE) [^:]*?)( in this database|:)`)

// applySuggestedFix expects a start to fail, runs the statement that its message gives, and expects it to succeed.
func applySuggestedFix(admin adminSession, url string, migrations fs.FS, wantCause string) {
	t := admin.t
	t.Helper()
	err := startNode(t, url, migrations)
	if err == nil || !strings.Contains(err.Error(), wantCause) || !fixInMessage.MatchString(err.Error()) {
		t.Fatalf("the error is %v", err)
	}
	admin.run(fixInMessage.FindStringSubmatch(err.Error())[1])
	must(t, startNode(t, url, migrations))
}

func TestARoleThatMayNotMigrateIsToldTheCure(t *testing.T) {
	t.Parallel()
	for revoked, wantCause := range map[string]string{
		"CREATE": "may not create tables in the schema public",
		"ALL":    "can use no schema",
	} {
		t.Run(revoked, func(t *testing.T) {
			t.Parallel()
			database := storetest.Postgres(t)
			admin := newAdminSession(t, database.URL())
			admin.run(`REVOKE ` + revoked + ` ON SCHEMA public FROM PUBLIC`)
			_, url := newRole(admin, database)
			applySuggestedFix(admin, url, namesTable, wantCause)
		})
	}
}

func TestOnlyAnUpgradeNeedsMoreThanTheRows(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	admin := newAdminSession(t, database.URL())
	owner, ownerURL := newRole(admin, database)
	admin.run(`GRANT CREATE ON SCHEMA public TO ` + owner)
	must(t, startNode(t, ownerURL, namesTable))
	role, url := newRole(admin, database)
	admin.run(`GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO ` + role)
	must(t, startNode(t, url, namesTable))

	upgrade := migration(`SELECT 1;`).(fstest.MapFS)
	upgrade["00002_test.sql"] = &fstest.MapFile{Data: []byte("-- +goose Up\nALTER TABLE names ADD n INT;")}
	applySuggestedFix(admin, url, upgrade, "belong to the role "+owner)
}

func TestNoTimeoutEndsAMigration(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	admin := newAdminSession(t, database.URL())
	role, url := newRole(admin, database)
	admin.run(`GRANT CREATE ON SCHEMA public TO ` + role)
	for _, limit := range []string{"statement", "lock", "idle_session", "idle_in_transaction_session"} {
		admin.run(`ALTER ROLE ` + role + ` SET ` + limit + `_timeout = '1min'`)
	}
	must(t, startNode(t, url, migration(`CREATE TABLE limits AS SELECT name FROM pg_settings
		WHERE name LIKE '%timeout' AND name <> 'wal_sender_timeout' AND context = 'user' AND setting <> '0';`)))
	if !admin.queryBool(`SELECT count(*) = 0 FROM limits`) {
		t.Error("a timeout was set while migrating")
	}
}
