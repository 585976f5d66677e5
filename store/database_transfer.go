package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/arauto-webhooks/arauto/store/internal/db"
)

// transferTables is every table, each after those that it refers to.
var transferTables = []string{
	"settings", "workspaces", "people", "memberships", "invitations", "authenticators", "recovery_codes",
	"sign_ins", "links", "throttles", "api_keys", "submissions", "audit_entries",
	"destinations", "destination_health", "events", "deliveries", "attempts", "tallies",
	"idempotency_keys", "objects", "recoveries", "recovery_choices", "recovered_deliveries", "alerts",
	"account_mails", "secret_views", "operator_visits", "erasures", "erased_names", "batch_events",
	"past_subscriptions", "holds", "recalls", "mass_recoveries", "outages", "outage_mails",
}

// TransferProgress is called with the number of a table's rows copied so far.
type TransferProgress func(table string, copied, total int64)

// Transfer copies a SQLite database that nothing is writing to into an empty
// PostgreSQL one. Both must have been opened, and so migrated, by this binary.
// If anything fails, PostgreSQL gets none of the rows.
func Transfer(ctx context.Context, sqlitePath, postgresURL string, progress TransferProgress) error {
	return db.Transfer{
		SQLitePath:  sqlitePath,
		PostgresURL: postgresURL,
		Prepare:     func(target pgx.Tx) error { return prepareTransfer(ctx, target) },
		Tables:      transferTables,
		Progress:    progress,
	}.Run(ctx)
}

// prepareTransfer refuses a target that is in use. Otherwise it deletes the rows that starting a server can create.
func prepareTransfer(ctx context.Context, target pgx.Tx) error {
	if _, err := target.Exec(ctx, `LOCK TABLE workspaces`); err != nil {
		return err
	}
	var inUse bool
	// Every database has the built-in workspace, so only its audit entries show that it was used.
	const isInUse = `SELECT EXISTS (SELECT 1 FROM workspaces WHERE seq > 0) OR EXISTS (SELECT 1 FROM audit_entries)
		OR EXISTS (SELECT 1 FROM people) OR EXISTS (SELECT 1 FROM destinations) OR EXISTS (SELECT 1 FROM api_keys)`
	if err := target.QueryRow(ctx, isInUse).Scan(&inUse); err != nil {
		return err
	}
	if inUse {
		return errors.New("the PostgreSQL database is not empty: it already has a workspace")
	}
	_, err := target.Exec(ctx, `DELETE FROM settings; DELETE FROM links; DELETE FROM throttles; DELETE FROM workspaces`)
	return err
}
