package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"math"

	"github.com/arauto-webhooks/arauto/migrations"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/settings"
)

// ErrNoDatabase says that Arauto has never been started on a file or database.
var ErrNoDatabase = db.ErrNoDatabase

// Inspection is the result of examining a database without changing it.
type Inspection struct {
	// Format is the database's schema version, and LatestFormat this release's. If Format is newer, the
	// other fields are not set.
	Format, LatestFormat int64
	// WriteFailure is nil if the database takes writes.
	WriteFailure error
	// KeyFingerprint is nil until the database has a secret key.
	KeyFingerprint []byte
	// HasUnreadable says that a stored value is encrypted with a key that the caller lacks.
	HasUnreadable bool
	// UnwipedErasures counts the erasures whose data may still be in the database's files.
	UnwipedErasures int
	// IsSendingHeld says that all customers' sending is held.
	IsSendingHeld bool
	// HasLitestream says that Litestream has been used with this SQLite database.
	HasLitestream bool
}

// InspectSQLite looks at the database file at path, which may be in use.
func InspectSQLite(ctx context.Context, path string, lacksKeyOf func(sealed []byte) bool) (Inspection, error) {
	database, err := db.InspectSQLite(path)
	if err != nil {
		return Inspection{}, err
	}
	defer database.Close()
	found, err := inspect(ctx, database, migrations.SQLite(), lacksKeyOf)
	if err != nil {
		return found, err
	}
	err = database.QueryRowContext(ctx, db.HasLitestreamQuery).Scan(&found.HasLitestream)
	return found, err
}

// InspectPostgres looks at the database at url.
func InspectPostgres(ctx context.Context, url string, lacksKeyOf func(sealed []byte) bool) (Inspection, error) {
	database, err := db.InspectPostgres(ctx, url)
	if err != nil {
		return Inspection{}, err
	}
	defer database.Close()
	return inspect(ctx, database, migrations.Postgres(), lacksKeyOf)
}

func inspect(
	ctx context.Context, database db.Inspected, files fs.FS, lacksKeyOf func([]byte) bool,
) (found Inspection, err error) {
	found.Format, found.LatestFormat, err = database.Formats(ctx, files)
	if err != nil || found.Format > found.LatestFormat {
		return found, err
	}
	found.WriteFailure = database.Try(ctx, `UPDATE settings SET value = value WHERE name = 'heartbeat'`)
	err = database.QueryRowContext(ctx, `SELECT value FROM settings WHERE name = $1`, settings.KeyFingerprint).
		Scan(&found.KeyFingerprint)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return found, err
	}
	if found.Format < found.LatestFormat {
		return found, nil // It may lack some of the columns.
	}
	err = database.QueryRowContext(ctx, `SELECT count(*), `+isAllHeld+` FROM erasures WHERE left_traces`).
		Scan(&found.UnwipedErasures, &found.IsSendingHeld)
	if err != nil {
		return found, err
	}
	for _, column := range SealedColumns {
		found.HasUnreadable, err = hasUnreadable(ctx, database, column, lacksKeyOf)
		if err != nil || found.HasUnreadable {
			break
		}
	}
	return found, err
}

func hasUnreadable(
	ctx context.Context, database db.Inspected, column SealedColumn, lacksKeyOf func([]byte) bool,
) (bool, error) {
	rows, err := database.QueryContext(ctx, column.list, 0, int64(math.MaxInt64))
	if err != nil {
		return false, err
	}
	defer rows.Close()
	for rows.Next() {
		var sealed []byte
		if err := rows.Scan(new(int64), new(string), &sealed); err != nil {
			return false, err
		}
		if lacksKeyOf(sealed) {
			return true, nil
		}
	}
	return false, rows.Err()
}
