package db

import (
	"context"
	"slices"
	"time"
)

// AwaitInserters waits for the transactions that have taken a seq of a table and are still open, and
// reports whether they all ended within the limit. After that, no row can appear with a lower seq than one
// that was visible before the call.
//
// SQLite commits in the order of seq. PostgreSQL does not, but a transaction keeps a lock on a
// sequence from its first number until its rows are visible. Watching those locks costs writers nothing.
func (d *DB) AwaitInserters(ctx context.Context, table string, limit time.Duration) (bool, error) {
	if !d.isPostgres {
		return true, nil
	}
	giveUp := time.Now().Add(limit)
	awaited, err := d.inserters(ctx, table)
	for pause := time.Millisecond; err == nil && len(awaited) > 0; pause *= 2 {
		if time.Now().After(giveUp) {
			return false, nil
		}
		time.Sleep(min(pause, time.Until(giveUp)))
		var open []string
		open, err = d.inserters(ctx, table)
		awaited = slices.DeleteFunc(awaited, func(id string) bool { return !slices.Contains(open, id) })
	}
	return err == nil, err
}

func (d *DB) inserters(ctx context.Context, table string) ([]string, error) {
	return ReadAll(ctx, d.ForPages, "find open inserts", Scalar[string], `
		SELECT virtualtransaction FROM pg_locks
		WHERE relation = CAST(pg_get_serial_sequence($1, 'seq') AS regclass) AND mode = 'RowExclusiveLock'
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
		table)
}
