package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// TransferProgress is told how many of a table's rows have been copied. Its last
// call for a table comes once PostgreSQL has counted them all.
type TransferProgress func(table string, copied, total int64)

// Transfer copies a SQLite database that nothing is writing to into an empty
// PostgreSQL one. Both must have been opened, and so migrated, by this binary.
// It is one transaction: if anything fails, PostgreSQL gets none of the rows.
func Transfer(ctx context.Context, sqlitePath, postgresURL string, progress TransferProgress) error {
	source, err := openSQLiteFile(sqlitePath, sqliteReaderOptions)
	if err != nil {
		return err
	}
	defer source.Close()
	from, err := source.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = from.Rollback() }() // it only read
	config, err := postgresConfig(postgresURL)
	if err != nil {
		return err
	}
	target, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer target.Close(ctx)
	return pgx.BeginFunc(ctx, target, func(to pgx.Tx) error { return transfer{ctx, from, to, progress}.run() })
}

type transfer struct {
	ctx      context.Context
	from     *sql.Tx
	to       pgx.Tx
	progress TransferProgress
}

// transferTables is every table, each after those that it refers to.
var transferTables = []string{
	"settings", "workspaces", "owners", "sign_ins", "links", "throttles", "api_keys", "destinations", "destination_health",
	"events", "deliveries", "attempts", "rollups", "idempotency_keys", "objects", "activities", "recoveries", "alerts",
}

func (t transfer) run() error {
	var inUse bool
	if _, err := t.to.Exec(t.ctx, `LOCK TABLE workspaces`); err != nil {
		return err
	}
	if err := t.to.QueryRow(t.ctx, `SELECT EXISTS (SELECT 1 FROM workspaces)`).Scan(&inUse); err != nil {
		return err
	}
	if inUse {
		return errors.New("the PostgreSQL database is not empty: it already has a workspace")
	}
	// All that a server can have left without a workspace.
	if _, err := t.to.Exec(t.ctx, `DELETE FROM settings; DELETE FROM links; DELETE FROM throttles`); err != nil {
		return err
	}
	for _, table := range transferTables {
		if err := t.copyTable(table); err != nil {
			return fmt.Errorf("transfer %s: %w", table, err)
		}
	}
	return nil
}

func (t transfer) copyTable(table string) error {
	var total, arrived int64
	if err := t.from.QueryRowContext(t.ctx, `SELECT count(*) FROM `+table).Scan(&total); err != nil {
		return err
	}
	rows, err := t.from.QueryContext(t.ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names, targets := make([]string, len(types)), make([]any, len(types))
	for i, column := range types {
		if names[i], targets[i] = column.Name(), new(any); column.DatabaseTypeName() == "BOOLEAN" {
			targets[i] = new(bool) // SQLite keeps it as a number
		}
	}
	var copied int64
	_, err = t.to.CopyFrom(t.ctx, pgx.Identifier{table}, names, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		if copied++; copied%100_000 == 0 && copied < total {
			t.progress(table, copied, total)
		}
		return scanValues(rows, targets)
	}))
	if err != nil {
		return err
	}
	if err := t.to.QueryRow(t.ctx, `SELECT count(*) FROM `+table).Scan(&arrived); err != nil {
		return err
	}
	if arrived != total {
		return fmt.Errorf("%d of %d rows arrived", arrived, total)
	}
	finish := `ANALYZE ` + table
	if names[0] == "seq" {
		finish += `; SELECT setval(pg_get_serial_sequence('` + table + `', 'seq'), max(seq)) FROM ` + table
	}
	if total > 0 {
		_, err = t.to.Exec(t.ctx, finish)
	}
	t.progress(table, arrived, total)
	return err
}

func scanValues(rows *sql.Rows, targets []any) ([]any, error) {
	err := rows.Scan(targets...)
	values := make([]any, len(targets))
	for i, target := range targets {
		values[i] = target
		if held, isAny := target.(*any); isAny {
			values[i] = *held
		}
	}
	return values, err
}
