package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
)

// arautoProbe works on an Arauto database of any release, and on no other file.
const arautoProbe = `SELECT count(*) FROM workspaces, goose_db_version`

// CopySQLite writes a consistent, compact copy of an Arauto database to a new file.
// It changes nothing in the original, which may be in use and of any release.
func CopySQLite(ctx context.Context, from, to string) error {
	file, err := db.OpenSQLiteFile(ctx, from, arautoProbe)
	if err != nil {
		return err
	}
	return errors.Join(file.CopyTo(ctx, to), file.Close())
}

// CheckSQLite reads every page of an Arauto database that may have been damaged in keeping.
func CheckSQLite(ctx context.Context, path string) error {
	file, err := db.OpenSQLiteFile(ctx, path, arautoProbe)
	if err != nil {
		return err
	}
	return errors.Join(file.CheckIntegrity(ctx), file.Close())
}
