package store

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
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

// CheckSQLite reads every page of an Arauto database and returns an error if it is corrupt.
func CheckSQLite(ctx context.Context, path string) error {
	file, err := db.OpenSQLiteFile(ctx, path, arautoProbe)
	if err != nil {
		return err
	}
	return errors.Join(file.CheckIntegrity(ctx), file.Close())
}

// RevokeAccessAfterRestore deletes the sign-ins, links and invitations of a restored database, because any of them may
// have been revoked since the backup. It returns the time of the last change that the backup has.
func (s *Store) RevokeAccessAfterRestore(ctx context.Context) (lastChange model.Millis, err error) {
	return db.Write(ctx, s.db, "end the sign-ins of a backup", func(tx *db.Tx) (model.Millis, error) {
		for _, table := range []string{"sign_ins", "links", "invitations", "account_mails", "operator_visits"} {
			tx.Exec(`DELETE FROM ` + table)
		}
		// The built-in workspace is left out, because upgrading an old backup has only just created it.
		return db.One(tx, db.Scalar[model.Millis], `
			SELECT COALESCE(max(at), 0) FROM (
				SELECT received_at AS at FROM events WHERE seq = (SELECT max(seq) FROM events)
				UNION ALL SELECT max(created_at) FROM audit_entries
				UNION ALL SELECT max(created_at) FROM workspaces WHERE seq > 0) changes`)
	})
}
