package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const keepTheKey = "Keep the secret key too (%s, or the value of --secret-key). It is not in the backup,\n" +
	"and without it the backup's signing secrets cannot be read.\n"

type backupCommand struct {
	storageFlags
	File string `arg:"" help:"The file to write; it must not exist."`
}

func (cmd backupCommand) Run(c *console) error {
	if cmd.DatabaseURL != "" {
		return errors.New("on PostgreSQL, back up with pg_dump --format=custom, and keep the value of --secret-key too")
	}
	if _, err := os.Lstat(cmd.File); err == nil {
		return fmt.Errorf("%s already exists; give the backup a new name", cmd.File)
	}
	if err := errors.Join(cmd.checkDatabaseExists(), cmd.checkNotTransferred()); err != nil {
		return err
	}
	err := writeAtomically(cmd.File, func(temporary string) error {
		return store.CopySQLite(c.ctx, cmd.databasePath(), temporary)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "Backed up to %s.\n"+keepTheKey, cmd.File, cmd.keyPath())
	return nil
}

const afterRestore = `
The backup's last change is from %s. Everyone is signed out, and all links and invitations have ended.
Whatever was done after that time is undone. Before you serve, repeat:
  - revoking API keys (arauto key revoke)
  - removing members (arauto owner remove), and changes of roles and passwords
and then, at once:
  - erasures of objects and workspaces, recalls and suspensions
  - rotating secrets, and pausing, moving or deleting destinations
`

type restoreCommand struct {
	storageFlags
	File string `arg:"" help:"A file that backup wrote."`
}

func (cmd restoreCommand) Run(c *console) (err error) {
	if cmd.DatabaseURL != "" {
		return errors.New("on PostgreSQL, restore a pg_dump with pg_restore; " +
			"to move a SQLite backup there, restore it into a folder and run arauto transfer")
	}
	release, err := cmd.lockFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	// A leftover WAL would be replayed into the restored database.
	for _, path := range []string{cmd.databasePath(), cmd.databasePath() + "-wal"} {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s already exists; restore into an empty --data", path)
		}
	}
	var lastChange model.Millis
	err = writeAtomically(cmd.databasePath(), func(temporary string) (err error) {
		lastChange, err = cmd.restoreInto(c.ctx, temporary)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "Restored into %s. Serve it with its original secret key, in %s or --secret-key.\n",
		cmd.Data, cmd.keyPath())
	if !lastChange.IsSet() {
		fmt.Fprintln(c.stdout, "\nThis backup is of an empty installation. If it should not be, use an earlier one.")
		return nil
	}
	fmt.Fprintf(c.stdout, afterRestore, lastChange.Time().UTC().Format(time.RFC3339))
	return nil
}

// restoreInto copies the backup to a temporary file and opens the copy, so that damage, a newer format or the wrong key
// is detected before the database is in place.
func (cmd restoreCommand) restoreInto(ctx context.Context, temporary string) (lastChange model.Millis, err error) {
	if err := store.CheckSQLite(ctx, cmd.File); err != nil {
		return 0, err
	}
	if err := store.CopySQLite(ctx, cmd.File, temporary); err != nil {
		return 0, err
	}
	ring, err := cmd.givenKeys()
	if err != nil {
		return 0, err
	}
	copied := storageFlags{Data: filepath.Dir(temporary)}
	if ring != nil {
		copied = copied.withKeys(*ring)
	}
	s, err := copied.open(ctx)
	if err != nil {
		return 0, err
	}
	lastChange, err = s.RevokeAccessAfterRestore(ctx)
	return lastChange, errors.Join(err, s.Close())
}
