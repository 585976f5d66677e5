package db

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// migrate applies the files that the database has not had yet. It refuses a
// database from a later release, whose rows this binary might damage.
func migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, files fs.FS) error {
	provider, err := goose.NewProvider(dialect, pool, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("the database has format %d and this Arauto knows only up to %d: "+
			"run a newer release, or restore a backup", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}
