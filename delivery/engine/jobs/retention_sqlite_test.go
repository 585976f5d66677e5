package jobs_test

import (
	"database/sql"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// rigWithItsFile also opens the database directly, to see what no query of the store shows.
func rigWithItsFile(t *testing.T) (*deliverytest.Rig, *sql.DB) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	db, err := sql.Open("sqlite", "file:"+r.Database.Path()+"?mode=ro")
	r.Must(err)
	t.Cleanup(func() { r.Must(db.Close()) })
	return r, db
}

// growingTables returns every table but those that only people add to, so a new
// one fails the test until retention or this list knows it.
func growingTables(r *deliverytest.Rig, db *sql.DB) (tables []string) {
	lasting := []string{
		"settings", "workspaces", "people", "memberships", "authenticators", "recovery_codes", "api_keys",
		"goose_db_version", "sqlite_sequence",
	}
	lasting = append(lasting, "account_mails") // A person has one of each kind at most, which its outbox ends.
	// These are the operators' own acts.
	lasting = append(lasting, "holds", "recalls")
	rows, err := db.Query(`SELECT name FROM sqlite_schema WHERE type = 'table'`)
	r.Must(err)
	defer rows.Close()
	for rows.Next() {
		var name string
		r.Must(rows.Scan(&name))
		if !slices.Contains(lasting, name) {
			tables = append(tables, name)
		}
	}
	r.Must(rows.Err())
	return tables
}

func sqlNumber(r *deliverytest.Rig, db *sql.DB, query string) (n int) {
	r.Must(db.QueryRow(query).Scan(&n))
	return n
}

func TestRetentionEmptiesEveryTableThatGrows(t *testing.T) {
	r, db := rigWithItsFile(t)
	ctx := t.Context()
	owner := r.AddMember(r.Owner.Name, model.RoleOwner)
	r.SignInLink(owner)
	r.SignIn(owner)
	_, err := r.Accounts.Invite(ctx, r.Owner, account.NewInvitation{Email: "bia@loja.example", Role: model.RoleSupport})
	r.Must(err)
	_, err = r.Accounts.SignIn(ctx, account.Client{}, owner.Email, "uma senha errada")
	deliverytest.ErrorIs(t, "a wrong password", err, problem.WrongPassword)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
	r.Edit(d, option.EventTypes.To([]string{"order.*", "price.*"}))
	_, err = r.Service.RevealSecrets(ctx, owner.Actor(), d)
	r.Must(err)
	for i, how := range []delivery.Write{delivery.Put, delivery.Put, delivery.Delete} {
		from := r.Origin()
		from.IdempotencyKey = string(rune('a' + i))
		_, err = r.Service.WriteObject(ctx, r.Owner, from, how,
			model.ObjectKey{Kind: "order", ID: "ord_1"}, []byte(`{}`))
		r.Must(err)
	}
	r.Advance(time.Minute)
	watcher := alert.Watcher{
		Store: r.Store, Box: r.Sending.Box, Clock: r.Clock, Policy: policy.Alerts{After: time.Second}, SendsMail: true,
	}
	r.Finish(watcher.Watch)
	_, err = r.Service.RecoverChosen(ctx, r.Owner, r.Deliveries(model.DeliveryFilter{}))
	r.Must(err)
	r.Finish(r.AdvanceRecoveries)
	_, err = r.Service.Resume(ctx, r.Owner, r.Act(r.Service.Pause, d).ID, delivery.SkipBacklog)
	r.Must(err)
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	r.Must(r.Service.Submissions.SaveDraft(ctx, submission.NewID("a form"), []byte("typed")))
	_, err = r.Accounts.EnterWorkspace(ctx, r.AddOperator("op@plataforma.example", model.RoleOwner).Actor(), r.Workspace.ID)
	r.Must(err)
	_, err = r.Service.EraseObject(ctx, r.Owner, r.Publish("price.created").ObjectKey())
	r.Must(err)
	r.FinishErasures()
	from := r.Origin()
	from.IdempotencyKey = "batch"
	_, _, err = r.Service.PublishBatch(ctx, r.Owner, from,
		[]byte(`{"events":[{"type":"price.created","data":{"object":{"id":"prc_9"}}}]}`))
	r.Must(err)
	r.Drain()
	r.RecoverForEveryone()
	r.AddOperator("plantao@plataforma.example", model.RoleOwner)
	r.Must(r.Store.StartOutage(ctx, model.Outage{StartedAt: r.Now(), AlertsResumeAt: r.Now()}, true, r.Now()))

	tables := growingTables(r, db)
	for _, table := range tables {
		if sqlNumber(r, db, `SELECT count(*) FROM `+table) == 0 {
			t.Errorf("the test put nothing into %s", table)
		}
	}

	// The destination lives on at first, or its removal would hide what does not expire by itself.
	pruneAfter(r, 32*24*time.Hour)
	for _, table := range tables {
		if !slices.Contains([]string{"destinations", "destination_health", "secret_views", "audit_entries", "past_subscriptions"}, table) {
			deliverytest.Equal(t, "rows in "+table, sqlNumber(r, db, `SELECT count(*) FROM `+table), 0)
		}
	}
	r.Deliver()
	r.Act(r.Service.DeleteDestination, d)
	entries := sqlNumber(r, db, `SELECT count(*) FROM audit_entries`)
	pruneAfter(r, 333*24*time.Hour)
	deliverytest.Equal(t, "audit entries after 365 days", sqlNumber(r, db, `SELECT count(*) FROM audit_entries`), entries)
	pruneAfter(r, 34*24*time.Hour)
	for _, table := range tables {
		deliverytest.Equal(t, "rows left in "+table, sqlNumber(r, db, `SELECT count(*) FROM `+table), 0)
	}
}

func TestRetentionStopsTheFileGrowingUnderSteadyLoad(t *testing.T) {
	r, db := rigWithItsFile(t)
	r.Receiving(deliverytest.RespondWith(http.StatusOK), "order.*")
	var pages []int
	for range 12 {
		r.PublishMany("order.created", 250)
		r.PublishMany("price.created", 50)
		pruneAfter(r, shortRetention/2)
		pages = append(pages, sqlNumber(r, db, `PRAGMA page_count`))
	}
	t.Logf("pages after each 300 events: %v", pages)
	// Without pruning the last would be over twice the fifth.
	if settled, last := pages[4], pages[11]; last > settled+settled/10 {
		t.Errorf("the file grew from %d to %d pages", settled, last)
	}
}
