package db

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"

	"github.com/pressly/goose/v3"
)

// ErrNoDatabase says that Arauto has never been started on a file or database.
var ErrNoDatabase = errors.New("there is no database")

// Inspected is a database that is opened only to be looked at. It is neither
// created nor migrated, so it may be in use, and of any release.
type Inspected struct {
	*sql.DB
	// stop ends the PostgreSQL watchdog, if there is one.
	stop func()
}

// InspectSQLite opens the file at path.
func InspectSQLite(path string) (Inspected, error) {
	_, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return Inspected{}, ErrNoDatabase
	}
	if err != nil {
		return Inspected{}, err
	}
	pool, err := openSQLiteFile(path, "mode=rw&_busy_timeout="+sqliteBusyTimeout)
	return Inspected{DB: pool, stop: func() {}}, err
}

// InspectPostgres connects to the database at url, and refuses what a server would refuse.
func InspectPostgres(ctx context.Context, url string) (Inspected, error) {
	hosts, err := parsePostgresURL(url)
	if err != nil {
		return Inspected{}, err
	}
	if err := requireOwnSessions(ctx, hosts); err != nil {
		return Inspected{}, err
	}
	connector := postgresConnector{hosts: hosts, watchdog: startWatchdog(hosts), settings: sessionSettings}
	d := Inspected{DB: sql.OpenDB(connector), stop: connector.watchdog.stop}
	var isMigrated bool
	err = d.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, goose.DefaultTablename).Scan(&isMigrated)
	if err == nil && !isMigrated {
		err = ErrNoDatabase
	}
	if err != nil {
		return Inspected{}, errors.Join(err, d.Close())
	}
	return d, nil
}

// Formats returns the number of the database's last applied migration, and of the latest one in migrations. It reads
// goose's table directly, because goose would create the table.
func (d Inspected) Formats(ctx context.Context, migrations fs.FS) (current, latest int64, err error) {
	names, err := fs.Glob(migrations, "*.sql")
	if err != nil {
		return 0, 0, err
	}
	latest, err = goose.NumericComponent(names[len(names)-1])
	if err != nil {
		return 0, 0, err
	}
	err = d.QueryRowContext(ctx, `SELECT max(version_id) FROM `+goose.DefaultTablename).Scan(&current)
	return current, latest, err
}

// Try runs a statement and undoes it.
func (d Inspected) Try(ctx context.Context, statement string) error {
	tx, err := d.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, statement)
	return errors.Join(err, tx.Rollback())
}

// Close closes the database.
func (d Inspected) Close() error {
	defer d.stop()
	return d.DB.Close()
}
