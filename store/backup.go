package store

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// CopySQLite writes a consistent, compact copy of an Arauto database to a new
// file. It changes nothing in the original, which may be in use and of any version.
func CopySQLite(ctx context.Context, from, to string) error { return copySQLite(ctx, from, to, false) }

// CopyCheckedSQLite is CopySQLite after a check of every page, for a file that
// may have been damaged in keeping.
func CopyCheckedSQLite(ctx context.Context, from, to string) error {
	return copySQLite(ctx, from, to, true)
}

func copySQLite(ctx context.Context, from, to string, check bool) (err error) {
	if _, err := os.Stat(from); err != nil {
		return err
	}
	db, err := openSQLiteFile(from, "mode=ro&_busy_timeout=5000")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var workspaces int
	if err := db.QueryRowContext(ctx, `SELECT count(*) FROM workspaces, goose_db_version`).Scan(&workspaces); err != nil {
		return fmt.Errorf("%s is not an Arauto database, or is damaged: %w", from, err)
	}
	if check {
		var verdict string
		if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict != "ok" {
			return errors.Join(fmt.Errorf("%s is damaged: %s", from, verdict), err)
		}
	}
	if err := createPrivately(to); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO $1`, to)
	return err
}
