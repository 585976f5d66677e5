package db

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// progressEvery is how many rows are copied between two reports.
const progressEvery = 100_000

// Transfer is a copy of tables from SQLite into PostgreSQL, where they have the same columns.
type Transfer struct {
	SQLitePath  string
	PostgresURL string
	// Prepare runs first in PostgreSQL's transaction, and may refuse the transfer.
	Prepare func(pgx.Tx) error
	// Tables are copied in this order.
	Tables []string
	// Progress is called with the number of a table's rows copied so far. Its last call for a table comes once
	// PostgreSQL has counted them all.
	Progress func(table string, copied, total int64)
}

// Run copies in one transaction: if anything fails, PostgreSQL gets none of the rows.
func (t Transfer) Run(ctx context.Context) error {
	sqlite, err := openSQLiteFile(t.SQLitePath, sqliteReaderOptions)
	if err != nil {
		return err
	}
	defer sqlite.Close()
	from, err := sqlite.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = from.Rollback() }() // It has only read.

	hosts, err := parsePostgresURL(t.PostgresURL)
	if err != nil {
		return err
	}
	postgres, err := hosts.connect(ctx)
	if err != nil {
		return err
	}
	defer postgres.Close(ctx)

	return pgx.BeginFunc(ctx, postgres, func(to pgx.Tx) error {
		if err := t.Prepare(to); err != nil {
			return err
		}
		for _, table := range t.Tables {
			if err := t.copyTable(ctx, from, to, table); err != nil {
				return fmt.Errorf("transfer %s: %w", table, err)
			}
		}
		return nil
	})
}

func (t Transfer) copyTable(ctx context.Context, from *sql.Tx, to pgx.Tx, table string) error {
	var total int64
	if err := from.QueryRowContext(ctx, `SELECT count(*) FROM `+table).Scan(&total); err != nil {
		return err
	}
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name()
	}

	var copied int64
	nextRow := func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		copied++
		if copied%progressEvery == 0 && copied < total {
			t.Progress(table, copied, total)
		}
		return scanForPostgres(rows, columns)
	}
	if _, err := to.CopyFrom(ctx, pgx.Identifier{table}, names, pgx.CopyFromFunc(nextRow)); err != nil {
		return err
	}
	if err := finishTable(ctx, to, table, total); err != nil {
		return err
	}
	if err := copySequence(ctx, from, to, table); err != nil {
		return err
	}
	t.Progress(table, total, total)
	return nil
}

// scanForPostgres returns a row's values. SQLite keeps a boolean as a number, which PostgreSQL would refuse.
func scanForPostgres(rows *sql.Rows, columns []*sql.ColumnType) ([]any, error) {
	values := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return nil, err
	}
	for i, column := range columns {
		number, isNumber := values[i].(int64)
		if isNumber && column.DatabaseTypeName() == "BOOLEAN" {
			values[i] = number != 0
		}
	}
	return values, nil
}

// finishTable checks the number of rows, and gives the planner statistics.
func finishTable(ctx context.Context, to pgx.Tx, table string, total int64) error {
	var arrived int64
	if err := to.QueryRow(ctx, `SELECT count(*) FROM `+table).Scan(&arrived); err != nil {
		return err
	}
	if arrived != total {
		return fmt.Errorf("%d of %d rows arrived", arrived, total)
	}
	if total == 0 {
		return nil
	}
	_, err := to.Exec(ctx, `ANALYZE `+table)
	return err
}

// copySequence makes new rows take a seq after all that SQLite has given out, those of deleted rows included.
func copySequence(ctx context.Context, from *sql.Tx, to pgx.Tx, table string) error {
	var last int64
	err := from.QueryRowContext(ctx, `SELECT COALESCE(max(seq), 0) FROM sqlite_sequence WHERE name = $1`, table).
		Scan(&last)
	if err != nil || last <= 0 {
		return err
	}
	_, err = to.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, 'seq'), $2)`, table, last)
	return err
}
